"""How long the commands and the imports take."""

import json
import shutil
import sys
from functools import partial

from bindwright import Options, api, resources
from bindwright.render.cpp.sources import umbrella
from measuring import HERE, bindwright, run, seconds

TIMED = "import time; {setup}; start = time.perf_counter(); {work}; print(time.perf_counter() - start)"
LARGE_MODEL = """
import numpy, onnx, onnx_cpp, timeit
from onnx import helper, numpy_helper
weights = [numpy_helper.from_array(numpy.ones((1024, 1024), "float32"), f"w{n}") for n in range(25)]
nodes = [helper.make_node("MatMul", [f"x{n}", f"w{n}"], [f"x{n + 1}"]) for n in range(25)]
ends = [[helper.make_tensor_value_info(name, 1, [1, 1024])] for name in ("x0", "x25")]
theirs = helper.make_model(helper.make_graph(nodes, "g", *ends, weights))
ours = onnx_cpp.ModelProto.from_python(theirs)
for work in (
    lambda: (onnx_cpp.checker.check_model(ours), onnx_cpp.shape_inference.InferShapes(ours)),
    lambda: (onnx.checker.check_model(theirs), onnx.shape_inference.infer_shapes(theirs)),
):
    print(min(timeit.repeat(work, number=1, repeat=3)))
"""


def _inside(python, work, path, setup="pass"):
    return min(
        float(run(python, "-c", TIMED.format(setup=setup, work=work), path=[path]).split()[-1]) for _ in range(5)
    )


def measure_commands(folder):
    header = resources.HEADERS / "example" / "warehouse.h"
    bindwright("build", header, "--out", folder / "warm")
    shutil.rmtree(folder / "small", ignore_errors=True)
    commands = {
        "build a small header": ("build", header, "--out", folder / "small"),
        "the same, with nothing changed": ("build", header, "--out", folder / "small"),
        "explain": ("explain", header, "warehouse::Shelf"),
        "check": ("check", "example", "--out", HERE.parent / "generated" / "example"),
        "--help": ("--help",),
    }
    rows = {name: {"bindwright": seconds(partial(bindwright, *command))} for name, command in commands.items()}
    for count in (16_000, 160_000):
        (folder / "many.h").write_text("".join(f"inline int f{n}(int a) {{ return a + {n}; }}\n" for n in range(count)))
        rows[f"generate {count:,} functions"] = {
            "bindwright": seconds(partial(bindwright, "generate", folder / "many.h", "--out", folder))
        }
    return {"Seconds": rows}


def measure_daily_work(folder, built, official):
    for preset in ("tensorflow", "onnx"):
        bindwright("build", preset, "--out", built)
    return json.loads(run(official, HERE / "daily_work.py", folder, path=[built]).splitlines()[-1])


def measure_presets(folder, built, official):
    """`built` holds, or gets, both whole presets. `official` is a Python with the official packages."""
    from clang import cindex

    for preset in ("tensorflow", "onnx"):
        bindwright("build", preset, "--out", built)
    project = api.open_project("tensorflow", Options(), api.SILENT)
    (folder / "all.cc").write_text(umbrella(project.headers, [], is_c=False))
    standard = [
        word for path in project.toolchain.system_includes if "c++" in path.parts for word in ("-isystem", str(path))
    ]
    parse = seconds(
        lambda: cindex.Index.create().parse(str(folder / "all.cc"), [*project.preprocessor_flags, *standard])
    )
    (wheel,) = project.flags.wheels
    libraries = "; ".join(f"_ctypes.dlopen('{wheel.folder}/{file}', 1)" for file in wheel.files)
    ours, theirs = map(float, run(official, "-c", LARGE_MODEL, path=[built]).split()[-2:])
    rows = {
        "generate TensorFlow": {
            "bindwright": seconds(partial(bindwright, "generate", "tensorflow", "--out", folder)),
            "floor": parse,
        },
        "build TensorFlow, with nothing changed": {
            "bindwright": seconds(partial(bindwright, "build", "tensorflow", "--out", built))
        },
        "import TensorFlow": {
            "bindwright": _inside(sys.executable, "import tensorflow_cpp", built),
            "floor": _inside(sys.executable, libraries, built, "import _ctypes"),
            "official": _inside(official, "import tensorflow", built),
        },
        "check and infer a 100 MB ONNX model": {"bindwright": ours, "official": theirs},
    }
    return {"Seconds": rows}
