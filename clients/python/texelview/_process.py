"""`process`: steps on an array, in this process."""

from __future__ import annotations

import ctypes
from functools import lru_cache
from typing import Literal, NamedTuple, TypeVar

from . import _engine
from ._error import Error
from ._recipe import Steps, recipe_of
from ._tensors import HOST, Form, axes_of, layout_of, library_of

_Array = TypeVar("_Array")


class _Plan(NamedTuple):
    source_layout: bytes
    #: Of the result.
    letters: str
    shape: tuple[int, ...]
    order: tuple[int, ...]
    type_name: str


def process(
    array: _Array,
    steps: Steps,
    *,
    values: Literal["data", "linear", "srgb"] = "data",
    axes: str | None = None,
    light: Literal["linear", "encoded"] | None = None,
) -> _Array:
    """Runs steps as `texelview process` does, and gives a new array of like kind, layout, type and device.

    The array is HxW, HxWxC or CxHxW with C up to 4, or a batch of those; `axes`, such as "NCYX", settles
    which. `values` says whether it holds plain numbers, linear light or encoded sRGB. `steps` is a list of
    a recipe's dicts or of `texelview.steps`, or a recipe's path. `light` outranks the recipe's.

    An array on a GPU stays there, and the work follows all that is in the current stream. The result has
    no gradient.
    """
    library = library_of(array)
    source = library.memory_of(array, values != "data")
    recipe = recipe_of(steps, light)
    device = source.form.device
    plan = _plan_for(recipe.message, source.form, str(values), axes and str(axes), recipe.contents)
    result = library.empty(array, plan.shape, plan.order, plan.type_name, device)
    target = library.memory_of(result, False)
    if device != HOST and target.form.device != device:
        raise Error(
            f"no new {type(array).__name__} can be made on the GPU, as it lacks the array API standard"
        )
    _engine.check(
        _engine.library().texelview_process(
            recipe.message,
            len(recipe.message),
            source.address,
            plan.source_layout,
            target.address,
            layout_of(target.form, plan.letters, "data"),
            library.stream(device),
        )
    )
    finished: _Array = library.finished(array, result)
    return finished


@lru_cache(256)
def _plan_for(message: bytes, form: Form, values: str, axes: str | None, _contents: object) -> _Plan:
    """A plan is kept with the contents whose addresses its message has."""
    letters = axes_of(form.shape, axes)
    layout = layout_of(form, letters, values)
    outcome = (ctypes.c_int32 * 5)()
    _engine.check(_engine.library().texelview_plan(message, len(message), layout, outcome))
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
    return _Plan(layout, letters, tuple(lengths[axis] for axis in letters), tuple(order), type_name)
