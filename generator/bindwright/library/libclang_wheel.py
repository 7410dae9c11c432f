"""Makes `import clang` give libclang-ng. TensorFlow's dependency `libclang` installs an old one over the same files."""

import sys
from importlib import metadata, util
from importlib.machinery import PathFinder
from pathlib import Path

from bindwright.progress import Progress

_DISTRIBUTION = "libclang-ng"


def _installed_package() -> Path | None:
    spec = PathFinder.find_spec("clang")
    return Path(spec.origin).parent if spec and spec.origin else None


def use_libclang_ng(progress: Progress) -> None:
    """Call this before the parse stage is imported."""
    loaded = getattr(sys.modules.get("clang"), "__file__", None)
    if _is_recent(Path(loaded).parent if loaded else _installed_package()):
        return
    distribution = metadata.distribution(_DISTRIBUTION)
    package = Path(str(distribution.locate_file("clang")))
    if not _is_recent(package):
        from bindwright.library.fetching import fetch_wheel

        package = fetch_wheel(f"{_DISTRIBUTION}=={distribution.version}", progress) / "clang"
    for name in [name for name in sys.modules if name.partition(".")[0] == "clang"]:
        del sys.modules[name]
    spec = util.spec_from_file_location("clang", package / "__init__.py")
    assert spec and spec.loader
    sys.modules["clang"] = util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["clang"])


def _is_recent(package: Path | None) -> bool:
    bindings = package / "cindex.py" if package else None
    return bool(bindings and bindings.is_file() and b"clang_visitCXXMethods" in bindings.read_bytes())
