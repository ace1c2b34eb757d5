"""Write a trained model out as an adapter folder, StableHLO or ONNX."""

import argparse
from pathlib import Path

from plot2api_jax.cli.options import add_adapter_options
from plot2api_jax.errors import AdapterError, ConfigError, StorageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_adapter_options(parser).add_argument("--workdir", type=Path, metavar="DIR", help="use a finished run's adapter")
    parser.add_argument(
        "--format", choices=("adapter", "stablehlo", "onnx"), default="adapter", help="(default: adapter)"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="PATH", help="a folder for an adapter, else a file")
    parser.add_argument("--half", action="store_true", help="store an adapter's weights as float16")
    parser.add_argument("--quantize", action="store_true", help="make an ONNX model's large layers 8-bit")
    parser.add_argument("--force", action="store_true", help="replace an earlier export")


def run(args: argparse.Namespace) -> int:
    from plot2api_jax import storage
    from plot2api_jax.adapters import files

    for flag, format in (("half", "adapter"), ("quantize", "onnx")):
        if getattr(args, flag) and args.format != format:
            raise ConfigError(f"--{flag} goes with --format {format}")
    if args.workdir and not (args.workdir / "adapter").is_dir():
        raise AdapterError(f"{args.workdir} holds no finished run; run its training command to the end")
    source = args.workdir or args.adapter
    folder = files.find_adapter(source) if source else files.shipped_adapter(args.language or "python")
    adapter = files.load_adapter(folder, args.backbone)
    if args.format != "adapter":
        inputs = [folder / name for name in (files.CONFIG, files.WEIGHTS, files.CARD)]
        inputs += (folder / files.CATALOGUE).rglob("*")
        if not adapter.spec.source.revision:
            inputs += (Path(adapter.spec.source.id, name) for name in ("config.json", "model.safetensors"))
        storage.check_output_file(args.out, force=args.force, inputs=inputs)
    if args.format == "adapter":
        if args.out.is_dir() and args.out.samefile(folder):
            raise StorageError(f"{args.out} is the adapter that is being exported; name another folder")
        if args.out.is_dir() and any(args.out.iterdir()) and not args.force:
            raise StorageError(f"{args.out} is not empty; name a new folder, or use --force")
        if args.backbone:
            from plot2api_jax.recommend.flax_model import FlaxModel

            FlaxModel(adapter)  # the copy will name this backbone, so it has to be the right one
        card = folder / files.CARD
        files.save_adapter(adapter, card.read_text("utf-8") if card.exists() else "", args.out, args.force, args.half)
    elif args.format == "stablehlo":
        from plot2api_jax.export.stablehlo import export_stablehlo

        export_stablehlo(adapter, args.out, args.force)
    else:
        from plot2api_jax.export.onnx import export_onnx

        export_onnx(adapter, args.out, args.force, args.quantize)
    print(args.out)
    return 0
