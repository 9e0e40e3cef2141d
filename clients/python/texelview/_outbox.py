"""What waits to be sent while the program goes on."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable

from ._error import AwayError, ClosedError, Error
from ._parcels import Parcel

_RETRY_SECONDS = 0.25
#: Past these, the oldest go; but for their size, the last few always stay.
_MOST_PARCELS = 4096
_MOST_BYTES = 256 << 20
_FEW = 8


class Outbox:
    """A thread delivers the parcels in order, less those that later ones outdate.

    It ends when there are none. A program that ends waits for it, unless there is no viewer.
    """

    def __init__(self, deliver: Callable[[list[Parcel]], None], report: Callable[[Error], None]) -> None:
        """`deliver` removes from its list what it is done with."""
        self._deliver = deliver
        self._report = report
        self.reset()

    def reset(self) -> None:
        """Also for a forked child, which has no thread and must not send its parent's frames."""
        self._lock = threading.Lock()
        self._turn = threading.Lock()
        self._waiting: list[Parcel] = []
        self._is_served = False

    def put(self, parcels: list[Parcel]) -> None:
        """They are delivered together."""
        with self._lock:
            self._waiting = _merged(self._waiting, parcels)
            dropped = self._trim(len(parcels))
            if not self._is_served:
                threading.Thread(target=self._serve, name="texelview", daemon=False).start()
                self._is_served = True
        if dropped:
            self._report(Error("too many images wait to be sent, so the oldest are dropped"))

    def flush(self) -> None:
        """Delivers all on this thread. Without a viewer it raises, and they go on waiting."""
        with self._turn:
            with self._lock:
                batch, self._waiting = self._waiting, []
            try:
                while batch:
                    self._deliver_or_drop_one(batch)
            finally:
                with self._lock:
                    self._waiting = _merged(batch, self._waiting) if batch else self._waiting

    def clear(self) -> None:
        with self._lock:
            self._waiting = []

    def _deliver_or_drop_one(self, batch: list[Parcel]) -> None:
        try:
            self._deliver(batch)
        except ClosedError:
            raise
        except Error as error:
            del batch[:1]
            self._report(error)

    def _trim(self, spared: int) -> bool:
        count = len(self._waiting)
        size = sum(each.pixels.nbytes for each in self._waiting if each.pixels)
        while len(self._waiting) > (max(_FEW, spared) if size > _MOST_BYTES else _MOST_PARCELS):
            oldest = self._waiting.pop(0)
            size -= oldest.pixels.nbytes if oldest.pixels else 0
        return len(self._waiting) < count

    def _serve(self) -> None:
        while self._has_more():
            try:
                self.flush()
            except ClosedError as error:
                self._report(error)
                if not threading.main_thread().is_alive():
                    self.clear()
                    if isinstance(error, AwayError):
                        print("texelview: the link is down, so the last images are lost", file=sys.stderr)
                time.sleep(_RETRY_SECONDS)

    def _has_more(self) -> bool:
        # Only once it is this thread's turn, as another's may yet put parcels back.
        with self._turn, self._lock:
            self._is_served = bool(self._waiting)
            return self._is_served


def _merged(earlier: list[Parcel], later: list[Parcel]) -> list[Parcel]:
    """A new image takes the old one's place, as the order of arrival decides which is the reference."""
    merged = earlier
    for new in later:
        place = next((i for i, old in enumerate(merged) if new.outdates(old)), len(merged))
        merged = [old for old in merged if not new.outdates(old)]
        merged.insert(place if new.notes else len(merged), new)
    return merged
