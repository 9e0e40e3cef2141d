"""Has a viewer save its image area, and replaces no file unasked."""

from __future__ import annotations

import os
from collections.abc import Callable

from ._error import Error

#: What tells each screenshot of this process from a file that has since taken its place.
_screenshots: dict[str, tuple[int, int, int] | None] = {}


def save(path: str | os.PathLike[str], overwrite: bool, ask_viewer: Callable[[bytes, bool], None]) -> None:
    path = os.fsdecode(path)
    target = os.path.realpath(path)
    existing = _stamp_of(target)
    may_replace = overwrite or (existing is not None and existing == _screenshots.get(target))
    if existing and not may_replace:
        raise Error(f"{path}: the file already exists; overwrite=True replaces it")
    # The name that was given decides the format, also where it is a link.
    name = os.fsencode(os.path.join(os.getcwd(), path))
    ask_viewer(name, bool(may_replace))
    _screenshots[target] = _stamp_of(target)


def _stamp_of(path: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
