from typing import Any

from ._support import exports, extends


@extends("StatusError")
class _StatusError:
    @staticmethod
    def code_for(error: BaseException) -> int:
        return 12 if isinstance(error, NotImplementedError) else 2


@exports
def twice(number: Any) -> int:
    return 2 * number
