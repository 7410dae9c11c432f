"""Each folder in tests/cases is a test.

It has a case.hpp and a check.py. It may have a bindwright.toml with rules, and a library.cc, which becomes a shared
library whose source bindwright never sees. For leaks.supp, see sanitizers.py.
"""

import os
import shlex
import subprocess
import sys

from running import ROOT, bindwright

CASES = sorted(path.parent for path in ROOT.glob("tests/cases/*/case.hpp"))


def build_case(case, out, *, executable=sys.executable, env=None):
    """Build the module `case` in `out`. `env` may set CXX and CXXFLAGS."""
    target = [case] if (case / "bindwright.toml").exists() else [case / "case.hpp", "--module", "case"]
    if (case / "library.cc").exists():
        _build_shared_library(case / "library.cc", out / "libhidden.so", os.environ | (env or {}))
        target += ["-L", out, "-l", "hidden"]
    bindwright("build", *target, "--out", out, "--python", executable, env=env)


def _build_shared_library(source, library, env):
    compiler, flags = shlex.split(env.get("CXX", "c++")), shlex.split(env.get("CXXFLAGS", ""))
    subprocess.run([*compiler, "-std=c++17", "-shared", "-fPIC", *flags, source, "-o", library], check=True)
