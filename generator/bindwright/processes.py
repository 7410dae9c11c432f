"""Running the compiler and its tools."""

import os
import platform
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from bindwright.errors import BindwrightError

IN_ENGLISH = {"LC_MESSAGES": "C", "LANGUAGE": "C"}  # so that messages can be parsed


def require_supported() -> None:
    if sys.platform != "linux":
        this = sys.platform
    elif sys.maxsize < 1 << 32:
        this = "a 32-bit system"
    elif platform.libc_ver()[0] != "glibc":
        this = "a Linux with another C library"
    else:
        return
    cure = "Use a machine or container with Debian, Fedora or the like. On Windows, WSL is one."
    raise BindwrightError(f"bindwright runs only on 64-bit Linux with glibc, and this is {this}", cure)


def attempt(command: Sequence[str | Path], cure: str, cwd: Path | None = None) -> tuple[int, str]:
    """Return a command's status and all its output. `cure` says what to do if it cannot start."""
    try:
        done = subprocess.run(
            command,
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | IN_ENGLISH,
            check=False,
        )
    except (FileNotFoundError, PermissionError) as error:
        raise BindwrightError(f"cannot run {shlex.quote(str(command[0]))}: {error.strerror}", cure) from error
    return done.returncode, os.fsdecode(done.stdout)


def run(command: Sequence[str | Path], failure: str, cure: str, cwd: Path | None = None) -> str:
    status, output = attempt(command, cure, cwd)
    if status:
        raise BindwrightError(f"{failure}: {gist(output)}", cure)
    return output


def gist(output: str) -> str:
    """Return the few lines of a tool's output that say what went wrong."""
    lines = [line.strip() for line in output.splitlines() if line.strip() and not line.startswith("collect2")]
    telling = [line for line in lines if "error" in line.lower() or "cannot " in line or "No space" in line]
    return "\n  ".join(line[:400] for line in (telling or lines[-2:])[:3])
