"""Which pointers are text, though their types do not say so? And which text is the format of a `printf`?"""

from collections.abc import Iterator

from bindwright.contracts import conventions
from bindwright.contracts.facts import Fact
from bindwright.contracts.subject import Subject
from bindwright.contracts.summaries.effects import Does
from bindwright.model import Kind


def of_parameters(subject: Subject) -> Iterator[Fact]:
    function = subject.function
    for at, target in subject.pointers:
        parameter = function.parameters[at]
        is_to_text = target.target.is_number if target.kind is Kind.POINTER else target.const
        if is_to_text and conventions.is_named_as_text(parameter.written):
            yield Fact(at, "text", True, "convention")
        elif target.name == "char" and not target.const:
            yield from _if_only_read(subject, at)
    if function.variadic and subject.types and subject.types[-1].name == "const char *":
        if function.format:
            yield Fact(len(subject.types) - 1, "format", function.format == "printf", "attribute")
        elif conventions.is_like_printf(function):
            yield Fact(len(subject.types) - 1, "format", True, "convention")


def _if_only_read(subject: Subject, at: int) -> Iterator[Fact]:
    """Older headers spell a string `char*`."""
    if subject.effects_at(at, Does.WRITE) or subject.found.value(at, "direction") in ("out", "inout"):
        return
    if subject.is_followed(at):
        yield subject.by_body(at, "text", True)
    elif not subject.found.says(at, "count", "length", "end") and conventions.may_be_read_text(subject.function, at):
        yield Fact(at, "text", True, "convention")


def of_result(subject: Subject) -> Iterator[Fact]:
    function = subject.function
    if (
        function.written_result
        and function.result.target.is_number
        and not subject.found.says("result", "length")
        and conventions.gives_text(function)
    ):
        yield Fact("result", "text", True, "convention")
