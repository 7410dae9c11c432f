"""The cost of one call through each tool."""

import json
import sys

from measuring import HERE, INCLUDES, bindwright, compile_module, nanobind_core, run

SOURCES = HERE / "calls"


def measure(folder):
    bindwright("build", SOURCES / "api.h", "--module", "calls_bindwright", "--out", folder)
    if not (folder / "calls_floor.so").exists():
        compile_module(SOURCES / "by_hand.cc", folder / "calls_pybind11.so", *INCLUDES["pybind11"], "-DNDEBUG")
        compile_module(
            SOURCES / "by_hand.cc", folder / "calls_nanobind.so", *INCLUDES["nanobind"], nanobind_core(folder)
        )
        run("swig", "-c++", "-python", "-builtin", "-O", "-o", folder / "swig.cc", SOURCES / "calls_swig.i")
        compile_module(folder / "swig.cc", folder / "_calls_swig.so", f"-I{SOURCES}", "-DNDEBUG")
        compile_module(SOURCES / "floor.cc", folder / "calls_floor.so")
    # pybind11 goes first, because it cannot register a class that we have.
    tools = ["pybind11", "bindwright", "nanobind", "swig", "cppyy"]
    return {"Nanoseconds per call": json.loads(run(sys.executable, SOURCES / "timing.py", *tools, path=[folder]))}
