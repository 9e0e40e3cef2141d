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
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from numpy.typing import NDArray

from . import steps
from ._arrays import Pixels, any_shape_of, as_frames
from ._axes import axes_of, of_overlay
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

_OVERLAY_KINDS = ("labels", "mask", "heat", "flow")

#: The values with which each image was last shown; and its axes, if it is a stack or they were named.
_shown: dict[str, tuple[str, str]] = {}
#: The images that a warning has been given for, and None for the viewer.
_warned_of: set[str | None] = set()
#: What tells each screenshot of this process from a file that has since taken its place.
_screenshots: dict[str, tuple[int, int, int] | None] = {}


def show(
    array: object,
    name: str = "image",
    values: Literal["data", "linear", "srgb"] = "data",
    *,
    axes: str | None = None,
    overlay: object = None,
    strict: bool = False,
) -> None:
    """Makes or replaces the image of that name, and starts a viewer if none has listened yet.

    `axes` names the array's with letters of NTZCYX; by default they are guessed. `values` says whether it
    holds plain numbers, linear light or encoded sRGB. What a masked array hides is sent as NaN.

    `overlay` is an array to draw over this image, or such an array and its kind: "labels", "mask", "heat" or
    "flow". A kind alone makes this array an overlay on all other images.
    """
    if values not in VALUES:
        raise Error(f"values must be one of {', '.join(VALUES)}, not {values!r}")
    kind, cover = _overlay_in(overlay)
    image = _prepared(array, name, values, axes, "" if cover is not None else kind)
    sent = [image]
    if cover is not None:
        sent.append(_prepared(cover, _overlay_name(name), "data", None, kind, image))
    elif _overlay_name(name) in _shown:
        _close_overlay_of(name)

    def send(viewer: Connection) -> None:
        for each in sent:
            viewer.send_pixels(Kind.SHOW, each.text, each.pixels, values=VALUES.index(each.values))

    for each in sent:
        _shown[each.name] = (each.values, each.letters if axes or each.pixels.shape[0] > 1 else "")
    _deliver(name, send, strict, True)


def update(name: str, array: object, x: int = 0, y: int = 0, *, strict: bool = False) -> None:
    """Replaces a rectangle of an image, from column `x` and row `y`, with an array of its type and axes."""
    try:
        at = (_as_int32(x), _as_int32(y))
    except TypeError:
        raise Error(f"x and y must be whole numbers, not {x!r} and {y!r}") from None
    text = _encoded(name)
    values, letters = _shown.get(name, ("data", ""))
    own = any_shape_of(array, values != "data")
    # A narrow tile would be guessed otherwise than its image.
    pixels = as_frames(own, axes_of(own.view.shape, letters if len(letters) == own.view.ndim else None))
    _deliver(name, lambda viewer: viewer.send_pixels(Kind.UPDATE, text, pixels, at=at), strict)


def close(name: str = "image", *, strict: bool = False) -> None:
    """Takes an image out of the viewer, with the overlay that it was given."""
    text = _encoded(name)
    if _overlay_name(name) in _shown:
        _close_overlay_of(name)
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


class _Image(NamedTuple):
    name: str
    #: The name, and the notes that follow it.
    text: bytes
    pixels: Pixels
    values: str
    shape: tuple[int, ...]
    letters: str


def _prepared(
    array: object, name: str, values: str, axes: str | None, kind: str, under: _Image | None = None
) -> _Image:
    """`kind` is that of the overlay that it is, if any."""
    text = _encoded(name)
    own = any_shape_of(array, values != "data")
    shape = own.view.shape
    likely = of_overlay(shape, kind, under and (under.shape, under.letters)) if kind and not axes else axes
    letters = axes_of(shape, likely)
    lengths = ",".join(f"{letter}{length}" for letter, length in zip(letters, shape))
    notes = (("" if axes else "?") + lengths, kind, under.name if under else "")
    text = b"\0".join((text, *map(_encoded, notes)))
    return _Image(name, text, as_frames(own, letters), values, shape, letters)


def _overlay_in(overlay: object) -> tuple[str, object]:
    """Its kind, which is empty for none; and its array, if it has one."""
    kind, array = "auto", overlay
    if isinstance(overlay, str):
        kind, array = overlay, None
    elif isinstance(overlay, (tuple, list)) and len(overlay) == 2 and isinstance(overlay[1], str):
        array, kind = overlay
    if kind not in ("auto", *_OVERLAY_KINDS):
        raise Error(f"an overlay's kind must be one of {', '.join(_OVERLAY_KINDS)}, not {kind!r:.80}")
    return "" if overlay is None else kind, array


def _overlay_name(name: str) -> str:
    return f"{name} overlay"


def _close_overlay_of(name: str) -> None:
    del _shown[_overlay_name(name)]
    # The user may have closed it.
    with suppress(ClosedError, MissedError):
        with_viewer(lambda viewer: viewer.ask(Kind.CLOSE, _encoded(_overlay_name(name))))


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
