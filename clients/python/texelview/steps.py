"""A function for each step in the engine's catalogue, with a recipe's keys: `steps.blur(2, edge="wrap")`.

A dash in a name is an underscore, and a word of Python's ends with one: `crop_ratio`, `with_`.
"""

from __future__ import annotations

import functools
import inspect
import keyword
from collections.abc import Callable
from typing import Any

from . import _engine
from ._error import Error
from ._recipe import Step

_TYPES = {"number": "float", "text": "str", "rows": "ArrayLike", "file": "str | PathLike[str]"}


def _identifier(name: str) -> str:
    return name.replace("-", "_") + "_" * keyword.iskeyword(name)


def _literal(choices: list[str]) -> str:
    return f"Literal[{', '.join(map(repr, choices))}]"


def _argument_for(parameter: dict[str, Any], is_required: bool) -> inspect.Parameter:
    kind, default = parameter["kind"], None
    annotation = (
        _literal(parameter["choices"]) if kind == "choice" else "int" if parameter["whole"] else _TYPES[kind]
    )
    if kind == "choice":
        default = parameter["choices"][int(parameter["initial"])]
    elif kind == "number" and not parameter["follows"]:
        default = parameter["initial"]
    elif not is_required:
        annotation += " | None"
    return inspect.Parameter(
        _identifier(parameter["name"]),
        inspect.Parameter.POSITIONAL_OR_KEYWORD,
        default=inspect.Parameter.empty if is_required else default,
        annotation=annotation,
    )


def _line_on(parameter: dict[str, Any]) -> str:
    line = f"{_identifier(parameter['name'])}: {parameter['label']}"
    if parameter["kind"] == "number":
        line += f", from {parameter['low']:g} to {parameter['high']:g} {parameter['unit']}".rstrip()
    return f"{line}; by default as the one before" if parameter["follows"] else line


def _function_for(info: dict[str, Any]) -> Callable[..., Step]:
    arguments = [_argument_for(each, i < info["required"]) for i, each in enumerate(info["parameters"])]
    option = functools.partial(inspect.Parameter, kind=inspect.Parameter.KEYWORD_ONLY)
    if info["has_filter"]:
        arguments.append(
            option("filter", default="auto", annotation=_literal(["auto", *_engine.catalog()["filters"]]))
        )
    if info["edge"]:
        arguments.append(
            option("edge", default=info["edge"], annotation=_literal(_engine.catalog()["edges"]))
        )
    signature = inspect.Signature(arguments, return_annotation=Step)

    def function(*values: object, **named: object) -> Step:
        try:
            given = signature.bind(*values, **named).arguments
        except TypeError as error:
            raise Error(f"{info['name']}: {error}") from None
        return Step({"step": info["name"], **{k.rstrip("_"): v for k, v in given.items() if v is not None}})

    function.__name__ = function.__qualname__ = _identifier(info["name"])
    function.__doc__ = "\n".join([f"{info['help']}.", "", *map(_line_on, info["parameters"])]).rstrip()
    vars(function)["__signature__"] = signature
    return function


@functools.cache
def _functions() -> dict[str, Callable[..., Step]]:
    return {_identifier(info["name"]): _function_for(info) for info in _engine.catalog()["steps"]}


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return __dir__()
    if name.startswith("_") or name not in _functions():
        raise AttributeError(f"there is no step {name!r}")
    return _functions()[name]


def __dir__() -> list[str]:
    return ["Step", *_functions()]
