"""What must hold before a call? An index out of range, or a failed `assert`, would end the process."""

from collections.abc import Iterator

from bindwright.contracts import conventions
from bindwright.contracts.facts import Fact
from bindwright.contracts.subject import Subject
from bindwright.contracts.summaries.effects import Does, Place, Root
from bindwright.evidence import Field, Node, Op, Site
from bindwright.model import Kind
from bindwright.preset.schema import Check


class _Unspellable(Exception):
    """The binding could not evaluate it, or doing so may have side effects."""


def infer(subject: Subject) -> Iterator[Fact]:
    """Yield one fact for each check."""
    yield from _asserts(subject)
    for at, parameter in enumerate(subject.function.parameters):
        if parameter.type.kind is Kind.INT:
            yield from _index(subject, at)


def _in_range(index: str, limit: str) -> Check:
    require = f"static_cast<unsigned long long>({index}) < static_cast<unsigned long long>({limit})"
    return Check(require=require, raises="IndexError", message="index out of range")


def _field(field: Field) -> str:
    return f"self.{field.name}" if field.is_public else f"bwrt_field({field.qualified})"


def _spelled(subject: Subject, place: Place) -> str | None:
    fields = [step for step in place.path if isinstance(step, Field)]
    is_self = place.root is Root.SELF and bool(fields) and subject.function.role != "constructor"
    if len(fields) < len(place.path) or not all(field.is_public for field in fields[is_self:]):
        return None
    is_reference = (
        place.root is Root.PARAMETER and subject.function.parameters[place.number].type.kind is not Kind.POINTER
    )
    start = _field(fields[0]) if is_self else subject.names[place.number] if is_reference else None
    return start and ".".join([start, *(field.name for field in fields[is_self:])])


def _index(subject: Subject, at: int) -> Iterator[Fact]:
    proof, name, function = subject.proof, subject.names[at], subject.function
    if proof and (proof.at(at, Does.COMPARE) or not proof.at(at, Does.OFFSET)):
        return
    resized = {e.place for e in proof.effects if e.does in (Does.GROW, Does.SHRINK, Does.SHIFT)} if proof else set()
    is_checked = False
    for effect in proof.effects if proof else ():
        if proof and effect.does is Does.SUBSCRIPT and effect.extent and effect.extent.parameter == at:
            sequence = _spelled(subject, effect.place)
            is_checked |= effect.place in resized
            if effect in proof.certain and effect.place not in resized and (effect.size or sequence):
                is_checked = True
                yield subject.by_body(
                    "call", "before", _in_range(name, str(effect.size or f"{sequence}.size()")), effect
                )
    if not is_checked and subject.owner and function.name == "operator[]" and len(function.parameters) == 1:
        methods = subject.library.methods(subject.owner)
        if conventions.length_method(methods, function) and (function.const or not conventions.is_keyed(methods)):
            yield Fact("call", "before", _in_range(name, "self.size()"), "convention")


def _asserts(subject: Subject) -> Iterator[Fact]:
    proof, library = subject.proof, subject.library
    for statement in library.summaries.leading_asserts(library.evidence.key(subject.function)) if proof else ():
        try:
            require = _code(subject, statement.parts[0])
        except _Unspellable:
            continue
        assert proof
        used = {node.value for node in statement.walk() if node.op is Op.VARIABLE}
        is_index = subject.function.name == "operator[]" or any(
            e.does is Does.OFFSET and e.place.of in used for e in proof.effects
        )
        check = Check(
            require=require, raises="IndexError" if is_index else "ValueError", message=f"it asserts {require}"
        )
        yield Fact("call", "before", check, "body", Site(proof.site.path, statement.line))


def _code(subject: Subject, node: Node) -> str:
    op, parts, parameters = node.op, node.parts, subject.function.parameters
    if op is Op.NUMBER:
        return (
            f"static_cast<{node.shape.type.name}>({node.value})"
            if node.shape.type.kind is Kind.ENUM
            else str(node.value)
        )
    if op is Op.NULL:
        return "nullptr"
    if op is Op.GLOBAL and node.shape.type.kind is Kind.ARRAY:  # the message in `assert(x && "why")`
        return "true"
    if op is Op.VARIABLE and isinstance(node.value, int) and node.value < len(parameters):
        return subject.names[node.value]
    if op is Op.CAST and node.shape.type.is_number:
        inner = _code(subject, parts[0])
        return inner if node.shape.type.kind is Kind.BOOL else f"static_cast<{node.shape.type.name}>({inner})"
    if op is Op.UNARY:
        return f"({node.value}{_code(subject, parts[0])})"
    if op is Op.BINARY or (op is Op.IF and node.value in ("&&", "||")):
        return f"({_code(subject, parts[0])} {node.value} {_code(subject, parts[2 if node.value == '||' else 1])})"
    if op is Op.MEMBER and node.field and parts[0].op is Op.THIS and subject.function.role != "constructor":
        return _field(node.field)
    if op is Op.MEMBER and node.field and node.field.is_public:
        return f"{_object(subject, parts[0])}.{node.field.name}"
    callee = node.callee
    if callee and callee.is_const and callee.is_public and len(parts) == 1 and callee.name.isidentifier():
        return f"{_object(subject, parts[0])}.{callee.name}()"
    raise _Unspellable


def _object(subject: Subject, pointer: Node) -> str:
    if pointer.op is Op.THIS and subject.function.role != "constructor":
        return "self"
    if pointer.op is Op.ADDRESS:
        return _code(subject, pointer.parts[0])
    if pointer.op is Op.VARIABLE and pointer.shape.type.kind is not Kind.POINTER:  # a reference, so never null
        return _code(subject, pointer)
    raise _Unspellable
