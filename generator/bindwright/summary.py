"""What a command did, for its caller."""

from msgspec import Struct


class Summary(Struct, frozen=True):
    module: str
    package: str  # the folder that was written
    bound: int
    skipped: int
    warnings: list[str]
