"""The files of the step `cuda`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ._error import Error

_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"', re.MULTILINE)
_allows_all = False


def allow_kernels() -> None:
    """Agrees to run the CUDA kernels that recipe files name. One that your code names runs without."""
    global _allows_all
    _allows_all = True


def check_consent(recipe: str, steps: Iterable[Mapping[str, Any]]) -> None:
    # A view can switch a step on, so those that are off count too.
    if not _allows_all and (files := [step["file"] for step in steps if step["step"] == "cuda"]):
        raise Error(
            f"{recipe}: it would run {files[0]}, which is a program; texelview.allow_kernels() agrees to that"
        )


def texts_of(path: str) -> tuple[bytes, ...]:
    """A kernel's and its own headers', to tell whether any has changed."""
    texts: dict[str, bytes] = {}
    waiting = [path]
    while waiting:
        file = waiting.pop()
        if os.path.realpath(file) not in texts and os.path.isfile(file) and os.access(file, os.R_OK):
            text = texts[os.path.realpath(file)] = Path(file).read_bytes()
            waiting += [os.path.join(os.path.dirname(file), os.fsdecode(n)) for n in _INCLUDE.findall(text)]
    return tuple(texts.values())
