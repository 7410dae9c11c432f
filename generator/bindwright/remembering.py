"""Keeps in the cache an answer that is slow to work out."""

import os
import tempfile
from collections.abc import Callable, Iterable
from typing import TypeVar

import msgspec

from bindwright.fingerprints import digest
from bindwright.resources import cache_folder

Answer = TypeVar("Answer")


def remembered(kind: str, inputs: Iterable[object], type: type[Answer], work_out: Callable[[], Answer]) -> Answer:
    """`inputs` are all that the answer depends on."""
    saved = cache_folder() / kind / f"{digest(inputs)}.msgpack"
    if saved.exists():
        return msgspec.msgpack.decode(saved.read_bytes(), type=type)
    answer = work_out()
    saved.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=saved.parent, delete=False) as partial:
        partial.write(msgspec.msgpack.encode(answer))
    os.replace(partial.name, saved)
    return answer
