"""Which parameters are indices, and what is their limit? One that is out of range would end the process."""

from collections.abc import Iterator

from bindwright.contracts import conventions
from bindwright.contracts.facts import Fact
from bindwright.contracts.subject import Subject
from bindwright.contracts.summaries.effects import Does, Effect, Place, Root
from bindwright.evidence import Field
from bindwright.model import Kind, Type
from bindwright.preset.schema import Check

_RESIZING = (Does.GROW, Does.SHRINK, Does.SHIFT, Does.CHANGE)


def infer(subject: Subject) -> Iterator[Fact]:
    """Yield one fact for each check."""
    for at, type in enumerate(subject.types):
        if type.kind is Kind.INT and (not subject.proof or _is_untested_offset(subject, at)):
            yield from _checks(subject, at)


def field_of_self(field: Field) -> str:
    return f"self.{field.name}" if field.is_public else f"bwrt_field({field.qualified})"


def _is_untested_offset(subject: Subject, at: int) -> bool:
    return bool(subject.effects_at(at, Does.OFFSET)) and not subject.effects_at(at, Does.COMPARE)


def _checks(subject: Subject, at: int) -> Iterator[Fact]:
    effects = subject.proof.effects if subject.proof else {}
    subscripts = [one for one in effects if one.does is Does.SUBSCRIPT and one.extent and one.extent.parameter == at]
    resized = [effect.place for effect in effects if effect.does in _RESIZING]
    steady = [one for one in subscripts if one.size or not any(place.contains(one.place) for place in resized)]
    limits = {limit: one for one in subject.certain(steady) if (limit := _limit(subject, one))}
    for limit, subscript in limits.items():
        yield subject.by_body("call", "before", _in_range(subject.names[at], limit), subscript)
    if not limits and steady == subscripts and _is_sequence_subscript(subject):
        yield Fact("call", "before", _in_range(subject.names[at], "self.size()"), "convention")


def _is_sequence_subscript(subject: Subject) -> bool:
    function = subject.function
    if not subject.owner or function.name != "operator[]" or len(function.parameters) != 1:
        return False
    methods = subject.library.methods(subject.owner)
    may_grow = not function.const and conventions.is_keyed(methods)
    return bool(conventions.length_method(methods, function)) and not may_grow


def _in_range(index: str, limit: str) -> Check:
    require = f"static_cast<unsigned long long>({index}) < static_cast<unsigned long long>({limit})"
    return Check(require=require, raises="IndexError", message="index out of range")


def _limit(subject: Subject, subscript: Effect) -> str | None:
    """Return C++ for the length of what is subscripted."""
    if subscript.size:
        return str(subscript.size)
    place = subscript.place
    if sequence := _spelled(subject, place):
        return f"{sequence}.size()"
    # The binding cannot reach the sequence, but something that holds it may have a method that gives its length.
    for depth in reversed(range(len(place.path))):
        outer = Place(place.root, place.number, place.path[:depth])
        last = outer.path[-1] if outer.path else None
        holder = last.type if isinstance(last, Field) else subject.class_of(place.of)
        spelled = _spelled(subject, outer)
        if spelled and holder and (method := _measuring(subject, holder, Place(Root.SELF, path=place.path[depth:]))):
            return f"{spelled}.{method}()"
    return None


def _measuring(subject: Subject, holder: Type, sequence: Place) -> str | None:
    """Return a method that does nothing but return the length of a sequence in its object."""
    library = subject.library
    for method in library.methods(holder):
        if method.is_public and method.const and not method.virtual and not method.parameters:
            summary = library.summaries.of(library.evidence.key(method))
            if summary and summary.result.length_of == sequence and method.name.isidentifier():
                return method.name
    return None


def _spelled(subject: Subject, place: Place) -> str | None:
    """Return C++ for a place, if the binding can reach it without going through a pointer."""
    fields = [step for step in place.path if isinstance(step, Field)]
    if len(fields) < len(place.path):
        return None
    if place.root is Root.SELF and not subject.is_constructor:
        start = field_of_self(fields.pop(0)) if fields else "self"
    elif place.root is Root.PARAMETER and subject.types[place.number].kind is not Kind.POINTER:
        start = subject.names[place.number]
    else:
        return None
    return ".".join([start, *(field.name for field in fields)]) if all(field.is_public for field in fields) else None
