"""The one exception that users see."""

from collections.abc import Iterable


class BindwrightError(Exception):
    """A failure with a known cause, where it is, and what to do about it."""

    def __init__(self, cause: str, cure: str = "", where: str = "") -> None:
        super().__init__(cause, cure, where)
        self.cause, self.cure, self.where = cause, cure, where

    def __str__(self) -> str:
        place = f"{self.where}: " if self.where else ""
        return place + self.cause + (f"\n  {self.cure}" if self.cure else "")


def nearest(name: str, known: Iterable[str]) -> list[str]:
    """Return the known names that `name` is most likely a slip for."""
    from rapidfuzz import fuzz, process

    found = process.extract(name, sorted(set(known)), scorer=fuzz.ratio, limit=3, score_cutoff=55)
    return [match for match, _, _ in found]


def suggestion(name: str, known: Iterable[str]) -> str:
    close = nearest(name, known)
    return f"Did you mean {' or '.join(close)}?" if close else ""
