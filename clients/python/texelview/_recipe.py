"""Steps in any of their forms, checked against the catalogue, and as the bytes that the engine reads."""

from __future__ import annotations

import ctypes
import difflib
import json
import os
import struct
import subprocess
import weakref
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Union

import numpy as np

from . import _engine, _kernels
from ._error import Error

_RECIPE_VERSION = 1
_MOST_STEPS = 1000


class Step(Mapping[str, Any]):
    """One step, which never changes. `dict(step)` is its line of a recipe."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        self._info = _step_named(fields.get("step"))
        try:
            self._fields = _checked(self._info, fields)
        except Error as error:
            raise Error(f"{self._info['name']}: {error}") from None
        self._files = [each["name"] for each in self._info["parameters"] if each["kind"] == "file"]

    def __getitem__(self, key: str) -> Any:
        return self._fields[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __repr__(self) -> str:
        return f"Step({self._fields})"

    @cached_property
    def _file(self) -> str | None:
        return next((self._fields[name] for name in self._files if name in self._fields), None)

    @cached_property
    def _bytes(self) -> tuple[bytes, bytes]:
        """Those before and after the address of its file's contents."""
        catalog, fields = _engine.catalog(), self._fields
        chosen = [
            catalog[f"{key}s"].index(fields[key]) if fields.get(key, "auto") != "auto" else -1
            for key in ("filter", "edge")
        ]
        values = (
            b"\1" + _packed(each, fields[each["name"]]) if each["name"] in fields else b"\0"
            for each in self._info["parameters"]
        )
        return struct.pack("=3i", catalog["steps"].index(self._info), *chosen), b"".join(values)


Steps = Union[str, "os.PathLike[str]", Mapping[str, Any], Sequence[Mapping[str, Any]]]


class _Contents:
    """What a step's file holds, kept by the engine. The program reads it, as the engine knows no formats."""

    def __init__(self, step: str, path: str) -> None:
        command = [str(_engine.prefix() / "bin/texelview"), "--step-contents", step, path]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().removeprefix("texelview: ")
            raise Error(f"{step}: {cause or f'{path} cannot be read'}")
        kept = ctypes.c_void_p()
        _engine.check(
            _engine.functions().texelview_keep_contents(done.stdout, len(done.stdout), ctypes.byref(kept))
        )
        self.address = kept.value
        weakref.finalize(self, _engine.functions().texelview_drop_contents, kept).atexit = False


def recipe_of(steps: Steps, light: str | None) -> tuple[bytes, tuple[_Contents, ...]] | None:
    """The message for the engine, and the contents whose addresses it has; None if a step projects."""
    listed, own_light = _listed(steps)
    light = light or own_light
    message = _packed_light(light) if light else bytes(4)
    contents: tuple[_Contents, ...] = ()
    for each in listed:
        step = each if type(each) is Step else _step_of(each)
        if not step._fields.get("enabled", True):
            continue
        if step._fields["step"] == "project":
            return None
        address = 0
        if step._file:
            state = _kernels.texts_of(step._file) if step["step"] == "cuda" else _stamp_of(step._file)
            contents += (_contents_of(step["step"], step._file, state),)
            address = contents[-1].address or 0
        message += struct.pack("=Q", address).join(step._bytes)
    return message, contents


def split_at_projection(steps: Steps) -> tuple[list[Step], Step, list[Step], str | None]:
    """Those before the first, that one, the rest, and a recipe's light."""
    listed, light = _listed(steps)
    enabled = [step for step in map(_step_of, listed) if step.get("enabled", True)]
    at = [step["step"] for step in enabled].index("project")
    return enabled[:at], enabled[at], enabled[at + 1 :], light


def as_text(steps: Steps) -> str:
    """A recipe, whose files have their whole paths."""
    listed, light = _listed(steps)
    fields = {
        "version": _RECIPE_VERSION,
        "light": light or "linear",
        "steps": [dict(_step_of(each)) for each in listed],
    }
    return json.dumps(fields)


def steps_in(text: bytes) -> list[Step]:
    """Of a recipe that is relative to the root."""
    return [_step_of(_beside("/", each)) for each in json.loads(text)["steps"]]


def needing_fractions(steps: Steps) -> list[str]:
    """The names of those that take 1 for white."""
    listed = map(_step_of, _listed(steps)[0])
    return [step["step"] for step in listed if step._info["takes_fractions"] and step.get("enabled", True)]


def _listed(steps: Steps) -> tuple[Sequence[Any], str | None]:
    """With a recipe's light."""
    if isinstance(steps, (list, tuple)):
        return steps, None
    if isinstance(steps, (str, os.PathLike)):
        path = os.path.abspath(steps)
        listed, light = _read(path, _stamp_of(path))
        _kernels.check_consent(path, listed)
        return listed, light
    return [steps], None


def _packed_light(light: object) -> bytes:
    lights = _engine.catalog()["lights"]
    return struct.pack("=i", lights.index(_choice("light", light, lights)))


