"""Recipes. Each file's `get_config` takes the `a=b,c=d` arguments that follow its name."""
