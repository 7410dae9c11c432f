"""The time and the memory that an object takes, and how the cost of a view's operations grows."""

import json
import sys

from measuring import HERE, INCLUDES, bindwright, compile_module, nanobind_core, run


def measure_objects(folder):
    sources = HERE / "objects"
    bindwright("build", sources / "api.h", "--module", "objects_bindwright", "--out", folder)
    if not (folder / "objects_nanobind.so").exists():
        by_hand = sources / "by_hand.cc"
        compile_module(by_hand, folder / "objects_pybind11.so", *INCLUDES["pybind11"], "-DNDEBUG")
        compile_module(by_hand, folder / "objects_nanobind.so", *INCLUDES["nanobind"], nanobind_core(folder))
    # pybind11 goes first, because it cannot register a class that we have.
    return json.loads(run(sys.executable, sources / "timing.py", "pybind11", "bindwright", "nanobind", path=[folder]))


def measure_views(folder):
    sources = HERE / "views"
    bindwright("build", sources / "api.h", "--module", "views", "--out", folder)
    return json.loads(run(sys.executable, sources / "timing.py", path=[folder]))
