"""What the command line, or a caller of the API, can set."""

import sys
from collections.abc import Sequence

from msgspec import Struct


class Options(Struct, frozen=True, kw_only=True):
    module: str | None = None
    include_dirs: Sequence[str] = ()
    defines: Sequence[str] = ()
    flags: Sequence[str] = ()
    lib_dirs: Sequence[str] = ()
    libraries: Sequence[str] = ()
    link_flags: Sequence[str] = ()
    sources: Sequence[str] = ()
    read: Sequence[str] = ()
    std: str | None = None
    pkg_config: Sequence[str] = ()
    conda: Sequence[str] = ()
    compile_commands: str | None = None
    only: Sequence[str] = ()
    python: str = sys.executable
    jobs: int | None = None
    strict: bool = False
