"""The generated modules that a preset's `imports` name, and the types that they bind."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from bindwright.errors import BindwrightError


def find_reports(modules: Sequence[str], out: Path | None) -> list[Path]:
    folders = [out] if out else []
    folders += map(Path, (*os.environ.get("PYTHONPATH", "").split(os.pathsep), *sys.path))
    reports = []
    for module in modules:
        found = next((path for folder in folders if (path := folder / module / "report.json").is_file()), None)
        if found is None:
            cure = "Build it into the same --out, or put it on PYTHONPATH."
            raise BindwrightError(f"the module {module}, named by `imports`, is not built", cure)
        reports.append(found)
    return reports


def types_in(reports: Sequence[Path]) -> dict[str, str]:
    """Map each C++ type to "module:Key". The first module to bind one has it."""
    types: dict[str, str] = {}
    for path in reports:
        report = json.loads(path.read_bytes())
        types = {cpp: f"{report['module']}:{key}" for cpp, key in report["types"].items()} | types
    return types
