"""The files of a package: those that `generate` writes, and those that `build` adds."""

from importlib import metadata

from msgspec.structs import asdict

from bindwright import resources
from bindwright.plan.data.tables import Plan
from bindwright.project import Project
from bindwright.render import report
from bindwright.render.cpp.sources import Source
from bindwright.render.docs import documentation
from bindwright.render.jinja import render
from bindwright.render.names import names_data
from bindwright.render.stubs import stubs

_SUPPORT = resources.RUNTIME / "python"


def generated(project: Project, plan: Plan, sources: dict[str, Source], *, prose: bool = False) -> dict[str, bytes]:
    rows = report.declarations(plan)
    made_with = {"libclang": metadata.version("libclang-ng"), "standard library": project.toolchain.standard_library}
    files = {f"_src/{name}": source.text for name, source in sources.items()} | stubs(
        plan, project.preset.python, prose=prose
    )
    files |= {"py.typed": "", "report.json": report.report(plan, made_with, rows)}
    if prose:
        files["report.html"] = render(
            "report.html", module=plan.module, rows=report.declarations(plan, with_evidence=True)
        )
    return {name: text.encode() for name, text in files.items()} | {
        "_typing.py": (_SUPPORT / "_typing.py").read_bytes()
    }


def built(project: Project, plan: Plan, sources: dict[str, Source], binary: bytes) -> dict[str, bytes]:
    additions = {f"_{path.stem}_additions": path for path in project.preset.python}
    files = generated(project, plan, sources, prose=True)
    files |= {path.name: path.read_bytes() for path in _SUPPORT.glob("_[!_]*.py")}
    files |= {f"{name}.py": path.read_bytes() for name, path in additions.items()}
    files["__init__.py"] = render(
        "init.py",
        wheels=list(map(asdict, project.flags.wheels)),
        imports=project.preset.imports,
        status_errors=plan.status_errors,
        additions=list(additions),
    ).encode()
    files["_names.json"] = names_data(plan).encode()
    files["_docs.json"] = documentation(plan).encode()
    files[f"_bindings{project.toolchain.extension_suffix}"] = binary
    return files
