"""Where any library's array lies, and how to make another like it."""

from __future__ import annotations

import struct
import sys
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from . import _arrays, _engine
from ._error import Error

HOST = -1
VALUES = ("data", "linear", "srgb")
_LEGACY_STREAM = 1
_LAYOUT = struct.Struct("=8q4i")


class Form(NamedTuple):
    """All about an array but its address."""

    shape: tuple[int, ...]
    strides: tuple[int, ...]
    #: The bytes that a stride counts.
    unit: int
    #: As its library has it.
    dtype: Any
    device: int

    @property
    def type_name(self) -> str:
        return str(self.dtype).removeprefix("torch.")


#: An address, the fields of a Form, and what keeps the address valid. Named tuples would slow each call.
Memory = tuple[int, tuple[Any, ...], Any]


class Library:
    """NumPy's way, which is also that of anything that NumPy can read."""

    def memory_of(self, array: Any, is_picture: bool) -> Memory:
        pixels = _arrays.any_shape_of(array, is_picture)
        view = pixels.view if pixels.view.dtype.isnative else pixels.view.astype(pixels.dtype)
        dtype = "bfloat16" if pixels.is_bfloat else view.dtype
        device = pixels.device.index if pixels.device else HOST
        return view.__array_interface__["data"][0], (view.shape, view.strides, 1, dtype, device), view

    def stream(self, device: int) -> int:
        return _LEGACY_STREAM

    def free_cache(self) -> None:
        pass

    def memory_order(self, of_source: tuple[int, ...]) -> tuple[int, ...]:
        """A result's axes, from the slowest in memory to the fastest."""
        return of_source

    def empty(self, like: Any, form: Form) -> tuple[Any, int]:
        """A new array without gaps, and its address. The form's strides are in elements."""
        result = _empty_in(np, like, form)
        return result, result.__array_interface__["data"][0]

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
            form = (tensor.shape, tensor.stride(), tensor.element_size(), tensor.dtype, device)
            return tensor.data_ptr(), form, tensor
        except _arrays.UNREADABLE as error:
            raise Error(f"this {type(array).__name__} cannot be read as an array: {error}") from error

    def stream(self, device: int) -> int:
        # As Triton asks for it. A Stream object takes ten times as long.
        return 0 if device == HOST else int(self._torch._C._cuda_getCurrentRawStream(device))

    def free_cache(self) -> None:
        self._torch.cuda.empty_cache()

    def empty(self, like: Any, form: Form) -> tuple[Any, int]:
        dtype, place = getattr(self._torch, form.dtype), "cpu" if form.device == HOST else like.device
        result = self._torch.empty_strided(form.shape, form.strides, dtype=dtype, device=place)
        return result, result.data_ptr()

    def finished(self, like: Any, result: Any) -> Any:
        return result if result.is_cuda else result.to(like.device)


class _CuPy(Library):
    def __init__(self) -> None:
        self._cupy = sys.modules["cupy"]

    def memory_of(self, array: Any, is_picture: bool) -> Memory:
        return array.data.ptr, (array.shape, array.strides, 1, array.dtype, array.device.id), array

    def stream(self, device: int) -> int:
        return int(self._cupy.cuda.get_current_stream(device).ptr)

    def free_cache(self) -> None:
        self._cupy.get_default_memory_pool().free_all_blocks()

    def empty(self, like: Any, form: Form) -> tuple[Any, int]:
        with like.device:
            result = _empty_in(self._cupy, like, form)
        return result, result.data.ptr


class _DlPack(Library):
    """JAX and others. The engine fills a new array before anyone has it, made by the array API standard."""

    def memory_of(self, array: Any, is_picture: bool) -> Memory:
        if len(getattr(getattr(array, "sharding", None), "device_set", ())) > 1:
            raise Error("this array lies on several devices; put it on one")
        return super().memory_of(array, is_picture)

    def memory_order(self, of_source: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(of_source))

    def empty(self, like: Any, form: Form) -> tuple[Any, int]:
        if form.device == HOST:
            return super().empty(like, form)
        if not hasattr(like, "__array_namespace__"):
            raise Error(
                f"no {type(like).__name__} can be made for the result; give a CuPy or PyTorch view of it"
            )
        space = like.__array_namespace__()
        result = space.empty(form.shape, dtype=getattr(space, form.dtype), device=like.device)
        return result, self.memory_of(result, False)[0]

    def finished(self, like: Any, result: Any) -> Any:
        if isinstance(result, np.ndarray) and hasattr(like, "__array_namespace__"):
            return like.__array_namespace__().asarray(result, device=like.device)
        return result


def library_of(array: Any) -> Library:
    return _library_for(array.__class__)


@cache
def _library_for(kind: type) -> Library:
    packages = {each.__module__.partition(".")[0] for each in kind.__mro__}
    if "torch" in packages and issubclass(kind, sys.modules["torch"].Tensor):
        return _Torch()
    if "cupy" in packages and issubclass(kind, sys.modules["cupy"].ndarray):
        return _CuPy()
    return _DlPack() if hasattr(kind, "__dlpack__") and "numpy" not in packages else Library()


def _empty_in(library: Any, like: Any, form: Form) -> Any:
    dtype = like.dtype if form.dtype == "bfloat16" else form.dtype
    order = sorted(range(len(form.shape)), key=lambda axis: -form.strides[axis])
    array = library.empty([form.shape[axis] for axis in order], dtype)
    return array if order == sorted(order) else array.transpose(np.argsort(order).tolist())


def layout_of(form: Form, letters: str, values: str) -> bytes:
    """As the engine's Layout, from letters of NCYX."""
    if values not in VALUES:
        raise Error(f"values must be one of {', '.join(VALUES)}, not {values!r}")
    kind, stored = {"bfloat16": (1, "float32"), "bool": (2, "uint8")}.get(form.type_name, (0, form.type_name))
    types = _engine.catalog()["types"]
    if stored not in types:
        raise Error(f"an array of {form.type_name} is no image")
    # White would be the type's largest number, which leaves any picture black.
    if values != "data" and form.type_name in ("bool", "int32", "uint32", "int64", "uint64"):
        raise Error(
            f'an array of {form.type_name} is no picture; make it uint8 or floats, or use values="data"'
        )
    lengths, strides = dict(zip(letters, form.shape)), dict(zip(letters, form.strides))
    return _LAYOUT.pack(
        *(lengths.get(axis, 1) for axis in "NYXC"),
        *(strides.get(axis, 0) * form.unit for axis in "NYXC"),
        types.index(stored),
        kind,
        VALUES.index(values),
        form.device,
    )
