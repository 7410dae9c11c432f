"""Builds a module in the cache and imports it, for notebooks and scripts."""

import sys
import sysconfig
import warnings
from importlib import invalidate_caches, util
from pathlib import Path
from types import ModuleType

from bindwright import pipeline, resources
from bindwright.errors import BindwrightError
from bindwright.fingerprints import digest
from bindwright.progress import Progress
from bindwright.project import Project

_loaded: dict[str, tuple[ModuleType, str]] = {}  # each module, and a digest of its binary


def build_and_import(project: Project, progress: Progress) -> ModuleType:
    name, suffix = project.module, project.toolchain.extension_suffix
    if suffix != sysconfig.get_config_var("EXT_SUFFIX"):
        raise BindwrightError("`load` imports the module into this Python", "Leave `python` out of the options.")
    if name in sys.modules and name not in _loaded:
        raise BindwrightError(f"another module named {name} is imported already", "Give another name as `module`.")
    key = digest([project.preset.headers, project.preset.files, project.options, suffix])
    summary = pipeline.build(project, resources.cache_folder() / "modules" / key, progress)
    package = Path(summary.package)
    binary = digest([(package / f"_bindings{suffix}").read_bytes().hex()])
    if name not in _loaded:
        for warning in summary.warnings:
            warnings.warn(warning, stacklevel=3)
        _loaded[name] = _import(name, package), binary
    module, imported = _loaded[name]
    if imported != binary:
        cure = "Restart Python, or give another name as `module`."
        raise BindwrightError(f"{name} has changed since it was imported, and Python cannot unload a C++ module", cure)
    return module


def _import(name: str, package: Path) -> ModuleType:
    invalidate_caches()
    spec = util.spec_from_file_location(name, package / "__init__.py")
    assert spec and spec.loader
    module = sys.modules[name] = util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return sys.modules.get(name, module)
