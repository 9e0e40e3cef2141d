"""Which of a view's images and overlays a call gives."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from .._error import Error
from .._parcels import Parcel, encoded, image_of, overlay_in, overlay_name, overlay_of

_MOST_IMAGES = 9


class Images:
    def __init__(self, count: int, names: Sequence[str] | None, values: str, axes: str | None) -> None:
        if not 1 <= count <= _MOST_IMAGES:
            raise Error(f"a view takes 1 to {_MOST_IMAGES} arrays, not {count}; more go as one stack")
        if names is None:
            names = ["image"] if count == 1 else [f"image {i + 1}" for i in range(count)]
        self.names = [names] if isinstance(names, str) else list(names)
        if len(set(filter(None, map(encoded, self.names)))) != count or len(self.names) != count:
            raise Error(f"names must be {count} that differ, one for each array, not {names!r:.80}")
        self._values = values
        self._axes = axes
        #: The last of each image, without its pixels; and the last kind of each overlay.
        self._last: dict[str, Parcel] = {}
        self._kinds: dict[str, str] = {}

    def parcels_for(
        self, in_order: Sequence[object], by_name: Mapping[str, object], overlay: object, copies: bool
    ) -> list[Parcel]:
        if in_order and len(in_order) != len(self.names):
            raise Error(
                f"the view has {len(self.names)} images, not {len(in_order)}; "
                "give None for each that stays, or give them by name"
            )
        given = {
            **dict(zip(self.names, in_order)),
            **{self._known(name): each for name, each in by_name.items()},
        }
        made = [
            image_of(array, name, self._values, self._axes, copies)
            for name, array in given.items()
            if array is not None or name not in self._last
        ]
        self._last.update({each.name: replace(each, pixels=None) for each in made})
        if isinstance(overlay, Mapping):
            made += [self._overlay(each, self._known(name), copies) for name, each in overlay.items()]
        elif overlay is not None:
            made.append(self._overlay(overlay, None, copies))
        return made

    def _overlay(self, overlay: object, target: str | None, copies: bool) -> Parcel:
        name = overlay_name(target) if target else "overlay"
        while name in self.names:
            name += "'"
        kind, array = overlay_in(overlay)
        if array is None:
            raise Error(f"a view's overlay is an array, or an array and its kind, not {overlay!r:.80}")
        kind = self._kinds[name] = self._kinds.get(name, kind) if kind == "auto" else kind
        return overlay_of(
            array, name, kind, self._last[target or self.names[0]], copies, covers_all=not target
        )

    def _known(self, name: str) -> str:
        if name not in self.names:
            raise Error(f"the view has no image {name!r:.80}; they are {', '.join(map(repr, self.names))}")
        return name
