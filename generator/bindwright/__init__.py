"""Point it at C++ headers, and get a fast, safe, typed Python module."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bindwright.api import build, check, explain, generate, init, load, wheel
    from bindwright.errors import BindwrightError
    from bindwright.options import Options
    from bindwright.summary import Summary

__version__ = "0.1.0"
__all__ = ["BindwrightError", "Options", "Summary", "build", "check", "explain", "generate", "init", "load", "wheel"]

_HOMES = {"BindwrightError": "errors", "Options": "options", "Summary": "summary"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `bindwright --help` loads none of it."""
    if name not in __all__:
        raise AttributeError(f"module 'bindwright' has no attribute {name!r}")
    return getattr(import_module(f"bindwright.{_HOMES.get(name, 'api')}"), name)
