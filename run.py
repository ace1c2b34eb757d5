"""The `plot2api` command, for use in a checkout."""

import sys

from plot2api_jax.cli import main

if __name__ == "__main__":
    sys.exit(main())
