"""What an earlier harvest left in the output folder, and whether a new one may take its place."""

import csv
import hashlib
import json
import os
import re
from collections import Counter
from pathlib import Path
from typing import Any

from plot2api_jax.errors import ImageError, StorageError
from plot2api_jax.harvest.duplicates import picture_name
from plot2api_jax.images import read_image, visible
from plot2api_jax.storage import OutputFolder

SUMMARY, LABELS, DROPPED, IMAGES = "harvest.json", "labels.csv", "dropped.csv", "images"
_PICTURE = re.compile(r"[0-9a-f]{16}\.webp")


def source_key(root: Path, language: str) -> str:
    """Tells one source from another, without putting its path into a folder that may be shared."""
    return hashlib.sha256(os.fsencode(root) + language.encode()).hexdigest()[:16]


def output_folder(root: Path, out: Path, force: bool) -> OutputFolder:
    """Refuses, before any work is done, a folder in which a harvest of `root` would harm something."""
    if root.is_relative_to(out):
        raise StorageError(f"{out} holds the documents themselves: name another folder")
    output = OutputFolder(out, "harvest", force=force)
    output.path(f"{IMAGES}/picture.webp")
    if not output.has_record and "digest" in (summary := _summary(output)):
        _adopt(output, summary)
    output.check({SUMMARY, LABELS, DROPPED, *output.own()})
    if out.exists() and visible(out) and not (force or output.own()):
        raise StorageError(f"{out} holds files that harvest did not make: name another folder, or use --force to share")
    return output


def refuse_to_displace(output: OutputFolder, draft: Path, source: str) -> None:
    """Harvesting a source again follows its changes, but another source may not push the first one's pictures out."""
    lost = [name for name in output.own() if not (draft / name).exists()]
    # One place may hold one source today and another tomorrow.
    is_same = _summary(output).get("source") == source and _documents(output.root) & _documents(draft)
    if lost and not is_same:
        raise StorageError(
            f"{output.root} holds another harvest, of which {len(lost)} pictures would be lost: "
            "name another folder (training takes several), or use --force to replace it"
        )


def _documents(folder: Path) -> set[tuple[str | None, ...]]:
    text = (folder / LABELS).read_text("utf-8") if (folder / LABELS).exists() else ""
    return {(row.get("repo"), row.get("path")) for row in csv.DictReader(text.splitlines())}


def _summary(output: OutputFolder) -> dict[str, Any]:
    try:
        summary = json.loads(output.path(SUMMARY).read_bytes())
    except FileNotFoundError, ValueError:
        return {}
    return summary if isinstance(summary, dict) else {}


def _adopt(output: OutputFolder, summary: dict[str, Any]) -> None:
    """A version 1 folder has no record. Its pictures are named by their pixels, and its summary hashes its labels."""
    images, labels = output.root / IMAGES, output.path(LABELS)
    names = [path.name for path in visible(images) if _PICTURE.fullmatch(path.name)] if images.is_dir() else []
    for name in names:
        output.adopt(f"{IMAGES}/{name}", unchanged=_is_named_by_its_pixels(output.path(f"{IMAGES}/{name}")))
    if labels.exists():
        digest = hashlib.sha256(labels.read_bytes() + ascii(names).encode()).hexdigest()[:16]
        output.adopt(LABELS, unchanged=digest == summary["digest"])
    if (dropped := output.path(DROPPED)).exists():
        with dropped.open(encoding="utf-8", errors="replace", newline="") as file:
            reasons = Counter(",".join(row[2:]) for row in csv.reader(file))
        counted = Counter(["reason"]) + Counter(summary.get("dropped")) + Counter(summary.get("skipped"))
        output.adopt(DROPPED, unchanged=reasons == counted)
    keys = ["language", "documents", "kept", "labels", "dropped", "skipped", "digest"]
    output.adopt(SUMMARY, unchanged=list(summary) == keys)


def _is_named_by_its_pixels(path: Path) -> bool:
    try:
        return picture_name(read_image(path)) == path.stem
    except ImageError:
        return False
