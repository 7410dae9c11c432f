"""What the package knows of its templates, and of the names that it skipped. render/names.py writes it."""

from __future__ import annotations

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

with open(os.path.join(os.path.dirname(__file__), "_names.json"), "rb") as _file:
    NAMES: dict[str, Any] = json.load(_file)
