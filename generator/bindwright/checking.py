"""Compares freshly generated files with those in a folder."""

import difflib
import json
import re
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from bindwright.contracts.facts import Fact
from bindwright.contracts.showing import setting
from bindwright.errors import BindwrightError
from bindwright.output import written_before
from bindwright.preset.loading import FILE_NAME, presets_in

_MADE_WITH = re.compile(r'^  "made_with": (.*),\n', re.MULTILINE)
_LINES_PER_FILE = 120
_NAMES_PER_KIND = 40


def pairs_to_check(target: Sequence[str], out: str | None) -> list[tuple[Sequence[str], str]]:
    """Return each target that the command line means, with its folder."""
    if target:
        beside_others = Path("generated", Path(target[0]).name)
        return [
            (target, out or str(beside_others if (Path("headers") / Path(target[0]).name).is_dir() else "generated"))
        ]
    if Path(FILE_NAME).is_file():
        return [([FILE_NAME], out or "generated")]
    presets = presets_in(Path("headers"))
    if not presets:
        raise BindwrightError(f"there is no {FILE_NAME} here, and no preset in headers/", "Give a TARGET and --out.")
    return [([f"headers/{name}"], f"{out or 'generated'}/{name}") for name in presets]


def differences(package: Path, fresh: Mapping[str, bytes]) -> str:
    """Return what changed, the Python API first and the diff after, or nothing."""
    names = sorted(fresh.keys() | written_before(package))
    old = {name: path.read_text("utf-8", "replace") if (path := package / name).is_file() else "" for name in names}
    new = {name: fresh.get(name, b"").decode() for name in names}
    diffs = [
        _diff(f"{package.name}/{name}", _MADE_WITH.sub("", old[name]), _MADE_WITH.sub("", new[name])) for name in names
    ]
    if not any(diffs):
        return ""
    reports = old["report.json"], new["report.json"]
    return "\n".join(
        filter(None, [_toolchain_change(*reports), _api_change(*reports), _contract_change(*reports), *diffs])
    )


def _diff(name: str, old: str, new: str) -> str:
    if old == new:
        return ""
    lines = difflib.unified_diff(old.splitlines(), new.splitlines(), f"a/{name}", f"b/{name}", n=1, lineterm="")
    shown = list(islice(lines, _LINES_PER_FILE))
    rest = sum(1 for _ in lines)
    return "\n".join(shown + [f"... and {rest} more lines"] * bool(rest))


def _toolchain_change(old: str, new: str) -> str:
    before, now = (found[1] if (found := _MADE_WITH.search(report)) else None for report in (old, new))
    if before is None or before == now:
        return ""
    return f"The toolchain may be the cause: the files were made with {before}, and this is {now}.\n"


def _declarations(report: str) -> list[dict[str, Any]]:
    try:
        return list(json.loads(report)["declarations"])
    except (ValueError, KeyError):
        return []


def _api(report: str) -> dict[str, set[str]]:
    api: dict[str, set[str]] = {}
    for row in _declarations(report):
        if python := row.get("python"):
            api.setdefault(re.split(r"[(:]", python)[0], set()).add(python)
    return api


def _api_change(old_report: str, new_report: str) -> str:
    old, new = _api(old_report), _api(new_report)
    changed = sorted(name for name in old.keys() & new.keys() if old[name] != new[name])
    kinds = {
        "added": [min(new[name]) for name in sorted(new.keys() - old.keys())],
        "removed": [min(old[name]) for name in sorted(old.keys() - new.keys())],
        "changed": [
            f"{'; '.join(sorted(old[n] - new[n])) or n}  =>  {'; '.join(sorted(new[n] - old[n])) or 'fewer overloads'}"
            for n in changed
        ],
    }
    lines = [f"Python API: {', '.join(f'{len(found)} {kind}' for kind, found in kinds.items())}"]
    lines += [f"  {kind}: {text}" for kind, found in kinds.items() for text in found[:_NAMES_PER_KIND]]
    return "\n".join(lines) + "\n"


def _contracts(report: str) -> dict[str, set[str]]:
    """A fact that only has better evidence than before changes nothing for the module's users."""
    return {
        row["name"] + row.get("signature", ""): {setting(Fact(**f)) for f in row["contract"]}
        for row in _declarations(report)
        if "contract" in row
    }


def _contract_change(old_report: str, new_report: str) -> str:
    old, new = _contracts(old_report), _contracts(new_report)
    changed = sorted(name for name in old.keys() & new.keys() if old[name] != new[name])
    if not changed:
        return ""
    lines = [f"Contracts: {len(changed)} changed"]
    for name in changed[:_NAMES_PER_KIND]:
        lines.append(f"  {name}")
        lines += [f"    - {fact}" for fact in sorted(old[name] - new[name])]
        lines += [f"    + {fact}" for fact in sorted(new[name] - old[name])]
    return "\n".join(lines) + "\n"
