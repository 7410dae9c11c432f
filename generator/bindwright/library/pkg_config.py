"""Asks pkg-config for a library's flags."""

import os
import shlex

from bindwright.processes import run

_CURE = "Install pkg-config and the library's development package, or set PKG_CONFIG_PATH."


def ask_pkg_config(name: str, *questions: str) -> list[str]:
    answer = run(["pkg-config", *questions, "--", name], f"pkg-config cannot find {name}", _CURE)
    # pkgconf escapes each byte of a character that is not ASCII, so words are split before they are decoded.
    return [os.fsdecode(word.encode("latin-1")) for word in shlex.split(os.fsencode(answer).decode("latin-1"))]
