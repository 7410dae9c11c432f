"""Lends an open Python file to a function that takes a `FILE*`."""

from __future__ import annotations

import os
from typing import Any
from weakref import WeakKeyDictionary

# The library may keep the C stream, so that lasts as long as the Python file does.
_STREAMS: WeakKeyDictionary[Any, object] = WeakKeyDictionary()


class Loan:
    """Lasts for one call. Python's own buffer is emptied before it, and its position is read again after it."""

    _file: Any = None

    def __init__(self, file: Any) -> None:
        file.fileno()  # which raises for a file that is closed, or that is only in memory
        file.flush()
        self._file = file
        if file.seekable():
            self._move_to(file.tell())

    @property
    def stream(self) -> object:
        return _STREAMS.get(self._file)

    @stream.setter
    def stream(self, stream: object) -> None:
        _STREAMS[self._file] = stream

    def _move_to(self, position: int) -> None:
        self._file.seek(0, os.SEEK_END)  # a seek within the buffer would not reach the descriptor
        self._file.seek(position)

    def __del__(self) -> None:
        if self._file is not None and not self._file.closed and self._file.seekable():
            self._move_to(os.lseek(self._file.fileno(), 0, os.SEEK_CUR))
