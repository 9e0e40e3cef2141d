"""Live images: the calls that go to the window, here or through ssh."""

from __future__ import annotations

import json
import operator
import os
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, Literal, TypeVar

from numpy.typing import NDArray

from . import _screenshots
from ._arrays import any_shape_of, as_frames
from ._axes import axes_of
from ._connection import Connection, Kind, with_viewer
from ._error import AwayError, ClosedError, Error, MissedError, UnstartedError
from ._outbox import Outbox
from ._parcels import Parcel, encoded, image_of, overlay_in, overlay_name, overlay_of
from ._replay import Replay

_Answer = TypeVar("_Answer")

#: The values with which each image was last shown; and its axes, if it is a stack or they were named.
_shown: dict[str, tuple[str, str]] = {}
#: The images and the failures that a warning has been given for, and None for the viewer.
_warned_of: set[str | None] = set()


def show(
    array: object,
    name: str = "image",
    values: Literal["data", "linear", "srgb"] = "data",
    *,
    axes: str | None = None,
    overlay: object = None,
    strict: bool = False,
    wait: bool = True,
) -> None:
    """Makes or replaces the image of that name, and starts a viewer if none has listened yet.

    `axes` names the array's with letters of NTZCYX; by default they are guessed. `values` says whether it
    holds plain numbers, linear light or encoded sRGB. What a masked array hides is sent as NaN.

    `overlay` is an array to draw over this image, or such an array and its kind: "labels", "mask", "heat" or
    "flow". A kind alone makes this array an overlay on all other images.

    Without `wait` it only copies the array, and a thread sends the newest copy. A failure is then a warning.
    """
    kind, cover = overlay_in(overlay)

    def parcels(copies: bool) -> list[Parcel]:
        image = image_of(array, name, values, axes, copies, "" if cover is not None else kind)
        made = (
            [image] if cover is None else [image, overlay_of(cover, overlay_name(name), kind, image, copies)]
        )
        for each in made:
            is_stack = each.pixels is not None and each.pixels.shape[0] > 1
            _shown[each.name] = (each.values, each.letters if axes or is_stack else "")
        return made if cover is not None else [*_end_of_overlay(name), image]

    _dispatch(name, parcels, strict, wait)
    if cover is None:
        _shown.pop(overlay_name(name), None)


def update(
    name: str, array: object, x: int = 0, y: int = 0, *, strict: bool = False, wait: bool = True
) -> None:
    """Replaces a rectangle of an image, from column `x` and row `y`, with an array of its type and axes."""
    try:
        at = (_as_int32(x), _as_int32(y))
    except TypeError:
        raise Error(f"x and y must be whole numbers, not {x!r} and {y!r}") from None
    encoded(name)
    values, letters = _shown.get(name, ("data", ""))

    def parcels(copies: bool) -> list[Parcel]:
        own = any_shape_of(array, values != "data", copies)
        # A narrow tile would be guessed otherwise than its image.
        pixels = as_frames(own, axes_of(own.view.shape, letters if len(letters) == own.view.ndim else None))
        return [Parcel(Kind.UPDATE, name, pixels, at=at, shape=pixels.shape)]

    _dispatch(name, parcels, strict, wait)


def close(name: str = "image", *, strict: bool = False) -> None:
    """Takes an image out of the viewer, with the overlay that it was given."""
    encoded(name)
    _dispatch(name, lambda _: [*_end_of_overlay(name), Parcel(Kind.CLOSE, name)], strict, True)
    _shown.pop(overlay_name(name), None)


def fetch(name: str = "image") -> NDArray[Any]:
    """The stored values, as HxWxC; or as NxHxWxC for a stack."""
    text = encoded(name)
    return _after_all_sent(lambda viewer: viewer.fetch(text))


def measure(a: str, b: str, metrics: Iterable[str] = ()) -> dict[str, Any]:
    """The figures of `texelview compare --json` for two images, live or open in the window, by name."""
    keys = metrics if isinstance(metrics, str) else ",".join(metrics)
    text = b"\0".join(map(encoded, (a, b, keys)))
    figures: dict[str, Any] = json.loads(_after_all_sent(lambda viewer: viewer.ask(Kind.MEASURE, text)))
    return figures


def screenshot(path: str | os.PathLike[str], overwrite: bool = False) -> None:
    """Saves the image area once it shows all that has been sent.

    Without `overwrite`, the only file that it replaces is an earlier screenshot by this process.
    """
    _screenshots.save(
        path, overwrite, lambda *request: _after_all_sent(lambda viewer: viewer.screenshot(*request))
    )


def _end_of_overlay(name: str) -> list[Parcel]:
    """The user may have closed it."""
    return [Parcel(Kind.CLOSE, overlay_name(name), may_miss=True)] if overlay_name(name) in _shown else []


def _dispatch(name: str, parcels: Callable[[bool], list[Parcel]], strict: bool, wait: bool) -> None:
    """`parcels` is told whether they must be copies."""
    if not wait:
        if strict:
            raise Error("strict=True needs wait=True, as only then does the call learn of a failure")
        return _outbox.put(parcels(True))
    now = parcels(False)
    try:
        _outbox.flush()
        _send(now, True)
    except (ClosedError, MissedError) as error:
        if strict or isinstance(error, UnstartedError):
            raise
        _warn_once(error, name if isinstance(error, MissedError) else None, 4)
        if isinstance(error, AwayError):
            _outbox.put(parcels(True))
        elif isinstance(error, ClosedError):
            # It would be older than what was lost.
            _outbox.clear()
    return None


def _after_all_sent(work: Callable[[Connection], _Answer]) -> _Answer:
    _outbox.flush()
    return with_viewer(work)


def _send(parcels: list[Parcel], may_start: bool) -> None:
    while parcels:
        with_viewer(partial(_replay.send, parcels[0]), may_start and parcels[0].kind == Kind.SHOW)
        del parcels[0]
    _warned_of.discard(None)


def _send_later(parcels: list[Parcel]) -> None:
    # A start that has failed is not tried four times a second.
    _send(parcels, None not in _warned_of)


def _report(error: Error) -> None:
    # There is no caller to name, nor to raise to where warnings are errors.
    with suppress(RuntimeWarning):
        _warn_once(error, None if isinstance(error, ClosedError) else str(error), 99)


def _warn_once(error: Error, subject: str | None, stacklevel: int) -> None:
    if subject not in _warned_of:
        _warned_of.add(subject)
        warnings.warn(f"texelview: {error}; carrying on", RuntimeWarning, stacklevel=stacklevel)


def _as_int32(number: int) -> int:
    """Any that is larger lies outside the image too."""
    return max(-(2**31), min(operator.index(number), 2**31 - 1))


_replay = Replay()
_outbox = Outbox(_send_later, _report)
os.register_at_fork(after_in_child=_outbox.reset)
os.register_at_fork(after_in_child=_replay.forget)
