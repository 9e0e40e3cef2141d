"""`compare`: metrics on two arrays, in this process."""

from __future__ import annotations

import ctypes
import math
import operator
import os
import struct
import sys
import threading
import warnings
from array import array
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

from . import _axes, _cuda, _engine
from ._error import Error
from ._figures import FACTS, Failure, figures_of
from ._tensors import HOST, Form, Library, layout_of, library_of

_REQUEST = struct.Struct("=ddq")


class _Metrics(NamedTuple):
    infos: list[dict[str, Any]]
    keys: ctypes.Array[ctypes.c_char_p]
    needs_python: bool


class _Images(NamedTuple):
    #: These three are A's.
    form: Form
    letters: str
    frames: int
    layout_of_a: bytes
    layout_of_b: bytes


def compare(
    a: object,
    b: object,
    metrics: Iterable[str] = (),
    *,
    values: Literal["data", "linear", "srgb"] = "data",
    axes: str | None = None,
    data_range: float | tuple[float, float] | None = None,
    border: int = 0,
    mask: object = None,
) -> dict[str, Any]:
    """The dict of `texelview compare --json` for two arrays, of which `a` is the reference.

    It has the usual five metrics, or only those named. `pairs` has each image of a batch, in its order, and
    `mean` their means; the other keys are the first image's. A value that is not finite is None.

    `values` and `axes` are as in `process`. `data_range` is what counts as white in data, or as black and
    white; by default it is found in `a`. `border` leaves out so many pixels on each side, and `mask` those
    where it is not 0. A metric that Python fails to compute is None, with a remark and a warning.
    """
    names = keys_of(metrics)
    chosen = _metrics_named(names)
    library = library_of(a)
    first, form_of_a, _owner = library.memory_of(a, values != "data")
    second, form_of_b, _other_owner = library_of(b).memory_of(b, values != "data")
    if axes is None and "miou" in names and Form(*form_of_a).type_name in ("bool", "int32", "int64"):
        axes = _axes.of_overlay(form_of_a[0], "labels", None)
    images = _images_of(form_of_a, form_of_b, str(values), axes and str(axes))
    if not images:
        a, b, mask, axes = _as_batches(a, b, mask, tuple(form_of_a[0]), tuple(form_of_b[0]), axes)
        return compare(a, b, names, values=values, axes=axes, data_range=data_range, border=border, mask=mask)
    stream = library.stream(images.form.device)
    masking = (None, None, None) if mask is None else _mask_of(mask, images)
    for other in (b, mask):
        if other is not None and other.__class__ is not a.__class__:
            _wait_for(library_of(other), stream, images.form.device)
    request = _request_of(data_range, border, values)
    numbers = array("d", bytes(8 * images.frames * (FACTS + len(chosen.infos))))

    def measure() -> str:
        failures = ctypes.c_char_p()
        sides = (first, images.layout_of_a, second, images.layout_of_b, masking[0], masking[1])
        arguments = (chosen.keys, *sides, request, stream, numbers.buffer_info()[0], ctypes.byref(failures))
        _engine.call(_engine.functions().texelview_compare, arguments, library.free_cache)
        return (failures.value or b"").decode(errors="replace")

    lines = _with_helpers(measure) if chosen.needs_python else measure()
    failures = _failures_in(lines) if lines else []
    figures = figures_of(numbers.tolist(), chosen.infos, failures, values == "data")
    if failures or None in figures["mean"].values() or any(numbers[1 :: FACTS + len(chosen.infos)]):
        for text in _warnings_on(figures, failures, chosen.infos if names else [], images, border):
            warnings.warn(f"texelview: {text}", RuntimeWarning, stacklevel=2)
    return figures


@lru_cache(64)
def _metrics_named(names: tuple[str, ...]) -> _Metrics:
    known = {each["key"]: each for each in _engine.catalog()["metrics"]}
    keys = [key.strip() for name in names for key in name.split(",") if key.strip()]
    infos = {} if keys else {key: each for key, each in known.items() if each["is_standard"]}
    for key in keys:
        if ":" in key:
            infos[key] = {"key": key, "label": key, "is_in_python": True, "is_count": False, "least_side": 1}
        elif key.lower() == "all":
            infos.update((key, each) for key, each in known.items() if not each["is_in_python"])
        elif key.lower() in known:
            infos[key.lower()] = known[key.lower()]
        else:
            raise Error(
                f"there is no metric {key!r:.80}; they are {', '.join(known)}, and any MODULE:FUNCTION"
            )
    needs_python = any(each["is_in_python"] for each in infos.values())
    return _Metrics(list(infos.values()), _engine.words(map(os.fsencode, infos)), needs_python)


@lru_cache(256)
def _images_of(
    fields_of_a: tuple[Any, ...], fields_of_b: tuple[Any, ...], values: str, axes: str | None
) -> _Images | None:
    """None unless each is one batch."""
    a, b = Form(*fields_of_a), Form(*fields_of_b)
    if a.device != b.device:
        raise Error(f"the arrays are on two devices: a on {_place_of(a)} and b on {_place_of(b)}")
    letters, of_b = (_axes.as_batch(each.shape, _axes.axes_of(each.shape, axes)) for each in (a, b))
    if not letters or not of_b:
        return None
    frames = a.shape[letters.index("N")] if "N" in letters else 1
    return _Images(a, letters, frames, layout_of(a, letters, values), layout_of(b, of_b, values))


