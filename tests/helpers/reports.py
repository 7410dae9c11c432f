"""For a case's check: what the report says of a declaration."""

import json
from pathlib import Path

import case


def row(name, signature=""):
    rows = json.loads(Path(case.__file__).with_name("report.json").read_text())["declarations"]
    return next(row for row in rows if row["name"] == name and signature in row.get("signature", ""))
