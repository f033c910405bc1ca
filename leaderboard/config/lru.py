"""Caches, within one process, of the values that were used most recently."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass
class _Slot(Generic[T]):
    value: T | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


class LruCache(Generic[T]):
    """Keeps `size` values. A key must name all that its value depends on, as none is taken back."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._slots: OrderedDict[Hashable, _Slot[T]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """Return the key's value. Of threads that want it at once, one makes it and others wait."""
        with self._lock:
            slot = self._slots.setdefault(key, _Slot())
            self._slots.move_to_end(key)
            if len(self._slots) > self._size:
                self._slots.popitem(last=False)
        with slot.lock:
            if slot.value is None:
                slot.value = make()
            return slot.value


class KeyLocks:
    """A lock for each key in recent use, by which threads avoid doing the same work at once."""

    def __init__(self) -> None:
        self._locks: LruCache[threading.Lock] = LruCache(256)

    def of(self, key: Hashable) -> threading.Lock:
        return self._locks.get(key, threading.Lock)


class SizedCache(Generic[T]):
    """Keeps values of any size, up to a limit on all of them together."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._total = 0
        self._sized: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> T | None:
        with self._lock:
            if key not in self._sized:
                return None
            self._sized.move_to_end(key)
            return self._sized[key][0]

    def get_or_make(self, key: Hashable, make: Callable[[], T], size_of: Callable[[T], int]) -> T:
        value = self.get(key)
        if value is None:
            value = make()
            self.put(key, value, size_of(value))
        return value

    def put(self, key: Hashable, value: T, size: int) -> None:
        """Keep the value in the place of the key's earlier one, and drop those used longest ago."""
        with self._lock:
            _, earlier_size = self._sized.pop(key, (None, 0))
            self._sized[key] = value, size
            self._total += size - earlier_size
            while self._total > self._limit:
                _, (_, dropped_size) = self._sized.popitem(last=False)
                self._total -= dropped_size
