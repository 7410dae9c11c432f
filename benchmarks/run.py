"""Measures bindwright beside its peers, and writes the tables and the chart in docs/performance.md.

It needs `pip install '.[benchmark]'`, lib{tinyxml2,box2d,pugixml}-dev, and the environment with the official
packages that `scripts/test -m full` makes.
"""

import argparse
import re
import statistics
import tempfile
from functools import partial
from pathlib import Path

import build_costs
import call_costs
import matplotlib
import object_costs
import tool_costs
from matplotlib.figure import Figure
from measuring import HERE

DOCS = HERE.parent / "docs"
COLUMNS = ["bindwright", "pybind11", "nanobind", "swig", "cppyy", "official", "floor"]
SIMPLE_CALLS = ["method", "function", "field", "string", "third overload"]


def number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def table(title, rows):
    tools = [tool for tool in COLUMNS if any(tool in row for row in rows.values())]
    lines = [f"| {title} | {' | '.join(tools)} |", "|---|" + "--:|" * len(tools)]
    for name, row in rows.items():
        ratios = {tool: f" ({value / row['bindwright']:,.2f}x)" * (tool != "bindwright") for tool, value in row.items()}
        lines.append(
            f"| {name} | {' | '.join(number(row[tool]) + ratios[tool] if tool in row else '' for tool in tools)} |"
        )
    return "\n".join(lines)


def chart(calls):
    names = [*SIMPLE_CALLS, "construct", "borrowed reference", "Python override"]
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    axes = figure.subplots()
    for index, tool in enumerate(COLUMNS[:5]):
        axes.bar(
            [at + (index - 2) * 0.17 for at in range(len(names))],
            [calls[name][tool] for name in names],
            0.17,
            label=tool,
        )
    axes.set(
        yscale="log",
        ylabel="ns per call (less is better)",
        xticks=range(len(names)),
        xticklabels=[name.replace(" ", "\n") for name in names],
    )
    figure.legend(loc="outside upper center", ncols=5, frameon=False)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "bindwright"}):
        figure.savefig(DOCS / "calls.svg", metadata={"Date": None, "Creator": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--builds", type=Path, default=HERE.parent / "build" / "tests", help="where the tests keep their builds"
    )
    builds = parser.parse_args().builds
    presets = partial(
        tool_costs.measure_presets, built=builds / "whole", official=builds / "official" / "bin" / "python"
    )
    parts = [
        call_costs.measure,
        object_costs.measure_objects,
        object_costs.measure_views,
        tool_costs.measure_commands,
        presets,
        build_costs.measure_libraries,
        build_costs.measure_messages,
    ]
    results = {}
    with tempfile.TemporaryDirectory() as scratch:
        for measure in parts:
            for title, rows in measure(Path(scratch)).items():
                results.setdefault(title, {}).update(rows)
                print(table(title, rows), flush=True)
            write(results)


def write(results):
    calls = results["Nanoseconds per call"]
    mean = statistics.geometric_mean(calls[name]["pybind11"] / calls[name]["bindwright"] for name in SIMPLE_CALLS)
    blocks = [table(title, rows) for title, rows in results.items()]
    blocks.insert(1, f"Over {', '.join(SIMPLE_CALLS)}, plain pybind11 takes {mean:.1f}x as long (geometric mean).")
    text = "\n\n".join(blocks)
    page = DOCS / "performance.md"
    page.write_text(
        re.sub(r"(?s)(<!-- measured -->\n).*(<!-- end -->)", lambda old: f"{old[1]}{text}\n{old[2]}", page.read_text())
    )
    chart(calls)


if __name__ == "__main__":
    main()
