"""Makes functions with fixed parameters of one that takes `...`, for the argument types that a rule lists."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from bindwright.cpp_text import split_arguments
from bindwright.errors import BindwrightError
from bindwright.model import Compiler, Function, Parameter, Type
from bindwright.plan.rules import RuleBook
from bindwright.plan.survey.instances import Instance


def fixed_forms(functions: Iterable[Function], rules: RuleBook, compiler: Compiler) -> Iterator[Instance]:
    for function in functions:
        listed = rules.of(function).instances if function.variadic and not function.template else None
        for name, text in listed.items() if isinstance(listed, dict) else (("", text) for text in listed or ()):
            types = compiler.types(split_arguments(text[1:-1]))
            if not all(types):
                where = rules.places(function)[-1]
                raise BindwrightError(f"`instances` names no C++ type: {text!r}", "Qualify it in full.", where)
            further = [type for type in types if type]
            # As for a template, parentheses hold all of the arguments' types. Any that begin otherwise are the rest.
            fixed = [parameter.type for parameter in function.parameters]
            if text.startswith("(") and further[: len(fixed)] == fixed:
                yield Instance(_with_further(function, further[len(fixed) :]), function, None, name)
            yield Instance(_with_further(function, further), function, None, name)


def _with_further(function: Function, types: Sequence[Type]) -> Function:
    further = (Parameter("", type, position=at) for at, type in enumerate(types, len(function.parameters)))
    # Its body shows nothing of what becomes of the further arguments, so it is planned as if it had none.
    return replace(function, parameters=(*function.parameters, *further), variadic=False, is_instance=True, handle=-1)
