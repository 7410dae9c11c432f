"""Building and timing, shared by the benchmarks."""

import os
import resource
import shlex
import shutil
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import nanobind
import pybind11
from bindwright.resources import cache_folder

HERE = Path(__file__).parent
CXX = [*shlex.split(os.environ.get("CXX", "c++")), "-std=c++17", "-O2", "-fPIC", "-w", "-fvisibility=hidden"]
CXX += ["-ffunction-sections", "-fdata-sections", f"-I{sysconfig.get_path('include')}"]
NANOBIND = Path(nanobind.include_dir()).parent
INCLUDES = {
    "pybind11": [f"-I{pybind11.get_include()}"],
    "nanobind": [f"-I{NANOBIND}/include", "-DNANOBIND", "-DNDEBUG"],
}


def run(*command, cwd=None, path=()):
    env = os.environ | {
        "PYTHONPATH": os.pathsep.join(map(str, path)),
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
    }
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=env, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{shlex.join(map(str, command))[:300]}\n{done.stderr[:3000]}")
    return done.stdout


def bindwright(*arguments):
    """What an earlier run learnt about the headers is forgotten first, so that this one does all its own work."""
    for answers in ("agreement", "integers", "trials"):
        shutil.rmtree(cache_folder() / answers, ignore_errors=True)
    return run(sys.executable, "-m", "bindwright", *arguments)


def child_cpu(work):
    """Return the CPU seconds of the processes that `work` runs."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    work()
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def seconds(work, repeat=1):
    best = float("inf")
    for _ in range(repeat):
        start = time.perf_counter()
        work()
        best = min(best, time.perf_counter() - start)
    return best


def nanobind_core(folder):
    """Like our runtime, it is compiled once and left out of the timings."""
    core = folder / "nanobind.o"
    if not core.exists():
        extra = [f"-I{NANOBIND}/ext/robin_map/include", "-fno-strict-aliasing", "-DNB_COMPACT_ASSERTIONS"]
        run(*CXX, *INCLUDES["nanobind"], *extra, "-c", NANOBIND / "src" / "nb_combined.cpp", "-o", core)
    return core


def compile_module(source, output, *flags):
    run(*CXX, "-shared", "-Wl,--gc-sections", source, *flags, "-o", output)


def stripped_kib(module):
    run("strip", "-o", f"{module}.stripped", module)
    size = os.path.getsize(f"{module}.stripped")
    os.unlink(f"{module}.stripped")
    return size / 1024
