"""Binds fields, variables and constants."""

from collections.abc import Iterator

from msgspec.structs import replace

from bindwright.cpp_text import mentions
from bindwright.model import LONG, Declaration, Kind, Parameter, Type, Variable
from bindwright.plan.calls.argument import Argument, Site
from bindwright.plan.calls.buffers import buffer
from bindwright.plan.calls.c_callbacks import by_entry_point, entry_rows
from bindwright.plan.calls.call import this_of
from bindwright.plan.calls.ownership import must_not_be_copied
from bindwright.plan.calls.results import NO_RESULT, Result, plan_result, text_result
from bindwright.plan.calls.rows import named_if_mentioned
from bindwright.plan.calls.written import text_in
from bindwright.plan.data import hints
from bindwright.plan.data.annotations import TEXT
from bindwright.plan.data.call_code import ArgumentCode, CallCode, Callee, Invocation, Passing, Returning
from bindwright.plan.data.outcomes import Unbindable
from bindwright.plan.data.rows import NO_CALL_FLAGS, CallRow, PythonParameter, Thunk, identifier
from bindwright.plan.data.uses import NO_FLAGS, Use, needs_of
from bindwright.plan.data.values import Value
from bindwright.plan.families.scalars import is_buffer_element
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.findings import Findings, Member
from bindwright.plan.rules import NO_VALUE_RULE
from bindwright.preset.schema import ValueRule
from bindwright.vocabulary import Builtin, CallFlag, TableKind, UseFlag, Verb, word


def bind_variable(inventory: Inventory, variable: Variable, scope: str) -> Findings:
    inventory.require_symbol(variable.symbol)
    type = variable.type.referent
    if variable.in_union and type.kind is Kind.RECORD and not inventory.can(type).trivial:
        raise Unbindable("nothing says whether this member of a union is the live one", hints.ADAPTER)
    if type.kind is Kind.ENUM and type.is_unnamed:
        type = LONG.with_const(type.const)
    elif type.template == "std::atomic" and type.target.is_number:
        type = type.target.with_const(type.const)
    access = _Access(inventory, variable, type, scope)
    yield Member(scope, access.getter(), variable.header)
    if setter := access.setter():
        yield Member(scope, setter, variable.header)


def protected_rows(inventory: Inventory, field: Variable, scope: str) -> Iterator[CallRow]:
    """They have a name that only the runtime knows, until it puts them in a Python subclass."""
    access = _Access(inventory, field, field.type, scope)
    for row in filter(None, (access.getter(), access.setter())):
        thunk = row.thunk
        if thunk and isinstance(thunk.code, CallCode):
            callee = replace(thunk.code.callee, field=field.qualified)
            thunk = replace(thunk, code=replace(thunk.code, callee=callee, private_fields=(field.qualified,)))
        yield replace(
            row, name=f"_protected_{row.name}", thunk=thunk, declarations=(), is_protected=True, is_shown=False
        )


def accessor(
    declaration: Declaration,
    scope: str,
    verb: Verb,
    name: str,
    code: CallCode,
    arguments: list[Argument],
    result: Result,
) -> CallRow:
    """Return the row that reads or writes a variable or a macro."""
    values = [argument for argument in arguments if not argument.is_self]
    return CallRow(
        verb=verb,
        name=name,
        parameters=tuple(argument.use for argument in arguments),
        result=result.use,
        thunk=Thunk(identifier(scope, f"{word(verb)} {name}", declaration.id), code),
        needs=needs_of([result.use, *(use for value in values for use in (value.use, *value.also_uses))]),
        declarations=() if verb is Verb.SET else (declaration.key,),
        python_parameters=tuple(PythonParameter(value.name, value.accepts) for value in values),
        returns=values[0].accepts if values else result.annotation,
        doc=declaration.doc,
        deprecated=declaration.deprecated,
    )


