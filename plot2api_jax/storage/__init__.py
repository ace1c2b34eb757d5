"""The cache, locks, writes that appear whole or not at all, and the rule for what a command may replace."""

from plot2api_jax.storage.cache import cache_dir
from plot2api_jax.storage.checksums import checksum
from plot2api_jax.storage.overwriting import OutputFolder, check_output_file
from plot2api_jax.storage.writes import locked, staged, write_whole

__all__ = ["OutputFolder", "cache_dir", "check_output_file", "checksum", "locked", "staged", "write_whole"]
