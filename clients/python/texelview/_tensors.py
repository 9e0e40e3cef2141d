"""Where any library's array lies, and how to make another like it."""

from __future__ import annotations

import struct
import sys
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from . import _arrays, _engine
from ._error import Error

HOST = -1
VALUES = ("data", "linear", "srgb")
_LEGACY_STREAM = 1
_LAYOUT = struct.Struct("=8q4i")


class Form(NamedTuple):
    """All about an array but its address. Strides are in elements, or for NumPy's and CuPy's in bytes."""

    shape: tuple[int, ...]
    strides: tuple[int, ...]
    bytes_per_stride: int
    type_name: str
    device: int


class Memory(NamedTuple):
    address: int
    form: Form
    #: What keeps the address valid.
    owner: Any


class Library:
    """NumPy's way, which is also that of anything that NumPy can read."""

    def memory_of(self, array: Any, is_picture: bool) -> Memory:
        pixels = _arrays.any_shape_of(array, is_picture)
        view = pixels.view if pixels.view.dtype.isnative else pixels.view.astype(pixels.dtype)
        name = "bfloat16" if pixels.is_bfloat else _name_of(view.dtype)
        device = pixels.device.index if pixels.device else HOST
        return Memory(
            view.__array_interface__["data"][0], Form(view.shape, view.strides, 1, name, device), view
        )

    def stream(self, device: int) -> int:
        return _LEGACY_STREAM

    def empty(
        self, like: Any, shape: tuple[int, ...], order: tuple[int, ...], type_name: str, device: int
    ) -> Any:
        """`order` has the axes from the slowest in memory to the fastest."""
        return _empty_in_order(np, shape, order, like.dtype if type_name == "bfloat16" else type_name)

    def finished(self, like: Any, result: Any) -> Any:
        masked: Any = np.ma
        return masked.masked_invalid(result, copy=False) if isinstance(like, masked.MaskedArray) else result


class _Torch(Library):
    """It is asked directly, as its DLPack takes longer than a small kernel."""

    def __init__(self) -> None:
        self._torch = sys.modules["torch"]
        self._has_cuda = self._torch.version.hip is None

    def memory_of(self, array: Any, is_picture: bool) -> Memory:
        try:
            is_on_cuda = array.is_cuda and self._has_cuda
            tensor = (array if is_on_cuda else array.cpu()).resolve_neg()
            device = tensor.get_device() if is_on_cuda else HOST
            form = Form(tensor.shape, tensor.stride(), tensor.element_size(), _name_of(tensor.dtype), device)
            return Memory(tensor.data_ptr(), form, tensor)
        except _arrays.UNREADABLE as error:
            raise Error(f"this {type(array).__name__} cannot be read as an array: {error}") from error

    def stream(self, device: int) -> int:
        return 0 if device == HOST else int(self._torch.cuda.current_stream(device).cuda_stream)

    def empty(
        self, like: Any, shape: tuple[int, ...], order: tuple[int, ...], type_name: str, device: int
    ) -> Any:
        place = "cpu" if device == HOST else like.device
        return self._torch.empty_strided(
            shape, _dense_strides(shape, order), dtype=getattr(self._torch, type_name), device=place
        )

    def finished(self, like: Any, result: Any) -> Any:
        return result if result.is_cuda else result.to(like.device)


class _CuPy(Library):
    def __init__(self) -> None:
        self._cupy = sys.modules["cupy"]

    def memory_of(self, array: Any, is_picture: bool) -> Memory:
        return Memory(
            array.data.ptr, Form(array.shape, array.strides, 1, _name_of(array.dtype), array.device.id), array
        )

    def stream(self, device: int) -> int:
        return int(self._cupy.cuda.get_current_stream(device).ptr)

    def empty(
        self, like: Any, shape: tuple[int, ...], order: tuple[int, ...], type_name: str, device: int
    ) -> Any:
        with like.device:
            return _empty_in_order(
                self._cupy, shape, order, like.dtype if type_name == "bfloat16" else type_name
            )