class _Access:
    def __init__(self, inventory: Inventory, variable: Variable, type: Type, scope: str) -> None:
        """`type` is what Python sees, which may not be the variable's own."""
        self._inventory, self._variable, self._type, self._scope = inventory, variable, type, scope
        contract = inventory.contracts.of(variable)
        self._rule = contract.rule
        self._has_ruled_length = any(fact.key == "length" and fact.evidence == "rule" for fact in contract.facts)
        self._own = self._rule.result or NO_VALUE_RULE
        self._is_bytes = bool(self._rule.bytes or self._own.bytes)
        self._is_text = type.kind is Kind.ARRAY and type.target.is_narrow_character and not self._is_bytes
        self._is_number = type.is_machine_number and type.kind is not Kind.CHAR
        self._name = inventory.cpp_name(variable)

    def getter(self) -> CallRow:
        variable, result = self._variable, self._result()
        if self._is_bytes:
            result = result.as_bytes()
        verb = Verb.GET if variable.field else Verb.CONSTANT if self._type.const else Verb.VARIABLE
        # What a mutable field lends is writable even through a const object.
        flags = NO_CALL_FLAGS if variable.mutable and result.borrows else CallFlag.FIELD
        row = self._row(verb, Callee(Invocation.READ, self._name), [], result, flags)
        return self._by_offset(row) if self._is_number or result.has(UseFlag.REF) else row

    def setter(self) -> CallRow | None:
        variable, type, own = self._variable, self._type, self._own
        if type.const or self._rule.read_only or self._has_ruled_length or variable.type.is_reference:
            return None
        if self._is_text:
            use = Use(Builtin.STRING_VIEW.key, name="value")
            text = Argument(use=use, code=ArgumentCode("value", Passing.SLOT), accepts=TEXT)
            callee = Callee(Invocation.WRITE_CHARACTERS, self._name, type)
            return self._row(Verb.SET, callee, [text], NO_RESULT, CallFlag.FIELD)
        if type.kind is Kind.ARRAY:
            return None
        if (
            type.kind is Kind.POINTER
            and is_buffer_element(type.target)
            and type.name != "const char *"
            and not own.cast
        ):
            return self._row(
                Verb.SET, Callee(Invocation.WRITE, self._name), [self._new_buffer()], NO_RESULT, CallFlag.FIELD
            )
        value = self._inventory.value(self._inventory.selection.casts[own.cast] if own.cast else type)
        if not value.assignable or must_not_be_copied(self._inventory, value):
            return None
        needs_cast = own.cast or (variable.type.kind is Kind.ENUM and variable.type.is_unnamed)
        callee = Callee(Invocation.CAST_AND_WRITE if needs_cast else Invocation.WRITE, self._name)
        row = self._row(Verb.SET, callee, [self._new_value(value)], NO_RESULT, CallFlag.FIELD)
        return self._by_offset(row) if self._is_number else row

    def _result(self) -> Result:
        type = self._type
        if self._is_text:
            return text_result(Returning.CHARACTERS, type=type)
        if self._own.length is not None:
            return plan_result(self._inventory, type.target.pointer() if type.kind is Kind.ARRAY else type, self._own)
        is_object = type.kind in (Kind.RECORD, Kind.ARRAY)
        return plan_result(self._inventory, type.reference() if is_object else type, self._own, raises=False)

    def _new_buffer(self) -> Argument:
        target = self._type.target
        rule = ValueRule(text=target.is_narrow_character or self._own.text)
        argument = buffer(self._inventory, Site("value", Parameter("value", self._type), rule), target, 0)
        return argument.plus(UseFlag.KEEP | UseFlag.MAY_COPY)

    def _new_value(self, value: Value) -> Argument:
        variable, type = self._variable, self._type
        parameter = Parameter("value", type, callback_names=variable.callback_names)
        site = Site("value", parameter, ValueRule(params=self._rule.params))
        if value.type.is_function_pointer:
            return by_entry_point(self._inventory, site, value.type)
        argument = site.passing(value, Passing.VALUE, _storing(value))
        is_narrowed = variable.type.kind is Kind.INT and 0 < variable.bit_width < 8 * variable.type.size
        return argument.with_code(bit_width=variable.bit_width) if is_narrowed else argument

    def _row(self, verb: Verb, callee: Callee, arguments: list[Argument], result: Result, flags: CallFlag) -> CallRow:
        text = text_in((), [self._own]) if verb is not Verb.SET else ""
        if self._variable.field:
            arguments = [named_if_mentioned(self._this(const=verb is not Verb.SET), text), *arguments]
        codes = tuple(argument.code for argument in arguments)
        code = CallCode(callee, codes, result.code, result_is_named_in_rule=mentions(text, "result"))
        name = self._inventory.names.of(self._variable)
        row = accessor(self._variable, self._scope, verb, name, code, arguments, result)
        assert row.thunk is not None
        return replace(row, flags=flags, supplements=tuple(entry_rows(arguments, row.thunk.name)))

    def _this(self, *, const: bool) -> Argument:
        """The thunk sees a mutable object either way. The runtime makes what a const one lends read-only."""
        assert self._name.owner is not None
        site = Site("self", this_of(self._name.owner, const), NO_VALUE_RULE)
        flags = UseFlag.REF | UseFlag.CONST if const else UseFlag.REF
        return site.passing(self._inventory.value(self._name.owner), Passing.REFERENCE, flags)

    def _by_offset(self, row: CallRow) -> CallRow:
        """The runtime reaches most fields by their offset, which saves compiling two thunks for each."""
        variable = self._variable
        is_plain = variable.type == self._type and not variable.type.volatile and self._own == NO_VALUE_RULE
        if variable.offset < 0 or variable.bit_width or self._name.is_macro or not is_plain:
            return row
        return replace(row, thunk=None, field=self._name, flags=row.flags | CallFlag.BY_OFFSET)


def _storing(value: Value) -> UseFlag:
    flags = NO_FLAGS
    if value.is_object:
        flags |= UseFlag.CONST if value.copyable else UseFlag.MOVED
    if value.points_to:
        flags |= UseFlag.KEEP
        if value.carrier.is_by_address and value.kind is not TableKind.SPAN:
            flags |= UseFlag.POINTEES
    return flags
