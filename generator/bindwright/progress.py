"""Says what is going on: one changing line on a terminal, and plain lines elsewhere."""

import sys
import time


class Progress:
    """This one is silent."""

    def step(self, what: str) -> None:
        pass

    def count(self, what: str, done: int, total: int) -> None:
        pass

    def close(self) -> None:
        pass


class PlainProgress(Progress):
    def __init__(self) -> None:
        self._last = 0.0

    def step(self, what: str) -> None:
        self._last = time.monotonic()
        print(what, file=sys.stderr, flush=True)

    def count(self, what: str, done: int, total: int) -> None:
        if time.monotonic() - self._last > 5:
            self.step(f"{what}: {done} of {total}")


class TerminalProgress(Progress):
    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        columns = (
            progress.SpinnerColumn(),
            progress.TextColumn("{task.description}", markup=False),
            progress.TimeElapsedColumn(),
        )
        self._display = progress.Progress(*columns, console=Console(stderr=True), transient=True)
        self._task = self._display.add_task("")

    def step(self, what: str) -> None:
        self._display.update(self._task, description=what)
        self._display.start()

    def count(self, what: str, done: int, total: int) -> None:
        self.step(f"{what}: {done} of {total}")

    def close(self) -> None:
        self._display.stop()


def for_stderr() -> Progress:
    return TerminalProgress() if sys.stderr.isatty() else PlainProgress()