class _Standard(Library):
    """JAX, and others of the array API standard. The engine fills a new array before anyone has it."""

    def memory_of(self, array: Any, is_picture: bool) -> Memory:
        if len(getattr(getattr(array, "sharding", None), "device_set", ())) > 1:
            raise Error("this array lies on several devices; put it on one")
        return super().memory_of(array, is_picture)

    def empty(
        self, like: Any, shape: tuple[int, ...], order: tuple[int, ...], type_name: str, device: int
    ) -> Any:
        if device == HOST:
            return super().empty(like, shape, tuple(sorted(order)), type_name, device)
        space = like.__array_namespace__()
        return space.empty(shape, dtype=getattr(space, type_name), device=like.device)

    def finished(self, like: Any, result: Any) -> Any:
        is_numpy = isinstance(result, np.ndarray)
        return like.__array_namespace__().asarray(result, device=like.device) if is_numpy else result


def library_of(array: Any) -> Library:
    return _library_for(array.__class__)


@cache
def _library_for(kind: type) -> Library:
    packages = {each.__module__.partition(".")[0] for each in kind.__mro__}
    if "torch" in packages and issubclass(kind, sys.modules["torch"].Tensor):
        return _Torch()
    if "cupy" in packages and issubclass(kind, sys.modules["cupy"].ndarray):
        return _CuPy()
    return _Standard() if hasattr(kind, "__array_namespace__") and "numpy" not in packages else Library()


@cache
def _name_of(dtype: object) -> str:
    return str(dtype).removeprefix("torch.")


def _empty_in_order(library: Any, shape: tuple[int, ...], order: tuple[int, ...], dtype: object) -> Any:
    array = library.empty([shape[axis] for axis in order], dtype)
    return (
        array
        if order == tuple(sorted(order))
        else array.transpose([order.index(axis) for axis in sorted(order)])
    )


@lru_cache(256)
def _dense_strides(shape: tuple[int, ...], order: tuple[int, ...]) -> tuple[int, ...]:
    strides, stride = [0] * len(shape), 1
    for axis in reversed(order):
        strides[axis] = stride
        stride *= shape[axis]
    return tuple(strides)


def axes_of(shape: tuple[int, ...], axes: str | None) -> str:
    """As letters of NCYX."""
    if axes is None:
        return _arrays.guessed_axes(tuple(shape))
    letters = str(axes).upper().translate(str.maketrans("TZBHW", "NNNYX"))
    if len(set(letters)) < len(letters) or not {"Y", "X"} <= set(letters) <= set("NCYX"):
        raise Error(f"axes must have Y and X, and may have C and one of N, T and Z, not {axes!r:.80}")
    if len(letters) != len(shape):
        raise Error(f"the axes {axes} do not fit the shape {tuple(shape)}")
    return letters


@lru_cache(256)
def layout_of(form: Form, letters: str, values: str) -> bytes:
    """As the engine's Layout."""
    if values not in VALUES:
        raise Error(f"values must be one of {', '.join(VALUES)}, not {values!r}")
    kind, stored = {"bfloat16": (1, "float32"), "bool": (2, "uint8")}.get(form.type_name, (0, form.type_name))
    types = _engine.catalog()["types"]
    if stored not in types:
        raise Error(f"an array of {form.type_name} is no image")
    if form.type_name == "bool" and values != "data":
        raise Error('booleans are no picture; they take values="data"')
    lengths, strides = dict(zip(letters, form.shape)), dict(zip(letters, form.strides))
    if lengths.get("C", 1) > 4 or not 0 < min(form.shape) <= max(form.shape) < 2**31:
        raise Error(
            f"an array of shape {tuple(form.shape)} is no image as {letters}: "
            "C can be up to 4, and no axis empty"
        )
    return _LAYOUT.pack(
        *(lengths.get(axis, 1) for axis in "NYXC"),
        *(strides.get(axis, 0) * form.bytes_per_stride for axis in "NYXC"),
        types.index(stored),
        kind,
        VALUES.index(values),
        form.device,
    )
