"""The little that is needed of the CUDA driver. All work is in the primary context."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_uint64, c_void_p
from functools import cache, cached_property
from importlib import resources
from typing import Any

from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from ._error import Error

_THREADS = 256
_LEGACY_STREAM = 1
_NON_BLOCKING = 1
_RELAXED_CAPTURE = 2


class _Handle(ctypes.Structure):
    _fields_ = (("bytes", ctypes.c_ubyte * 64),)


@cache
def _driver() -> ctypes.CDLL:
    try:
        return ctypes.CDLL("libcuda.so.1")
    except OSError as error:
        raise Error(f"an array on a GPU needs NVIDIA's driver: {error}") from error


def _call(name: str, *arguments: object) -> None:
    if status := getattr(_driver(), name)(*arguments):
        cause = ctypes.c_char_p()
        _driver().cuGetErrorString(status, byref(cause))
        raise Error(f"{name}: {(cause.value or b'unknown error').decode()}")


class Device:
    def __init__(self, index: int, is_aside: bool) -> None:
        """What another thread does is aside: on a stream that the program's own work never waits for."""
        handle = ctypes.c_int()
        uuid = ctypes.create_string_buffer(16)
        self._context = c_void_p()
        _call("cuInit", 0)
        _call("cuDeviceGet", byref(handle), index)
        _call("cuDeviceGetUuid_v2", uuid, handle)
        _call("cuDevicePrimaryCtxRetain", byref(self._context), handle)
        self.index = index
        self.uuid = uuid.raw
        self.stream = _LEGACY_STREAM
        if is_aside:
            stream = c_void_p()
            with self.current():
                _call("cuStreamCreate", byref(stream), _NON_BLOCKING)
            self.stream = stream.value or 0

    @contextmanager
    def current(self) -> Iterator[None]:
        _call("cuCtxPushCurrent_v2", self._context)
        # Otherwise a call would spoil a graph that another thread is capturing.
        mode = ctypes.c_int(_RELAXED_CAPTURE)
        _call("cuThreadExchangeStreamCaptureMode", byref(mode))
        try:
            yield
        finally:
            _call("cuThreadExchangeStreamCaptureMode", byref(mode))
            _call("cuCtxPopCurrent_v2", byref(c_void_p()))

    def wait_for(self, stream: int) -> None:
        with self.current():
            _call("cuStreamSynchronize", c_void_p(stream))

    def open(self, handle: bytes) -> int:
        """The address of another process's memory."""
        address = c_uint64()
        with self.current():
            _call("cuIpcOpenMemHandle_v2", byref(address), _Handle.from_buffer_copy(handle), 1)
        return address.value

    def close(self, address: int) -> None:
        with self.current():
            _call("cuIpcCloseMemHandle", c_uint64(address))

    def pack(self, view: NDArray[Any], is_bfloat: bool, target: int) -> None:
        """Copies four axes or more, of any strides, to an address without gaps, and waits for it."""
        if view.ndim > 4 and (is_bfloat or not view.flags.c_contiguous):
            if view.shape[0] == 1 or view.strides[0] == view.shape[1] * view.strides[1]:
                shape = (view.shape[0] * view.shape[1], *view.shape[2:])
                return self.pack(as_strided(view, shape, view.strides[1:]), is_bfloat, target)
            if view.shape[-1] == 1:
                # The kernel knows no meanings, so an axis of frames can take the place of the channel.
                return self.pack(view[..., 0], is_bfloat, target)
            for index, each in enumerate(view):
                self.pack(each, is_bfloat, target + index * each.size * (4 if is_bfloat else view.itemsize))
            return None
        stream = c_void_p(self.stream)
        with self.current():
            if view.flags.c_contiguous and not is_bfloat:
                _call("cuMemcpyDtoDAsync_v2", *map(c_uint64, (target, view.ctypes.data, view.nbytes)), stream)
            else:
                size = 0 if is_bfloat else view.itemsize
                numbers = (view.ctypes.data, target, view.size, size, *view.shape[1:], *view.strides)
                values = [ctypes.c_int64(number) for number in numbers]
                pointers = (c_void_p * len(values))(*map(ctypes.addressof, values))
                blocks = -(-view.size // _THREADS)
                _call("cuLaunchKernel", self._gather, blocks, 1, 1, _THREADS, 1, 1, 0, stream, pointers, None)
            _call("cuStreamSynchronize", stream)
        return None

    def download(self, view: NDArray[Any], is_bfloat: bool, target: NDArray[Any]) -> None:
        packed, stream = c_uint64(), c_void_p(self.stream)
        host, size = c_void_p(target.ctypes.data), c_uint64(target.nbytes)
        with self.current():
            # In the stream's order, as the plain calls would wait for all that the program has queued.
            _call("cuMemAllocAsync", byref(packed), size, stream)
            try:
                self.pack(view, is_bfloat, packed.value)
                _call("cuMemcpyDtoHAsync_v2", host, packed, size, stream)
            finally:
                _call("cuMemFreeAsync", packed, stream)
                _call("cuStreamSynchronize", stream)

    @cached_property
    def _gather(self) -> c_void_p:
        module, function = c_void_p(), c_void_p()
        _call("cuModuleLoadData", byref(module), (resources.files("texelview") / "gather.ptx").read_bytes())
        _call("cuModuleGetFunction", byref(function), module, b"gather")
        return function


@cache
def device(index: int, is_aside: bool = False) -> Device:
    return Device(index, is_aside)
