"""Binds fields, variables and constants."""

import re

from bindwright.model import CHAR, LONG, Declaration, Kind, Type, Variable
from bindwright.plan.calls.results import Result, plan_result
from bindwright.plan.context import Context
from bindwright.plan.families import objects
from bindwright.plan.names import name_of
from bindwright.plan.rules import NO_VALUE_RULE
from bindwright.plan.tables import (
    Entry,
    Need,
    PythonParameter,
    PythonSignature,
    Table,
    Unbindable,
    identifier,
    words_after_bar,
)
from bindwright.plan.values import Travel, Value


def add_accessor(
    table: Table, declaration: Declaration, verb: str, name: str, spec: str, body: str, annotation: str
) -> Entry:
    entry = Entry(
        spec=f"{verb} {name}{spec}",
        thunk=identifier(table.key, f"{verb} {name}", declaration.id),
        body=body,
        declarations=(declaration.key,) * (verb != "set"),
        signature=PythonSignature((PythonParameter("value", annotation),) * (verb == "set"), annotation),
        doc=declaration.doc,
    )
    table.entries.append(entry)
    return entry


def bind_variable(context: Context, table: Table, variable: Variable) -> None:
    context.require_symbol(variable.symbol)
    type = variable.type.referent
    is_trivial = type.name in context.facts and context.facts[type.name].trivial
    if variable.in_union and type.kind is Kind.RECORD and not is_trivial:
        raise Unbindable("nothing says whether this member of a union is the live one", "an adapter function")
    if type.kind is Kind.ENUM and type.name.endswith(")"):
        type = LONG.with_const(type.const)
    elif type.template == "std::atomic" and type.target.is_number:
        type = type.target.with_const(type.const)
    access = _Access(context, table, variable, type)
    access.add_getter()
    if not (type.const or access.rule.read_only or access.own.length is not None or variable.type.is_reference):
        access.add_setter()


class _Access:
    def __init__(self, context: Context, table: Table, variable: Variable, type: Type) -> None:
        self._context, self._table, self._variable, self._type = context, table, variable, type
        self.rule = context.rules.of(variable)
        self.own = self.rule.result or NO_VALUE_RULE
        self._bytes = self.rule.bytes or self.own.bytes
        self._is_text = type.kind is Kind.ARRAY and type.target.name == CHAR.name and not self._bytes
        self._this = f"static_cast<{context.spell(variable.scope)}*>(bw[1].p)"
        self._place = f"{self._this}->{variable.name}" if variable.field else f"::{variable.qualified}"
        # The runtime reads most fields by their offset, which saves compiling two thunks for each.
        self._has_offset = (
            variable.offset >= 0 and not variable.bit_width and variable.type == type and self.own is NO_VALUE_RULE
        )
        self._is_number = type.kind in (Kind.BOOL, Kind.INT, Kind.FLOAT) and type.size <= 8

    def add_getter(self) -> None:
        variable, type, own = self._variable, self._type, self.own
        if self._is_text:
            read = f"bwrt::read_chars(bw[0], {self._place}, {type.size or '-1'});"
            result = Result(give=lambda _: read, key="strview", annotation="str")
        elif own.length is not None:
            result = plan_result(self._context, type.target.pointer() if type.kind is Kind.ARRAY else type, own)
        else:
            is_object = type.kind in (Kind.RECORD, Kind.ARRAY)
            result = plan_result(self._context, type.reference() if is_object else type, own, raises=False)
        if self._bytes:
            result.words, result.annotation = [*result.words, "bytes"], re.sub(r"\bstr\b", "bytes", result.annotation)
        verb = "get" if variable.field else "constant" if type.const else "variable"
        body = f"auto& self = *{self._this}; " * (own.length is not None and variable.field) + result.give(self._place)
        flags = ["field"] * (not variable.mutable or not result.borrows)
        spec = f"({'self: Self ref const' * variable.field}){result.spec}"
        self._add(
            verb, spec, flags, body, result.annotation, self._is_number or "ref" in result.words
        ).needs = result.needs

    def add_setter(self) -> None:
        variable, type, place = self._variable, self._type, self._place
        slot, this = f"bw[{1 + variable.field}]", "self: Self ref, " * variable.field
        if self._is_text:
            body = f"bwrt::write_chars({slot}, {place}, {type.size});"
            self._add("set", f"({this}value: strview)", ["field"], body, "str | bytes", False)
        if type.kind is Kind.ARRAY or type.name == "char *":
            return
        value = self._context.value(self._context.spelled[self.own.cast] if self.own.cast else type)
        if value.assignable:
            needs_cast = self.own.cast or variable.type.kind is Kind.ENUM
            taken = f"(decltype({place}))({value.take(slot)})" if needs_cast else value.take(slot)
            spec, body = (
                f"({this}value: {_setter_use(self._context, value, type)})",
                f"{_range_check(variable, slot)}{place} = {taken};",
            )
            self._add("set", spec, ["field"], body, value.accepts, self._is_number).needs = value.needs(Need.IN)

    def _add(self, verb: str, spec: str, flags: list[str], body: str, annotation: str, by_offset: bool) -> Entry:
        variable, by_offset = self._variable, by_offset and self._has_offset
        spec += words_after_bar(flags + ["at"] * by_offset)
        entry = add_accessor(
            self._table, variable, verb, name_of(self._context, variable), spec, "" if by_offset else body, annotation
        )
        entry.offset = f"__builtin_offsetof({self._context.spell(variable.scope)}, {variable.name})" * by_offset
        return entry


def _setter_use(context: Context, value: Value, type: Type) -> str:
    if type.kind is Kind.POINTER and type.target.kind is Kind.VOID:
        objects.void_handle(context)
        return f"void buffer keep{' const' * type.target.const}"
    words = [value.key, *value.words]
    if value.family == "class":
        words.append("const" if value.copyable else "moved")
    if value.points_to:
        words += ["keep"] + ["copied"] * (value.travel is Travel.ADDRESS and value.family != "span")
    return " ".join(words)


def _range_check(variable: Variable, slot: str) -> str:
    bits = variable.bit_width
    if not bits or variable.type.kind is not Kind.INT or bits >= 8 * variable.type.size:
        return ""
    fits = (
        f"{slot}.i >= -{2 ** (bits - 1)}LL && {slot}.i < {2 ** (bits - 1)}LL"
        if variable.type.signed
        else f"{slot}.u < {2**bits}ULL"
    )
    return f'if (!({fits})) bwrt::fail("OverflowError", "the value does not fit in {bits} bits"); '