def _step_of(fields: object) -> Step:
    if not isinstance(fields, (dict, Mapping)):
        raise Error(
            f'a step is a dict such as {{"step": "blur", "sigma": 2}}, or from texelview.steps, '
            f"not {fields!r:.80}"
        )
    # A loop gives the same dict again and again. Only one of plain values is known not to have changed.
    if all(type(value) in (str, int, float) for value in fields.values()) and not fields.keys() & {
        "file",
        "with",
    }:
        return _plain_step(tuple(fields.items()))
    return Step(fields)


@lru_cache(256)
def _plain_step(fields: tuple[tuple[str, Any], ...]) -> Step:
    return Step(dict(fields))


@lru_cache(8)
def _contents_of(step: str, path: str, _stamp: object) -> _Contents:
    return _Contents(step, path)


def _stamp_of(path: str) -> tuple[int, int, int]:
    try:
        status = os.stat(path)
    except OSError as error:
        raise Error(f"{path}: {error.strerror}") from None
    return status.st_ino, status.st_size, status.st_mtime_ns


@lru_cache(32)
def _read(path: str, _stamp: object) -> tuple[list[Step], str | None]:
    try:
        root = json.loads(Path(path).read_bytes())
        if not isinstance(root, dict) or not isinstance(root.get("steps"), list):
            raise Error("it is no recipe, as it has no list of steps")
        if root.get("version") != _RECIPE_VERSION:
            raise Error(f"its version is {root.get('version')}, and this release reads {_RECIPE_VERSION}")
        for key in root:
            _choice("a key", key, ("version", "light", "steps"))
        if len(root["steps"]) > _MOST_STEPS:
            raise Error(f"a recipe holds at most {_MOST_STEPS} steps")
        return [_step_of(_beside(path, each)) for each in root["steps"]], root.get("light")
    except (Error, OSError, ValueError, RecursionError) as error:
        raise Error(f"{path}: {error}") from None


def _beside(recipe: str, fields: Any) -> Any:
    """The names of files in a recipe are relative to it."""
    for each in _step_named(fields.get("step"))["parameters"] if isinstance(fields, dict) else ():
        if each["kind"] == "file" and isinstance(fields.get(each["name"]), str):
            fields[each["name"]] = os.path.join(os.path.dirname(recipe), fields[each["name"]])
    return fields


def _step_named(name: object) -> dict[str, Any]:
    steps: dict[str, dict[str, Any]] = {each["name"]: each for each in _engine.catalog()["steps"]}
    if isinstance(name, str) and name.lower() in steps:
        return steps[name.lower()]
    if name is None:
        raise Error('a step needs the key "step", with its name')
    likely = difflib.get_close_matches(str(name), steps, 1)
    hint = f"did you mean {likely[0]!r}?" if likely else f"they are {', '.join(steps)}"
    raise Error(f"there is no step {name!r:.80}; {hint}")


def _choice(name: str, value: object, choices: Sequence[str]) -> str:
    if not isinstance(value, str) or value.lower() not in choices:
        raise Error(f"{name} must be one of {', '.join(choices)}, not {value!r:.80}")
    return value.lower()


def _checked(info: dict[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    parameters = {each["name"]: each for each in info["parameters"]}
    options = {}
    if info["has_filter"]:
        options["filter"] = ["auto", *_engine.catalog()["filters"]]
    if info["edge"]:
        options["edge"] = _engine.catalog()["edges"]
    fields: dict[str, Any] = {"step": info["name"]}
    for key, value in given.items():
        if key in parameters:
            fields[key] = _value_of(parameters[key], value)
        elif key in options:
            fields[key] = _choice(key, value, options[key])
        elif key == "enabled":
            if not isinstance(value, bool):
                raise Error(f"enabled must be True or False, not {value!r:.80}")
            fields[key] = value
        elif key != "step":
            raise Error(
                f"there is no key {key!r:.80}; they are {', '.join([*parameters, *options, 'enabled'])}"
            )
    if missing := [name for name in list(parameters)[: info["required"]] if name not in fields]:
        raise Error(f"{missing[0]} is missing")
    return fields


def _value_of(parameter: dict[str, Any], value: Any) -> Any:
    name, kind = parameter["name"], parameter["kind"]
    if kind == "choice":
        return _choice(name, value, parameter["choices"])
    try:
        if kind == "file":
            return os.path.abspath(os.fsdecode(value))
        if kind == "rows":
            return [[float(number) for number in row] for row in value]
        if kind == "number" and not isinstance(value, (str, bytes, bool, np.bool_)):
            return float(value)
    except (TypeError, ValueError, OverflowError, RuntimeError):
        pass
    if kind == "text" and isinstance(value, str):
        return value
    wanted = {"file": "a file's name", "rows": "rows of numbers", "number": "a number", "text": "text"}[kind]
    raise Error(f"{name} must be {wanted}, not {value!r:.80}")


def _packed(parameter: dict[str, Any], value: Any) -> bytes:
    kind = parameter["kind"]
    if kind in ("number", "choice"):
        return struct.pack("=d", parameter["choices"].index(value) if kind == "choice" else value)
    if kind == "rows":
        return struct.pack("=Q", len(value)) + b"".join(
            struct.pack(f"=Q{len(row)}d", len(row), *row) for row in value
        )
    text = os.fsencode(value) if kind == "file" else value.encode(errors="replace")
    return struct.pack("=Q", len(text)) + text
