"""Runs bindwright, and signals its process group just before its Nth change to what is published in ./build.

    python stop_while_publishing.py SIGNAL N ARGUMENTS...

An audit hook sees each change coming, so the moment is exact, and bindwright runs as it always does.
"""

import os
import sys
from pathlib import Path

from bindwright.cli import main
from bindwright.pipeline import WORK_FOLDER

OUT = Path("build").absolute()
stop, changes_left = int(sys.argv.pop(1)), int(sys.argv.pop(1))


def path_changed_by(event, arguments):
    match event, arguments:
        case "open", (str() | Path() as path, _, flags) if flags & (os.O_WRONLY | os.O_RDWR):
            return path
        case "os.rename", (_, path, *_):
            return path
        case "os.remove", (path, *_) if os.path.lexists(path):
            return path
    return None


def count_changes(event, arguments):
    global changes_left
    if changed := path_changed_by(event, arguments):
        path = Path(os.fsdecode(changed)).absolute()
        if path.is_relative_to(OUT) and WORK_FOLDER not in path.parts:
            changes_left -= 1
            if changes_left == 0:
                print(f"stopped before {event} of {path.relative_to(OUT)}", flush=True)
                os.killpg(0, stop)


sys.addaudithook(count_changes)
main()
