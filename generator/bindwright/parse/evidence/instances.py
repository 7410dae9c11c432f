"""How do we see the body of a template's instance? Clang makes one only for a function that is really called.

So we parse a probe that calls each, and take the definitions from there.
"""

from collections.abc import Sequence

from clang import cindex
from clang.cindex import CursorKind

from bindwright.model import Function, Type
from bindwright.parse import libclang
from bindwright.parse.evidence.callees import Callees
from bindwright.parse.frontend import Frontend
from bindwright.parse.libclang import lib

_CALL = CursorKind.CALL_EXPR.value
_PROBE = "bw_call_"


def instantiate(
    frontend: Frontend, functions: Sequence[Function], destroyed: Sequence[Type], callees: Callees
) -> cindex.TranslationUnit:
    """Tell `callees` of the instances' definitions. Those live only as long as the unit that is returned."""
    calls = [*map(_call_of, functions), *(f"(bwrt::Same<{type.name}>& self) {{ {_DESTROY} }}" for type in destroyed)]
    unit = frontend.probe([f"void {_PROBE}{index}{call}" for index, call in enumerate(calls)])
    for probe in libclang.children(unit.cursor):
        if libclang.name(probe).startswith(_PROBE):
            call = next((node for node in libclang.descendants(probe) if node._kind_id == _CALL), None)
            if call is not None and not libclang.is_null(called := lib.clang_getCursorReferenced(call)):
                callees.note(called)
    return unit


_DESTROY = "using T = __remove_reference_t(decltype(self)); self.T::~T();"


def _call_of(function: Function) -> str:
    """Return the parameters and body of a function that calls this one."""
    types = [f"bwrt::Same<{parameter.type.spelling}>" for parameter in function.parameters]
    parameters = [f"{type}& a{at}" for at, type in enumerate(types)]
    arguments = ", ".join(f"static_cast<{type}&&>(a{at})" for at, type in enumerate(types))
    if function.role == "constructor":
        callee = f"::new bwrt::Same<{function.scope}>"
    elif function.role == "function" or function.static:
        callee = f"::{function.qualified}{function.template_arguments}"
    else:
        parameters.append(f"bwrt::Same<{function.scope}>{' const' * function.const}& self")
        callee = f"self.{function.name}{function.template_arguments}"
    return f"({', '.join(parameters)}) {{ {callee}({arguments}); }}"
