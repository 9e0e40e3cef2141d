"""The engine's library, loaded when first needed. engine/binding.cpp defines its functions."""

from __future__ import annotations

import ctypes
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterable
from ctypes import c_char_p, c_int, c_size_t, c_void_p
from functools import cache
from pathlib import Path
from typing import Any

from . import _launch
from ._error import Error

_INTERFACE = 1
_ARGUMENTS: dict[str, list[Any]] = {
    "catalog": [],
    "keep_contents": [c_char_p, c_size_t, c_void_p],
    "drop_contents": [c_void_p],
    "plan": [c_char_p, c_size_t, c_char_p, c_void_p],
    "process": [c_char_p, c_size_t, c_void_p, c_char_p, c_void_p, c_char_p, c_void_p],
    "project": [c_int, c_int, *[c_void_p, c_char_p] * 2, c_void_p],
    "compare": [c_void_p, *[c_void_p, c_char_p] * 3, c_char_p, c_void_p, c_void_p, c_void_p],
    "set_python": [c_void_p],
    "release_memory": [],
    "device_bytes": [c_void_p],
}


@cache
def prefix() -> Path:
    """The wheel's own, or else that of the program which shows images."""
    program = shutil.which(_launch.program())
    for folder in [_launch.OWN_PREFIX, *([Path(program).resolve().parent.parent] if program else [])]:
        if (folder / "lib/texelview/libtexelview-engine.so").exists():
            return folder
    raise Error(
        "this package has no engine; install the whole wheel, "
        "or put the texelview program on PATH or in TEXELVIEW_PROGRAM"
    )


@cache
def functions() -> ctypes.CDLL:
    """Its calls release the GIL."""
    path = prefix() / "lib/texelview/libtexelview-engine.so"
    try:
        loaded = ctypes.CDLL(str(path))
        for name, arguments in _ARGUMENTS.items():
            function = getattr(loaded, f"texelview_{name}")
            function.argtypes, function.restype = arguments, None if name == "drop_contents" else c_char_p
    except (OSError, AttributeError) as error:
        raise Error(f"the engine cannot be loaded: {error}") from error
    if json.loads(loaded.texelview_catalog())["interface"] != _INTERFACE:
        raise Error(f"{path} is of another release than this package")
    check(loaded.texelview_set_python(words([os.fsencode(users_python())])))
    return loaded


def users_python() -> str:
    """The one that computes metrics, and whose packages may hold NVRTC."""
    return os.environ.get("TEXELVIEW_PYTHON") or sys.executable or ""


@cache
def catalog() -> dict[str, Any]:
    found: dict[str, Any] = json.loads(functions().texelview_catalog())
    return found


def check(failure: bytes | None) -> None:
    if failure:
        raise Error(failure.decode(errors="replace"))


def call(
    function: Callable[..., bytes | None], arguments: tuple[object, ...], free_cache: Callable[[], None]
) -> None:
    """An array library keeps the GPU memory that it has once used, and may have left the engine none."""
    failure = function(*arguments)
    if failure and b"out of memory" in failure:
        free_cache()
        failure = function(*arguments)
    check(failure)


def words(texts: Iterable[bytes]) -> ctypes.Array[c_char_p]:
    """Ending with a null."""
    pointers = [*texts, None]
    return (c_char_p * len(pointers))(*pointers)


def release_memory() -> None:
    """Gives back all that the engine keeps between calls, and ends the helpers of metrics and kernels."""
    if functions.cache_info().currsize:
        check(functions().texelview_release_memory())


def gpu_memory() -> int:
    """The bytes that the engine holds on all GPUs."""
    count = c_size_t()
    if functions.cache_info().currsize:
        check(functions().texelview_device_bytes(ctypes.byref(count)))
    return count.value
