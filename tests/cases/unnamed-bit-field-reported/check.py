import json
import pathlib

import case

report = json.loads(pathlib.Path(case.__file__).with_name("report.json").read_text())
skipped = [(d["name"], d["reason"]) for d in report["declarations"] if d["status"] == "skipped"]
assert not skipped, skipped
