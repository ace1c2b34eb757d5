"""Where a document came from, as far as the folder itself tells."""

import re
from pathlib import Path

_COMMIT = re.compile(r"[0-9a-f]{40,64}")
_LICENCE_FILE = re.compile(r"(licen[cs]e|copying)(\.\w+)?", re.IGNORECASE)


def provenance(document: Path, root: Path) -> dict[str, str]:
    """The columns `group`, `repo`, `commit`, `path` and `licence`, for a document below `root`."""
    relative = document.relative_to(root)
    checkout = next((root / folder for folder in relative.parents if (root / folder / ".git").exists()), None)
    home = checkout or (root / relative.parts[0] if len(relative.parts) > 1 else root)
    repo = root.name if home == root else home.relative_to(root).as_posix()
    return {
        # With one repository as the only group, nothing could be held out for validation.
        "group": relative.parts[0] if home == root else repo,
        "repo": repo,
        "commit": _commit(home / ".git", root),
        "path": document.relative_to(home).as_posix(),
        "licence": _licence(home, root) or _licence(root, root),
    }


def _commit(git: Path, root: Path) -> str:
    """Reads git's files, because running git would obey the settings of a stranger's repository."""
    head = _text(git / "HEAD", root).strip()
    if head.startswith("ref: "):
        branch = head.removeprefix("ref: ")
        packed = (line for line in _text(git / "packed-refs", root).splitlines() if line.endswith(f" {branch}"))
        head = _text(git / branch, root).strip() or next(packed, "").partition(" ")[0]
    return head if _COMMIT.fullmatch(head) else ""


def _licence(folder: Path, root: Path) -> str:
    """The first line of the licence file, which names most licences."""
    files = sorted(path for path in folder.iterdir() if _LICENCE_FILE.fullmatch(path.name))
    lines = (line.strip("# \t") for path in files for line in _text(path, root).splitlines())
    return next(filter(None, lines), "")[:100]


def _text(path: Path, root: Path) -> str:
    try:
        inside = path.is_file() and path.resolve().is_relative_to(root)
        return path.read_text(encoding="utf-8", errors="replace") if inside else ""
    except OSError:
        return ""
