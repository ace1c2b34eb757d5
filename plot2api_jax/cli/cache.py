"""Show what the cache holds, or clear it."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--clear", nargs="*", metavar="KIND", help="delete these kinds, or all; each is made again when it is needed"
    )


def run(args: argparse.Namespace) -> int:
    from plot2api_jax.errors import ConfigError
    from plot2api_jax.storage.cache import KINDS, cache_root, cached_files, clear_cache

    if unknown := [kind for kind in args.clear or () if kind not in KINDS]:
        raise ConfigError(f"the cache's kinds are {', '.join(KINDS)}, not {unknown[0]!r}")
    sizes = {kind: sum(path.stat().st_size for path in cached_files(kind)) for kind in KINDS}
    cleared = () if args.clear is None else args.clear or KINDS
    print(f"The cache is {cache_root()}")
    for kind, size in sizes.items():
        if kind in cleared:
            clear_cache(kind)
        note = "  is a link, so it is not counted or cleared" if (cache_root() / kind).is_symlink() else ""
        print(f"{kind:10}{size / 1e6:10,.1f} MB{note or ('  cleared' if kind in cleared and size else '')}")
    left = sum(size for kind, size in sizes.items() if kind not in cleared)
    print(f"{'left' if cleared else 'in all':10}{left / 1e6:10,.1f} MB")
    return 0
