"""What does a body assert of its caller? A failed `assert` would end the process, so the binding asks first."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from bindwright.contracts.facts import Fact
from bindwright.contracts.indices import field_of_self
from bindwright.contracts.subject import Subject
from bindwright.contracts.summaries.asserts import inlined
from bindwright.contracts.summaries.effects import Does
from bindwright.cpp_text import PRIVATE_FIELD
from bindwright.evidence import Callee, Node, Op, Site
from bindwright.model import Kind
from bindwright.preset.schema import Check

_MOST_GETTERS = 8  # that one condition may go through, which stops at one that calls itself


class _Unspellable(Exception):
    """The binding could not evaluate it, or doing so may have side effects."""


def infer(subject: Subject) -> Iterator[Fact]:
    """Yield one fact for each check."""
    if not subject.proof:
        return
    for condition in subject.library.summaries.leading_asserts(subject.key):
        while condition.op is Op.CAST and condition.shape.type.kind is Kind.BOOL:  # which `assert` itself adds
            condition = replace(condition.parts[0], line=condition.line)
        try:
            require = _Speller(subject).code(condition)
        except (_Unspellable, RecursionError):
            continue
        as_written = PRIVATE_FIELD.sub(lambda field: field[1].rpartition("::")[2], require)
        message = f"it asserts {as_written}"
        is_index = _is_about_an_index(subject, condition)
        check = Check(require=require, raises="IndexError" if is_index else "ValueError", message=message)
        yield Fact("call", "before", check, "body", Site(subject.proof.site.path, condition.line))


def _is_about_an_index(subject: Subject, condition: Node) -> bool:
    used = (node.value for node in condition.walk() if node.op is Op.VARIABLE)
    is_offset = any(isinstance(at, int) and subject.effects_at(at, Does.OFFSET) for at in used)
    return is_offset or subject.function.name == "operator[]"


def _number(node: Node) -> str:
    type = node.shape.type
    if isinstance(node.value, float) and not math.isfinite(node.value):
        raise _Unspellable
    if type.kind is Kind.ENUM:
        return f"static_cast<{type.name}>({node.value})"
    if type.kind is not Kind.INT or type.size < 4:
        return str(node.value)
    return str(node.value) + ("" if type.signed else "U") + ("L" if type.size > 4 else "")


class _Speller:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._getters = 0

    def code(self, node: Node) -> str:
        op, parts, type = node.op, node.parts, node.shape.type
        if op is Op.NUMBER:
            return _number(node)
        if op is Op.NULL:
            return "nullptr"
        if op is Op.GLOBAL and type.kind is Kind.ARRAY:  # the message in `assert(x && "why")`
            return "true"
        if op is Op.VARIABLE and isinstance(node.value, int) and node.value < len(self._subject.types):
            return self._subject.names[node.value]
        if op is Op.CAST and type.is_number:
            return f"static_cast<{type.name}>({self.code(parts[0])})"
        if op is Op.UNARY:
            return f"({node.value}{self.code(parts[0])})"
        if op is Op.DEREFERENCE:
            return self._object(parts[0])
        if op is Op.BINARY and node.value != "[]":
            return f"({self.code(parts[0])} {node.value} {self.code(parts[1])})"
        if op is Op.IF and node.value in ("&&", "||"):
            right = parts[1] if node.value == "&&" else parts[2]
            return f"({self.code(parts[0])} {node.value} {self.code(right)})"
        if op is Op.MEMBER and node.field and self._is_self(parts[0]):
            return field_of_self(node.field)
        if op is Op.MEMBER and node.field and node.field.is_public:
            return f"{self._object(parts[0])}.{node.field.name}"
        if op is Op.CALL and node.callee:
            return self._call(node, node.callee)
        raise _Unspellable

    def _is_self(self, pointer: Node) -> bool:
        return pointer.op is Op.THIS and not self._subject.is_constructor

    def _object(self, pointer: Node) -> str:
        if self._is_self(pointer):
            return "self"
        if pointer.op is Op.ADDRESS:
            return self.code(pointer.parts[0])
        if pointer.op is Op.VARIABLE:
            is_reference = pointer.shape.type.kind is not Kind.POINTER
            return self.code(pointer) if is_reference else f"(*{self.code(pointer)})"
        if pointer.op is Op.CALL and pointer.callee and pointer.shape.type.kind is not Kind.POINTER:
            return self._call(pointer, pointer.callee)  # it returns a reference
        raise _Unspellable

    def _call(self, call: Node, callee: Callee) -> str:
        if self._only_looks(callee) and callee.is_public and callee.name.isidentifier():
            this, *arguments = call.parts
            if all(shape.type.is_number for shape in callee.parameters):
                return f"{self._object(this)}.{callee.name}({', '.join(map(self.code, arguments))})"
        if callee.is_standard and callee.name == "operator bool":
            return f"static_cast<bool>({self._object(call.parts[0])})"
        return self._returned_by(call, callee)

    def _only_looks(self, callee: Callee) -> bool:
        fields = self._subject.library.fields(callee.owner.type) if callee.owner else ()
        return callee.is_const and not any(field.is_mutable and field.type.is_number for field in fields)

    def _returned_by(self, call: Node, callee: Callee) -> str:
        """Spell the expression of a function that the binding may not call, if that is its whole body."""
        self._getters += 1
        is_virtual = bool(call.value)
        body = None if is_virtual or self._getters > _MOST_GETTERS else self._subject.library.evidence.body(callee.key)
        if body is None or [statement.op for statement in body.statements] != [Op.RETURN]:
            raise _Unspellable
        if not call.shape.type.is_number:
            raise _Unspellable
        (result,) = body.statements[0].parts
        code = self.code(inlined(result, call))
        is_converted = result.shape.type.name != call.shape.type.name
        return f"static_cast<{call.shape.type.name}>({code})" if is_converted else code
