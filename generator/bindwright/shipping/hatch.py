"""A Hatchling build hook, which makes `pip install .` build the preset in a project's root."""

import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.plugin import hookimpl


class BindwrightHook(BuildHookInterface[Any]):
    PLUGIN_NAME = "bindwright"

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        from bindwright.output import written_before

        package = Path(self.config.get("built") or self._build())
        build_data |= {"pure_python": False, "infer_tag": True}
        # An editable install points at the build folder instead, so that `bindwright build .` refreshes it.
        if version != "editable":
            for name in written_before(package):
                if not name.startswith("_src/") and name != "report.html":
                    build_data["force_include"][str(package / name)] = f"{package.name}/{name}"

    def _build(self) -> str:
        from bindwright import pipeline
        from bindwright.errors import BindwrightError
        from bindwright.options import Options
        from bindwright.progress import PlainProgress
        from bindwright.project import Project

        root, progress = Path(self.root), PlainProgress()
        try:
            project = Project([str(root / self.config.get("preset", "."))], Options(), progress)
            return pipeline.build(project, root / "build", progress).package
        except BindwrightError as error:
            sys.exit(f"error: {error}")


@hookimpl
def hatch_register_build_hook() -> type[BindwrightHook]:
    return BindwrightHook
