"""`view`: the image area in a notebook's cell."""

from __future__ import annotations

import importlib.util
import sys
import warnings
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal

from .._compare import keys_of, range_of
from .._error import Error
from .._recipe import Steps, as_text
from ._images import Images

if TYPE_CHECKING:
    from ._widget import View

_HEIGHTS = range(100, 2001)


def view(
    *arrays: object,
    names: Sequence[str] | None = None,
    values: Literal["data", "linear", "srgb"] = "data",
    axes: str | None = None,
    overlay: object = None,
    steps: Steps = (),
    metrics: Iterable[str] = (),
    data_range: float | Sequence[float] | None = None,
    mode: Literal["side", "wipe", "flicker", "difference", "mosaic"] | None = None,
    colormap: str | None = None,
    height: int = 420,
    display: bool = True,
) -> View:
    """Shows copies of the arrays in this cell, and measures them against the first.

    `values`, `axes` and `overlay` are as in `show`; a dict gives the images that it names an overlay each.
    `steps` run on every image, and get sliders. `metrics` and `data_range` are as in `compare`. Without
    `display`, it is for a layout of widgets to show.
    """
    if not importlib.util.find_spec("anywidget"):
        raise Error("view needs anywidget: pip install anywidget, and reload the notebook's page")
    if height not in _HEIGHTS:
        raise Error(f"height must be a whole number from {_HEIGHTS[0]} to {_HEIGHTS[-1]}, not {height!r:.80}")
    options = {
        "steps": as_text(steps),
        "metrics": ",".join(keys_of(metrics)),
        "data_range": None if data_range is None else range_of(data_range, values),
        "mode": None if mode is None else str(mode),
        "colormap": None if colormap is None else str(colormap).replace("gray", "grey"),
        "height": int(height),
    }
    images = Images(len(arrays), names, values, axes)
    parcels = images.parcels_for(arrays, {}, overlay, copies=False)

    # They take a while to import.
    from ._outputs import shell
    from ._widget import View

    widget = View(images, parcels, options)
    if display and shell():
        widget.show_in_cell()
    elif display and "marimo" not in sys.modules:
        warnings.warn(
            "texelview: no notebook is here to show this view; show() opens a window",
            RuntimeWarning,
            stacklevel=2,
        )
    return widget
