"""Shows a running program's arrays in Texelview: ``texelview.show(tensor)``.

Arrays may be NumPy's, or any that DLPack hands over, such as PyTorch's, CuPy's and JAX's. One on the
viewer's GPU never leaves it. Every failure raises `Error`.
"""

from __future__ import annotations

import json
import operator
import os
from collections.abc import Iterable
from typing import Any, Literal

from numpy.typing import NDArray

from ._arrays import pixels_of
from ._connection import Kind, connected
from ._error import Error

__all__ = ["Error", "close", "fetch", "measure", "screenshot", "show", "update"]

_VALUES = ("data", "linear", "srgb")


def show(array: object, name: str = "image", values: Literal["data", "linear", "srgb"] = "data") -> None:
    """Makes or replaces the image of that name, and starts the viewer if none listens.

    The array is HxW, HxWxC or CxHxW with C up to 4, or a stack of those. `values` says whether it holds
    plain numbers, linear light or encoded sRGB.
    """
    if values not in _VALUES:
        raise Error(f"values must be one of {', '.join(_VALUES)}, not {values!r}")
    text, pixels = _encoded(name), pixels_of(array)
    with connected(may_start=True) as viewer:
        viewer.send_pixels(Kind.SHOW, text, pixels, values=_VALUES.index(values))


def update(name: str, array: object, x: int = 0, y: int = 0) -> None:
    """Replaces a rectangle of an image, from column `x` and row `y`, with an array of its type."""
    try:
        at = (operator.index(x), operator.index(y))
    except TypeError:
        raise Error(f"x and y must be whole numbers, not {x!r} and {y!r}") from None
    if not all(0 <= each < 2**31 for each in at):
        raise Error(f"{x}, {y} lies outside the image")
    text, pixels = _encoded(name), pixels_of(array)
    with connected() as viewer:
        viewer.send_pixels(Kind.UPDATE, text, pixels, at=at)


def close(name: str = "image") -> None:
    """Takes an image out of the viewer."""
    with connected() as viewer:
        viewer.ask(Kind.CLOSE, _encoded(name))


def fetch(name: str = "image") -> NDArray[Any]:
    """The stored values, as HxWxC; or as NxHxWxC for a stack."""
    with connected() as viewer:
        return viewer.fetch(_encoded(name))


def measure(a: str, b: str, metrics: Iterable[str] = ()) -> dict[str, Any]:
    """The figures of `texelview compare --json` for two images, live or open in the window, by name."""
    keys = metrics if isinstance(metrics, str) else ",".join(metrics)
    with connected() as viewer:
        answer = viewer.ask(Kind.MEASURE, b"\0".join(map(_encoded, (a, b, keys))))
    figures: dict[str, Any] = json.loads(answer)
    return figures


def screenshot(path: str | os.PathLike[str]) -> None:
    """Saves the image area once it shows all that has been sent. It replaces a file of that name."""
    with connected() as viewer:
        viewer.ask(Kind.SCREENSHOT, os.fsencode(os.path.abspath(path)))


def _encoded(name: str) -> bytes:
    if not isinstance(name, str) or "\0" in name:
        raise Error(f"a name must be text without NUL, not {name!r:.80}")
    return name.encode(errors="backslashreplace")
