"""Runs a command in a child process, so that even a crash of libclang ends in a message."""

import ctypes
import errno
import gc
import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress

from bindwright.errors import BindwrightError
from bindwright.processes import require_supported

_SET_PARENT_DEATH_SIGNAL = 1


def run_isolated(work: Callable[[], int]) -> int:
    try:
        require_supported()
    except BindwrightError as error:
        return _fail(error)
    sys.stdout.flush()
    child = os.fork()
    if not child:
        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        # The model is large and has no cycles, so collecting would only cost time.
        gc.disable()
        status = _status_of(work)
        sys.stdout.flush()
        os._exit(status)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: _interrupt(child))
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status >= 0:
        return status
    if status == -signal.SIGKILL:
        return _fail(BindwrightError("the generator was killed, perhaps for want of memory", "Bind less with --only."))
    if -status in (signal.SIGTERM, signal.SIGHUP):  # sent to the whole process group, as `timeout` does
        print("interrupted", file=sys.stderr)
        return 128 - status
    cure = "Name fewer headers to find the one at fault. Very deep nesting is the usual cause."
    return _fail(BindwrightError(f"libclang crashed ({signal.Signals(-status).name}) on these headers", cure))


def _interrupt(child: int) -> None:
    with suppress(ProcessLookupError):  # the same signal has ended it already
        os.kill(child, signal.SIGINT)


def _status_of(work: Callable[[], int]) -> int:
    try:
        return work()
    except BindwrightError as error:
        return _fail(error)
    except OSError as error:
        cure = (
            "Free some disk space."
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            else "Check the path and its permissions."
        )
        return _fail(BindwrightError(error.strerror or str(error), cure, str(error.filename or "")))
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        print("interrupted", file=sys.stderr)
        return 130
    except Exception:  # a fault of ours, which whoever fixes it needs to see
        traceback.print_exc()
        return 1


def _fail(error: BindwrightError) -> int:
    print(f"error: {error}", file=sys.stderr, flush=True)
    return 1
