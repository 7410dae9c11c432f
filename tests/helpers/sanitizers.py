"""Building and running modules under AddressSanitizer, LeakSanitizer and UBSan."""

import subprocess
import sys
from functools import cache
from pathlib import Path

from running import python

HELPERS = Path(__file__).parent

# -O0 optimises away no allocation or access that ought to be checked, and compiles fastest.
# The vptr check needs the type_info of classes that a library may not export.
BUILD_ENV = {"CXX": "g++", "CXXFLAGS": "-O0 -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all"}

# Later versions never free their interned strings, and no suppression can tell those from strings that we leak.
DETECTS_LEAKS = sys.version_info < (3, 12)


def run_sanitized(script, out, *, arguments=()):
    """Run a script on a module that was built with BUILD_ENV. Any report fails the test, a leak included.

    A leaks.supp beside the script lists the leaks that it has to have, in LeakSanitizer's format.
    """
    env = {
        "LD_PRELOAD": _preloaded(),
        "ASAN_OPTIONS": f"detect_leaks={int(DETECTS_LEAKS)}",
        "PYTHONMALLOC": "malloc",  # or else the sanitizers would see only Python's arenas
    }
    if (suppressions := script.with_name("leaks.supp")).exists():
        # Python has no frame pointers, so only the slow unwinder sees far enough for a suppression to be narrow.
        env["ASAN_OPTIONS"] += ":fast_unwind_on_malloc=0:malloc_context_size=8"
        env["LSAN_OPTIONS"] = f"suppressions='{suppressions}'"
    start_up = [HELPERS / "numpy_start_up"] if "numpy" in script.read_text() else []
    return python(script, out, HELPERS, *start_up, env=env, arguments=arguments)


@cache
def _preloaded():
    """Python is linked with neither of these. ASan has to come first, and to find __cxa_throw as it starts."""
    commands = (["g++", f"-print-file-name={name}"] for name in ("libasan.so", "libstdc++.so"))
    return " ".join(subprocess.check_output(command, text=True).strip() for command in commands)
