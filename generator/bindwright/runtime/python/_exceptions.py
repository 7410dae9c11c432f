"""The Python classes of a library's exceptions and statuses."""

from __future__ import annotations

import builtins

from ._support import names_in, package

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class StatusError(RuntimeError):
    """A C++ call reported a status that is not OK."""

    def __init__(self, message: str = "", code: int = 0) -> None:
        super().__init__(message, code)
        self.message, self.code = message, code

    def __str__(self) -> str:
        return f"{self.message} (code {self.code})"


def status_error(name: str, code: int, message: str) -> Any:
    return getattr(package, name)(message, code)


def exception_class(scope: Any, name: str, bases: list[type], builtin: str) -> type:
    standard = getattr(builtins, builtin)
    if not any(issubclass(base, standard) for base in bases):
        bases = [*bases, standard]
    module, qualified_name = names_in(scope, name)
    made = type(name, tuple(bases), {"__module__": module, "__qualname__": qualified_name})
    setattr(scope, name, made)
    return made


def message_of(thrown: object) -> str:
    """Find the text of an exception that has no std::exception to give it."""
    for word in ("what", "description", "message", "msg", "reason", "text"):
        for name in dir(thrown):
            if name.lower().replace("_", "").removeprefix("get") == word:
                try:
                    member = getattr(thrown, name)
                    return str(member() if callable(member) else member)
                except TypeError:  # it takes arguments
                    continue
    return f"C++ threw {type(thrown).__name__}"


def complete_exception(exception: Any, bound: Any) -> None:
    """A caught exception has the members of the C++ object that was thrown."""

    def forwarded(name: str, member: object) -> object:
        if type(member).__name__ == "method":

            def method(self: Any, *args: object, **kwargs: object) -> object:
                return getattr(self._cpp, name)(*args, **kwargs)

            vars(method)["__wrapped__"] = member
            return method
        return property(lambda self: getattr(self._cpp, name)) if type(member).__name__ == "property" else member

    for name, member in vars(bound).items():
        is_pointer_method = type(member) is type(forwarded)
        if not name.startswith("_") and not hasattr(BaseException, name) and not is_pointer_method:
            setattr(exception, name, forwarded(name, member))
    exception.__reduce__ = lambda self: (type(self), self.args)