def _as_batches(
    a: object, b: object, mask: Any, shape: tuple[int, ...], shape_of_b: tuple[int, ...], axes: str | None
) -> tuple[object, object, object, str]:
    """Arrays whose frames lie along several axes, with one axis of frames; and their letters."""
    if shape != shape_of_b:
        raise Error(f"the shapes differ: a is {shape} and b is {shape_of_b}")
    letters = _axes.axes_of(shape, axes)
    if mask is not None and np.ndim(mask) > 2:
        own = letters if np.ndim(mask) == len(letters) else letters.replace("C", "")
        mask = _axes.flattened(mask, np.shape(mask), _axes.axes_of(np.shape(mask), own))[0]
    first, own = _axes.flattened(a, shape, letters)
    return first, _axes.flattened(b, shape, letters)[0], mask, own


def _place_of(form: Form) -> str:
    return "the CPU" if form.device == HOST else f"GPU {form.device}"


def _wait_for(library: Library, followed: int, device: int) -> None:
    """Arrays of several libraries may have a stream each, and the engine follows only one."""
    if device != HOST and (stream := library.stream(device)) != followed:
        _cuda.device(device).wait_for(stream)


def _failures_in(lines: str) -> list[Failure]:
    return [
        (int(frame), key, cause) for frame, key, cause in (line.split(" ", 2) for line in lines.splitlines())
    ]


def _warnings_on(
    figures: dict[str, Any],
    failures: list[Failure],
    named: list[dict[str, Any]],
    images: _Images,
    border: int,
) -> Iterator[str]:
    """What a loop that reads only the means would miss."""
    yield from dict.fromkeys(f"{key}: {cause}" for _, key, cause in failures)
    if spoilt := sum(pair["non_finite_pixels"] > 0 for pair in figures["pairs"]):
        yield f"{spoilt} of {images.frames} pairs differ by a NaN or an infinity, which no figure shows"
    side = min(images.form.shape[images.letters.index(axis)] for axis in "YX") - 2 * border
    for metric in named:
        if side < metric["least_side"]:
            yield f"{metric['key']} needs {metric['least_side']} pixels a side, and has {side}"


def _mask_of(mask: object, images: _Images) -> tuple[int, bytes, object]:
    """Its address, its layout, and what keeps it."""
    address, fields, owner = library_of(mask).memory_of(mask, False)
    form, letters = Form(*fields), images.letters
    if form.device not in (HOST, images.form.device):
        raise Error(
            f"the arrays are on two devices: a on {_place_of(images.form)} and the mask on {_place_of(form)}"
        )
    lengths = {**dict(zip(letters, images.form.shape)), "C": 1}
    shape = tuple(form.shape)
    for left_out in ("", "C", "N", "NC"):
        own = "".join(axis for axis in letters if axis not in left_out)
        if len(own) == len(shape) and all(
            n == lengths[axis] or (axis, n) == ("N", 1) for axis, n in zip(own, shape)
        ):
            return address, layout_of(form, own, "data"), owner
    raise Error(
        f"a mask of shape {shape} does not fit {tuple(images.form.shape)}: "
        "it must be HxW, or one such for each image"
    )


def keys_of(metrics: Any) -> tuple[str, ...]:
    names: tuple[Any, ...] = (metrics,)
    if not isinstance(metrics, str) and hasattr(metrics, "__iter__"):
        names = tuple(metrics)
    if not all(isinstance(name, str) for name in names):
        raise Error(
            f'a metric is a key such as "psnr", or a function as "MODULE:FUNCTION", not {metrics!r:.80}'
        )
    return names


def range_of(data_range: Any, values: str) -> tuple[float, float]:
    """NaN for None."""
    ends = (math.nan, math.nan)
    try:
        if data_range is not None:
            low, high = (
                data_range
                if getattr(data_range, "ndim", isinstance(data_range, (list, tuple)))
                else (0, data_range)
            )
            ends = (float(low), float(high))
    except (TypeError, ValueError):
        pass
    if data_range is not None and not 0 < ends[1] - ends[0] < math.inf:
        raise Error(f"data_range must be a number above 0, or two that rise, not {data_range!r:.80}")
    if data_range is not None and values != "data":
        raise Error(
            "data_range is for data; a picture's white is 1 in floats, and its type's largest integer"
        )
    return ends


def _request_of(data_range: Any, border: int, values: str) -> bytes:
    ends = range_of(data_range, values)
    try:
        return _REQUEST.pack(*ends, max(-1, min(operator.index(border), 2**24)))
    except TypeError:
        raise Error(f"border must be a whole number, not {border!r:.80}") from None


def _with_helpers(measure: Callable[[], str]) -> str:
    """They are this Python, with its modules. A thread waits for them, so that Ctrl+C is heard."""
    program = _engine.users_python()
    folders = (os.path.abspath(each) for each in sys.path if program == sys.executable)
    _engine.check(
        _engine.functions().texelview_set_python(_engine.words(map(os.fsencode, (program, *folders))))
    )
    outcome: Future[str] = Future()

    def work() -> None:
        try:
            outcome.set_result(measure())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return outcome.result()
