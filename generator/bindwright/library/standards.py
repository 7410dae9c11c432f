"""Which C++ standard the headers are read and compiled in."""

from bindwright.options import Options
from bindwright.preset.loading import Preset

_OLDEST = "17"  # thunks are C++17, which reads older headers too
_DRAFTS = {"1z": "17", "2a": "20", "2b": "23", "2c": "26"}


def choose_standard(options: Options, preset: Preset, *from_flags: str | None) -> str:
    """--std has the last word. Otherwise the latest that is asked for wins, in the flags' dialect."""
    named = [preset.std] if options.std else [*filter(None, from_flags), preset.std]
    dialect = named[0].partition("++")[0]
    versions = [*(standard.partition("++")[2] for standard in named), _OLDEST]
    return f"{dialect}++{max(versions, key=_year)}"


def _year(version: str) -> int:
    year = _DRAFTS.get(version, version)
    return int(year) if year.isdigit() and year != "98" else 0
