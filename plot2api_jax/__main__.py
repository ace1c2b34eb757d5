"""`python -m plot2api_jax` is the `plot2api` command."""

import sys

from plot2api_jax.cli import main

if __name__ == "__main__":
    sys.exit(main())
