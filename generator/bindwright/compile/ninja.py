"""Writes and runs Ninja files."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

import ninja

from bindwright.errors import BindwrightError
from bindwright.output import write_if_changed
from bindwright.processes import IN_ENGLISH, gist, run
from bindwright.progress import Progress

_NINJA = os.path.join(ninja.BIN_DIR, "ninja")
_MEMORY_PER_JOB = 2 << 30


class NinjaFile:
    def __init__(self, folder: Path, name: str = "build.ninja") -> None:
        self._folder, self._name = folder, name
        self._compiling: dict[str, tuple[str, Sequence[str]]] = {}  # the source and the command of each output
        self._lines = [
            f"builddir = {name}.logs",
            "rule compile\n  command = $line -MD -MF $out.d -o $out $in # $stamp",
            "  description = $out\n  depfile = $out.d\n  deps = gcc",
            "rule link\n  command = $line -o $out $in $after # $stamp\n  description = $out",
        ]

    def compile(
        self, source: str | Path, output: str, command: Sequence[str], stamp: str, needs: Iterable[str] = ()
    ) -> None:
        """`stamp` changes with anything that timestamps can miss, such as a header swapped for an older one."""
        self._compiling[output] = str(source), command
        self._build("compile", output, [source], needs, line=command, stamp=[stamp])

    def link(
        self, inputs: Iterable[str | Path], output: str, command: Sequence[str], after: Sequence[str], stamp: str
    ) -> None:
        self._build("link", output, inputs, (), line=command, after=after, stamp=[stamp])

    def _build(
        self, rule: str, output: str, inputs: Iterable[str | Path], needs: Iterable[str], **words: Sequence[str]
    ) -> None:
        if any("\n" in word for line in words.values() for word in line):
            raise BindwrightError("a flag or path has a line break in it", "Remove the line break.")
        listed = " ".join(re.sub(r"[$ :]", r"$\g<0>", str(path)) for path in inputs)
        self._lines.append(f"build {output}: {rule} {listed} | {' '.join(needs)}".rstrip(" |"))
        self._lines += [f"  {name} = {shlex.join(line).replace('$', '$$')}" for name, line in words.items()]

    def commands_that_failed(self, output: str) -> dict[str, Sequence[str]]:
        """Return the compiler's command for each source that did not compile, given what `run` returned."""
        failed = re.findall(r"^FAILED: (?:\[code=\d+\] )?(\S+)", output, re.MULTILINE)
        return dict(self._compiling[name] for name in failed if name in self._compiling)

    def files_read(self, *outputs: str) -> list[str]:
        listing = run(
            [_NINJA, "-f", self._name, "-t", "deps", *outputs],
            "Ninja cannot list dependencies",
            "Delete the cache.",
            self._folder,
        )
        return [os.path.join(self._folder, line[4:]) for line in listing.splitlines() if line.startswith("    ")]

    def run(self, jobs: int | None, progress: Progress, what: str) -> str:
        """Build all that can be built. Return the output of what failed, if anything did."""
        write_if_changed(self._folder / self._name, os.fsencode("\n".join(self._lines) + "\n"))
        command = [_NINJA, "-f", self._name, "-k0", f"-j{jobs or default_jobs()}"]
        environment = os.environ | IN_ENGLISH | {"NINJA_STATUS": "[bindwright %f %t] "}
        output = []
        with subprocess.Popen(
            command,
            cwd=self._folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as process:
            assert process.stdout is not None
            for line in map(os.fsdecode, process.stdout):
                if status := re.match(r"\[bindwright (\d+) (\d+)\]", line):
                    progress.count(what, int(status[1]), int(status[2]))
                elif " # " not in line[-30:]:
                    output.append(line)
        return "".join(output) or "Ninja was stopped" if process.returncode else ""


def failure(what: str, output: str, cure: str) -> BindwrightError:
    return BindwrightError(f"{what}: {gist(output)}", "Free some disk space." if "No space left" in output else cure)


def default_jobs() -> int:
    """Use every core, unless memory would run out first."""
    import psutil

    return max(1, min(len(os.sched_getaffinity(0)), int(psutil.virtual_memory().available // _MEMORY_PER_JOB)))
