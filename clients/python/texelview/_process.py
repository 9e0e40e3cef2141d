"""`process`: steps on an array, in this process."""

from __future__ import annotations

import ctypes
import warnings
import weakref
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np

from . import _axes, _engine
from ._project import projected
from ._recipe import Steps, needing_fractions, recipe_of, split_at_projection
from ._tensors import Form, Library, layout_of, library_of

_Array = TypeVar("_Array")


class _Plan(NamedTuple):
    source_layout: bytes
    result_layout: bytes
    result: Form


def process(
    array: _Array,
    steps: Steps,
    *,
    values: Literal["data", "linear", "srgb"] = "data",
    axes: str | None = None,
    light: Literal["linear", "encoded"] | None = None,
) -> _Array:
    """Runs steps as `texelview process` does, and gives a new array of like kind, layout, type and device.

    `axes` names the array's with letters of NTZCYX; by default they are guessed. `values` says whether it
    holds plain numbers, linear light or encoded sRGB. `steps` is a list of a recipe's dicts or of
    `texelview.steps`, or a recipe's path. `light` outranks the recipe's.

    An array on a GPU stays there, and the work follows all that is in the current stream. The result has
    no gradient.
    """
    library = library_of(array)
    source, form, _owner = library.memory_of(array, values != "data")
    recipe = recipe_of(steps, light)
    if not recipe:
        return _with_projection(array, steps, values, _axes.axes_of(form[0], axes), light)
    message, contents = recipe
    plan = _plan_for(
        message,
        contents and tuple(map(weakref.ref, contents)),
        library,
        form,
        str(values),
        axes and str(axes),
    )
    if not plan:
        return _as_one_batch(array, steps, values, form[0], _axes.axes_of(form[0], axes), light)
    source_layout, result_layout, new = plan
    if values == "data" and "int" in new.dtype and (names := needing_fractions(steps)):
        advice = 'for a picture, pass values="srgb"'
        warnings.warn(
            f"texelview: {names[0]} takes 1 for white, also in {new.dtype} data; {advice}",
            RuntimeWarning,
            stacklevel=2,
        )
    result, target = library.empty(array, new)
    stream = library.stream(new.device)
    arguments = (message, len(message), source, source_layout, target, result_layout, stream)
    _engine.call(_engine.functions().texelview_process, arguments, library.free_cache)
    finished: _Array = library.finished(array, result)
    return finished


def _as_one_batch(
    array: _Array, steps: Steps, values: Any, shape: tuple[int, ...], letters: str, light: Any
) -> _Array:
    """For an array whose frames lie along several axes."""
    batch, own = _axes.flattened(array, shape, letters)
    done = process(batch, steps, values=values, axes=own, light=light)
    order = _axes.frames_first(shape, letters)
    done = done.reshape((*(shape[axis] for axis in order[: 1 - len(own)]), *done.shape[1:]))
    result: _Array = _axes.rearranged(done, [*np.argsort(order).tolist(), *range(len(order), done.ndim)])
    return result


def _with_projection(array: _Array, steps: Steps, values: Any, letters: str, light: Any) -> _Array:
    before, projection, after, own_light = split_at_projection(steps)
    light = light or own_light
    stack: Any = process(array, before, values=values, axes=letters, light=light) if before else array
    # Steps may have given a grey its channels.
    letters += "C" * (np.ndim(stack) > len(letters))
    fold, letters = projected(stack, projection, values, letters, light)
    result: _Array = process(fold, after, values=values, axes=letters, light=light) if after else fold
    return result


@lru_cache(256)
def _plan_for(
    message: bytes,
    _contents: object,
    library: Library,
    fields: tuple[Any, ...],
    values: str,
    axes: str | None,
) -> _Plan | None:
    """None unless the array is one batch.

    A message has the addresses of files' contents, which later ones may reuse; `_contents` differ.
    """
    form = Form(*fields)
    letters = _axes.as_batch(form.shape, _axes.axes_of(form.shape, axes))
    if not letters:
        return None
    layout = layout_of(form, letters, values)
    outcome = (ctypes.c_int32 * 5)()
    _engine.check(_engine.functions().texelview_plan(message, len(message), layout, outcome))
    height, width, channels, depth, stays_within_values = outcome
    type_name = _engine.catalog()["types"][depth]
    if (form.type_name, type_name) == ("bfloat16", "float32") or (
        form.type_name == "bool" and stays_within_values
    ):
        type_name = form.type_name

    # Its memory is ordered like the source's, so that PyTorch's channels_last stays that.
    order = list(range(len(letters)))
    long = [axis for axis in order if form.shape[axis] > 1 and form.strides[axis]]
    for place, axis in zip(long, sorted(long, key=lambda axis: -abs(form.strides[axis]))):
        order[place] = axis
    if channels > 1 and "C" not in letters:
        order.append(len(letters))
        letters += "C"
    lengths = {**dict(zip(letters, form.shape)), "Y": height, "X": width, "C": channels}
    shape = tuple(lengths[axis] for axis in letters)
    strides, stride = [0] * len(shape), 1
    for axis in reversed(library.memory_order(tuple(order))):
        strides[axis] = stride
        stride *= shape[axis]
    unit = 2 if type_name == "bfloat16" else np.dtype(type_name).itemsize
    result = Form(shape, tuple(strides), unit, type_name, form.device)
    return _Plan(layout, layout_of(result, letters, "data"), result)
