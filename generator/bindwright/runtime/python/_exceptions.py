"""The Python classes of a library's exceptions and statuses."""

from __future__ import annotations

import builtins

from ._support import names_in, package

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class StatusError(RuntimeError):
    """A C++ call reported a status that is not OK."""

    def __init__(self, message: str = "", code: int = 0) -> None:
        RuntimeError.__init__(self, message, code)
        self.message, self.code = message, self.named_code(code)

    def __str__(self) -> str:
        return f"{self.message} ({getattr(self.code, 'name', f'code {self.code}')})"

    def __reduce__(self) -> tuple[object, ...]:
        return getattr(package, type(self).__name__), (self.message, int(self.code)), vars(self)

    @staticmethod
    def named_code(code: int) -> int:
        """A preset replaces this to make `code` a member of its library's enum."""
        return code

    @staticmethod
    def code_for(error: BaseException) -> int:
        """A preset replaces this to choose the code that C++ is given for a Python exception."""
        return 1


# The latest exceptions that C++ was given as failed statuses, by their messages. It may never pass one on.
_reported: dict[str, BaseException] = {}
_MOST_REPORTED = 8


def as_failure(error: BaseException) -> tuple[int, bytes]:
    """Return the code and the message of the failed status that stands for an override's exception."""
    status_class = getattr(package, "StatusError", StatusError)
    if isinstance(error, StatusError):
        code, message = error.code or status_class.code_for(error), error.message
    else:
        code, message = status_class.code_for(error), f"{type(error).__name__}: {error}"
        _reported[message] = error
        for older in list(_reported)[:-_MOST_REPORTED]:
            del _reported[older]
    return code, message.replace("\0", " ").encode(errors="backslashreplace")


def status_error(name: str, code: int, message: str) -> BaseException:
    status_class = getattr(package, name)
    reported = next((text for text in reversed(_reported) if text in message), None)
    if reported is None:
        return status_class(message, code)  # type: ignore[no-any-return]
    cause = _reported.pop(reported)
    if not isinstance(cause, Exception):
        return cause
    # The caller may be waiting for either class, so it is of both where Python allows that.
    try:
        error = type(name, (status_class, type(cause)), {"__module__": status_class.__module__})(message, code)
    except TypeError:
        error = status_class(message, code)
    error.__cause__ = cause
    return error  # type: ignore[no-any-return]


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
        if type(member).__name__ != "property":
            return member
        return property(lambda self: getattr(self._cpp, name), lambda self, value: setattr(self._cpp, name, value))

    for name, member in vars(bound).items():
        is_pointer_method = type(member) is type(forwarded)
        if not name.startswith("_") and not hasattr(BaseException, name) and not is_pointer_method:
            setattr(exception, name, forwarded(name, member))
    exception.__reduce__ = _reduce
    exception.__copy__ = _copy


class _Snapshot:
    """Stands in for the C++ object of an exception that was pickled."""

    def __init__(self, thrown: object) -> None:
        self._fields: dict[str, object] = {}
        self._results: dict[str, object] = {}
        for name in dir(thrown):
            member = getattr(type(thrown), name, None)
            if type(member).__name__ == "property":
                _remember(self._fields, name, lambda name=name: getattr(thrown, name))
            elif not name.startswith("_") and _is_getter(member):
                _remember(self._results, name, getattr(thrown, name))

    def __getattr__(self, name: str) -> object:
        if name in vars(self).get("_fields", ()):
            return self._fields[name]
        if name in vars(self).get("_results", ()):
            return lambda: self._results[name]
        raise AttributeError(f"`{name}` needs the C++ exception, and could not be pickled with it")


def _is_getter(member: object) -> bool:
    import inspect

    if type(member).__name__ != "method":
        return False
    signature = inspect.signature(member)  # type: ignore[arg-type]
    return len(signature.parameters) == 1 and signature.return_annotation not in (None, "None")


def _remember(values: dict[str, object], name: str, read: Callable[..., object]) -> None:
    import contextlib
    import pickle

    # What cannot be read or pickled is left out.
    with contextlib.suppress(Exception):
        values[name] = pickle.loads(pickle.dumps(read()))


def _reduce(error: BaseException) -> tuple[object, ...]:
    state = dict(vars(error))
    if "_cpp" in state and not isinstance(state["_cpp"], _Snapshot):
        state["_cpp"] = _Snapshot(state["_cpp"])
    return type(error), error.args, state


def _copy(error: BaseException) -> BaseException:
    copied = type(error)(*error.args)
    vars(copied).update(vars(error))
    return copied
