"""Builds a wheel with Hatchling, and has auditwheel put its libraries in."""

import os
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from bindwright import pipeline, resources
from bindwright.errors import BindwrightError
from bindwright.fingerprints import digest
from bindwright.processes import run
from bindwright.progress import Progress
from bindwright.project import Project
from bindwright.render.jinja import render


def build_wheel(project: Project, out: Path, progress: Progress) -> Path:
    if project.toolchain.extension_suffix != sysconfig.get_config_var("EXT_SUFFIX"):
        raise BindwrightError(
            "a wheel is built for the Python that runs bindwright", "Install bindwright in that Python."
        )
    work = (
        resources.cache_folder() / "wheels" / digest([project.module, *project.preset.files, *project.header_folders])
    )
    package = Path(pipeline.build(project, work, progress).package)
    # A library that has a wheel of its own is depended on, not copied.
    wheels = project.flags.wheels
    dependencies = [f"{wheel.distribution}=={wheel.version}" for wheel in wheels] + project.preset.imports
    dependencies += ["numpy"] * any(
        "import numpy" in stub.read_text("utf-8") or "from numpy" in stub.read_text("utf-8")
        for stub in package.rglob("*.pyi")
    )
    excluded = [word for wheel in wheels for file in wheel.files for word in ("--exclude", Path(file).name)]
    progress.step("Packing the wheel")
    with tempfile.TemporaryDirectory(prefix="bindwright-") as scratch:
        text = render(
            "pyproject.toml",
            preset=project.preset,
            requirement="bindwright",
            dependencies=dependencies,
            built=str(package),
        )
        Path(scratch, "pyproject.toml").write_text(text, encoding="utf-8")
        plain = next(iter(WheelBuilder(scratch).build(directory=scratch, versions=["standard"])))
        path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
        repair = [
            "env",
            f"PATH={path}",
            sys.executable,
            "-m",
            "auditwheel",
            "repair",
            *excluded,
            "-w",
            f"{scratch}/repaired",
            plain,
        ]
        run(repair, "auditwheel cannot make the wheel portable", "`pip wheel .` makes one for this machine alone.")
        out.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copy(next(Path(scratch, "repaired").iterdir()), out))
