"""Texelview for a running program: `process` and `compare` its arrays, or `show` them in the window.

Arrays may be NumPy's, or any that DLPack hands over, such as PyTorch's, CuPy's and JAX's. One on a GPU never
leaves it. A failure raises `Error`, but closing the viewer or an image never ends the program: `show`,
`update` and `close` then warn once, unless they are `strict`.
"""

from __future__ import annotations

import json
import operator
import os
import warnings
from collections.abc import Callable, Iterable
from typing import Any, Literal

from numpy.typing import NDArray

from . import steps
from ._arrays import pixels_of
from ._compare import compare
from ._connection import Connection, Kind, with_viewer
from ._engine import gpu_memory, release_memory
from ._error import ClosedError, Error, MissedError
from ._process import process
from ._tensors import VALUES

__all__ = [
    "Error",
    "close",
    "compare",
    "fetch",
    "gpu_memory",
    "measure",
    "process",
    "release_memory",
    "screenshot",
    "show",
    "steps",
    "update",
]

#: The images that hold colour, as they were last shown.
_pictures: set[str] = set()
#: The images that a warning has been given for, and None for the viewer.
_warned_of: set[str | None] = set()
#: What tells each screenshot of this process from a file that has since taken its place.
_screenshots: dict[str, tuple[int, int, int] | None] = {}


def show(
    array: object,
    name: str = "image",
    values: Literal["data", "linear", "srgb"] = "data",
    *,
    strict: bool = False,
) -> None:
    """Makes or replaces the image of that name, and starts a viewer if none has listened yet.

    The array is HxW, HxWxC or CxHxW with C up to 4, or a stack of those. `values` says whether it holds
    plain numbers, linear light or encoded sRGB. What a masked array hides is sent as NaN.
    """
    if values not in VALUES:
        raise Error(f"values must be one of {', '.join(VALUES)}, not {values!r}")
    text, pixels = _encoded(name), pixels_of(array, is_picture=values != "data")
    (_pictures.discard if values == "data" else _pictures.add)(name)
    index = VALUES.index(values)
    _deliver(name, lambda viewer: viewer.send_pixels(Kind.SHOW, text, pixels, values=index), strict, True)


def update(name: str, array: object, x: int = 0, y: int = 0, *, strict: bool = False) -> None:
    """Replaces a rectangle of an image, from column `x` and row `y`, with an array of its type."""
    try:
        at = (_as_int32(x), _as_int32(y))
    except TypeError:
        raise Error(f"x and y must be whole numbers, not {x!r} and {y!r}") from None
    text, pixels = _encoded(name), pixels_of(array, is_picture=name in _pictures)
    _deliver(name, lambda viewer: viewer.send_pixels(Kind.UPDATE, text, pixels, at=at), strict)


def close(name: str = "image", *, strict: bool = False) -> None:
    """Takes an image out of the viewer."""
    text = _encoded(name)
    _deliver(name, lambda viewer: viewer.ask(Kind.CLOSE, text), strict)


def fetch(name: str = "image") -> NDArray[Any]:
    """The stored values, as HxWxC; or as NxHxWxC for a stack."""
    text = _encoded(name)
    return with_viewer(lambda viewer: viewer.fetch(text))


def measure(a: str, b: str, metrics: Iterable[str] = ()) -> dict[str, Any]:
    """The figures of `texelview compare --json` for two images, live or open in the window, by name."""
    keys = metrics if isinstance(metrics, str) else ",".join(metrics)
    text = b"\0".join(map(_encoded, (a, b, keys)))
    figures: dict[str, Any] = json.loads(with_viewer(lambda viewer: viewer.ask(Kind.MEASURE, text)))
    return figures


def screenshot(path: str | os.PathLike[str], overwrite: bool = False) -> None:
    """Saves the image area once it shows all that has been sent.

    Without `overwrite`, the only file that it replaces is an earlier screenshot by this process.
    """
    path = os.fsdecode(path)
    target = os.path.realpath(path)
    existing = _stamp_of(target)
    may_replace = overwrite or (existing is not None and existing == _screenshots.get(target))
    if existing and not may_replace:
        raise Error(f"{path}: the file already exists; overwrite=True replaces it")
    # The name that was given decides the format, also where it is a link.
    name = os.fsencode(os.path.join(os.getcwd(), path))
    with_viewer(lambda viewer: viewer.screenshot(name, bool(may_replace)))
    _screenshots[target] = _stamp_of(target)


def _deliver(name: str, send: Callable[[Connection], object], strict: bool, may_start: bool = False) -> None:
    try:
        with_viewer(send, may_start)
    except (ClosedError, MissedError) as error:
        if strict:
            raise
        subject = name if isinstance(error, MissedError) else None
        if subject not in _warned_of:
            _warned_of.add(subject)
            warnings.warn(f"texelview: {error}; carrying on", RuntimeWarning, stacklevel=3)
    else:
        _warned_of.discard(None)


def _as_int32(number: int) -> int:
    """Any that is larger lies outside the image too."""
    return max(-(2**31), min(operator.index(number), 2**31 - 1))


def _stamp_of(path: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def _encoded(name: str) -> bytes:
    if not isinstance(name, str) or "\0" in name:
        raise Error(f"a name must be text without NUL, not {name!r:.80}")
    return name.encode(errors="backslashreplace")
