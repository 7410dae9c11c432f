"""What each tool costs to build, and the size of what it builds."""

import shutil
import sys
from functools import partial

import baselines
from bindwright import Options, api, pipeline
from measuring import HERE, INCLUDES, bindwright, child_cpu, compile_module, nanobind_core, run, stripped_kib

# SWIG follows no includes, so it is given each header, in order.
BOX2D = """api types settings common math draw timer shape collision chain_shape circle_shape edge_shape polygon_shape
dynamic_tree broad_phase body fixture contact time_step world_callbacks world joint distance_joint friction_joint
gear_joint motor_joint mouse_joint prismatic_joint pulley_joint revolute_joint weld_joint wheel_joint"""
LIBRARIES = {
    "tinyxml2": ("/usr/include/tinyxml2.h", ["tinyxml2.h"]),
    "box2d": ("/usr/include/box2d/box2d.h", [f"box2d/b2_{name}.h" for name in BOX2D.split()]),
    "pugixml": ("/usr/include/pugixml.hpp", ["pugiconfig.hpp", "pugixml.hpp"]),
}
ACCESSORS = """
import timeit, {0}
message = {0}.VersionDef()
for call in ("message.producer()", "message.set_producer(5)"):
    print(min(timeit.repeat(call, "message = given", number=200_000, repeat=15, globals={{"given": message}})) * 5000)
"""


def _peer(tool, name, project, plan, folder):
    """Compile the `.def()` code, and return its CPU seconds and its file."""
    includes = "".join(f'#include "{header}"\n' for header in project.headers)
    source, classes, functions = baselines.render(tool, f"{name}_{tool}", plan, includes)
    print(f"{name}: {tool} binds {classes} classes and {functions} members", file=sys.stderr)
    (folder / "peer.cc").write_text(source)
    output, core = folder / f"{name}_{tool}.so", [nanobind_core(folder)] * (tool == "nanobind")
    flags = [
        *INCLUDES[tool],
        *project.preprocessor_flags,
        *project.last_resort_flags,
        *core,
        *project.flags.link_arguments,
    ]
    flags += ["-fuse-ld=gold"] * bool(project.flags.wheels and shutil.which("ld.gold"))  # as ours does
    return child_cpu(partial(compile_module, folder / "peer.cc", output, *flags)), output


def _ours(folder, name):
    return next((folder / name).glob("*.so"))


def measure_messages(folder):
    shutil.rmtree(folder / pipeline.WORK_FOLDER, ignore_errors=True)
    project = api.open_project(HERE / "messages", Options(), api.SILENT)
    plan = pipeline.plan_project(project, None, api.SILENT).plan
    # Generation runs in this process, so only compiling and linking are counted, as for the peers.
    cpu = {"bindwright": child_cpu(partial(pipeline.build, project, folder, api.SILENT))}
    sizes = {"bindwright": stripped_kib(_ours(folder, project.module))}
    for tool in INCLUDES:
        cpu[tool], module = _peer(tool, "messages", project, plan, folder)
        sizes[tool] = stripped_kib(module)
    times = {
        tool: run(sys.executable, "-c", ACCESSORS.format(f"messages_{tool}"), path=[folder]).split() for tool in cpu
    }
    calls = {
        row: {tool: float(times[tool][at]) for tool in cpu}
        for at, row in enumerate(["protobuf getter", "protobuf setter"])
    }
    return {
        "CPU seconds to build": {"protobuf classes, compile": cpu},
        "Stripped KiB": {"protobuf classes": sizes},
        "Nanoseconds per call": calls,
    }


def measure_libraries(folder):
    cpu, sizes = {}, {}
    for name, (header, included) in LIBRARIES.items():
        shutil.rmtree(folder / pipeline.WORK_FOLDER, ignore_errors=True)
        ours = child_cpu(partial(bindwright, "build", header, "--pkg-config", name, "--module", name, "--out", folder))
        interface = folder / f"{name}.i"
        interface.write_text(
            f'%module {name}_swig\n%ignore b2Log_Default;\n%{{\n#include "{header}"\n%}}\n'
            + "".join(f'%include "{h}"\n' for h in included)
        )
        swig = child_cpu(
            partial(
                run, "swig", "-c++", "-python", "-builtin", "-O", "-I/usr/include", "-o", folder / "swig.cc", interface
            )
        )
        swig += child_cpu(partial(compile_module, folder / "swig.cc", folder / "swig.so", f"-l{name}"))
        project = api.open_project(header, Options(module=name, pkg_config=[name]), api.SILENT)
        seconds, module = _peer(
            "nanobind", name, project, pipeline.plan_project(project, None, api.SILENT).plan, folder
        )
        cpu[f"{name}, generate and compile"] = {"bindwright": ours, "swig": swig, "nanobind": seconds}
        sizes[name] = {
            "bindwright": stripped_kib(_ours(folder, name)),
            "swig": stripped_kib(folder / "swig.so"),
            "nanobind": stripped_kib(module),
        }
    return {"CPU seconds to build": cpu, "Stripped KiB": sizes}
