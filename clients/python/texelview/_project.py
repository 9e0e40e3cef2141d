"""The step "project", which takes an axis away."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from . import _axes, _engine
from ._error import Error
from ._tensors import Form, layout_of, library_of


def projected(
    array: Any, step: Mapping[str, Any], values: str, letters: str, light: str | None
) -> tuple[Any, str]:
    """The fold, and the letters that are left."""
    library = library_of(array)
    shape = tuple(library.memory_of(array, values != "data")[1][0])
    folded = _axis_to_fold(shape, letters, str(step.get("axis", "auto")).upper(), values)
    left = letters.replace(folded, "") if folded else letters
    lengths = dict(zip(letters, shape))
    channels = "C" if _axes.has_channels(shape, letters) and folded != "C" else ""
    others = _axes.frame_axes(shape, letters).replace(folded or "-", "")
    order = [letters.index(letter) for letter in others + folded + "YX" + channels]
    frame = (lengths["Y"], lengths["X"], lengths["C"] if channels else 1)
    stacks = _axes.rearranged(array, order).reshape((-1, lengths.get(folded, 1), *frame))

    source, fields, _owner = library.memory_of(stacks, values != "data")
    form = Form(*fields)
    is_mean = bool(folded) and step["method"] == "mean"
    values = "data" if folded == "C" else values
    new = _form_of_folds(form, is_mean and values == "data")
    result, target = library.empty(stacks, new)
    layout = layout_of(form._replace(shape=form.shape[1:], strides=form.strides[1:]), "NYXC", values)
    result_layout = layout_of(new._replace(shape=new.shape[1:], strides=new.strides[1:]), "YXC", "data")
    for index in range(form.shape[0]):
        stack = source + index * form.strides[0] * form.unit
        fold = target + index * new.strides[0] * new.unit
        arguments = (
            is_mean,
            light == "encoded",
            stack,
            layout,
            fold,
            result_layout,
            library.stream(new.device),
        )
        _engine.call(_engine.functions().texelview_project, arguments, library.free_cache)

    own = others + "YX" + channels
    result = library.finished(array, result).reshape(tuple(lengths[letter] for letter in own))
    return _axes.rearranged(result, [own.index(letter) for letter in left]), left


def _axis_to_fold(shape: Sequence[int], letters: str, named: str, values: str) -> str:
    """Empty for an image that is no stack."""
    if named != "AUTO":
        if named not in letters:
            raise Error(f"project: there is no axis {named}, only {letters}")
        return named
    long = [letter for letter, length in zip(letters, shape) if length > 1 and letter not in "YX"]
    if values != "data" and not set(long) & set(_axes.frame_axes(shape, letters)):
        return ""
    return "Z" if "Z" in long else "".join(long[:1])


def _form_of_folds(stacks: Form, is_mean_of_data: bool) -> Form:
    name = stacks.type_name
    if is_mean_of_data and name not in ("bfloat16", "float32"):
        name = "float32" if np.dtype(name).itemsize <= 2 else "float64"
    shape = (stacks.shape[0], *stacks.shape[2:])
    strides = tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
    return Form(shape, strides, 2 if name == "bfloat16" else np.dtype(name).itemsize, name, stacks.device)
