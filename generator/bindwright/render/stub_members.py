"""The classes, functions and attributes of a stub."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from bindwright.plan.data.annotations import (
    ANY,
    COLLECTION,
    INT,
    NONE,
    OBJECT,
    STR,
    TYPE,
    VIEWS,
    Annotation,
    bound,
    builtin,
    dotted,
    helper,
    union,
)
from bindwright.plan.data.rows import CONSTRUCTORS, CallRow, DataRow, OperationRow, PythonParameter, Row
from bindwright.plan.data.tables import Table
from bindwright.plan.python_names import split_key
from bindwright.render.annotations import Conversions, StubNames, show_parameter
from bindwright.render.docs import readable
from bindwright.render.stub_member import Member
from bindwright.render.stub_templates import TemplateWriter
from bindwright.vocabulary import CallFlag, Operation, TableKind, TypeFlag, Verb

_MOST_OVERLOADS = 32  # beyond this, those that differ only in the class passed are one: mypy gives up on hundreds


class MemberWriter:
    def __init__(self, names: StubNames, conversions: Conversions, keys: Mapping[str, str], *, prose: bool) -> None:
        """`keys` has the key of each named type, by its C++ name."""
        self.templates = TemplateWriter(names.spell, keys)
        self._spell, self._conversions, self._prose = names.spell, conversions, prose

    def of_rows(self, rows: Iterable[Row], owner: Table | None) -> list[Member]:
        """`owner` is the class or enum that the rows belong to, if they are not a module's."""
        groups: dict[str, list[Row]] = {}
        for row in rows:
            is_callable_from_python = isinstance(row, CallRow) and isinstance(row.verb, Verb) and row.is_shown
            if is_callable_from_python or (isinstance(row, DataRow) and row.annotation):
                groups.setdefault(row.name, []).append(row)
        members = []
        for name, group in groups.items():
            first, last = group[0], group[-1]
            calls = [row for row in group if isinstance(row, CallRow)]
            if any(row.choice for row in calls):
                members += self._template(name, _reachable(calls))
            elif isinstance(last, CallRow) and last.is_function:
                members += self._functions(name, _reachable(calls), in_class=owner is not None)
            elif isinstance(first, DataRow):
                members.append(self._data(first, owner))
            else:
                members += self._variable(name, calls, in_class=owner is not None)
        return members

    def of_class(self, table: Table, members: list[Member]) -> Member:
        if TypeFlag.EXCEPTION in table.flags:
            members = [member for member in members if not member.name.startswith("__")]
            members.append(self._method("__copy__", "self", helper("Self")))
        elif TypeFlag.SCOPED in table.flags:
            members = [*members, self._method("__int__", "self", INT)]
        elif table.kind is TableKind.CLASS:
            members = [*self._missing_constructor(table), *members, *self._copying(table), *self._implied(table)]
        name, bases = split_key(table.key)[1], ", ".join(self._bases(table))
        head = f"class {name}({bases}):" if bases else f"class {name}:"
        return Member(
            name, head, self._deprecation(table.deprecated), doc=self._doc(table.doc), is_block=True, members=members
        )

    def skipped(self, name: str) -> Member:
        return Member(name, f"{name}: {self._spell(helper('NotBound'))}")

    def status_error(self, name: str, added: list[Member]) -> Member:
        return Member(name, f"class {name}({self._spell(helper('StatusError'))}):", is_block=True, members=added)

    def delete_function(self) -> Member:
        doc = "Free an object that Python owns, or whose ownership is open, now. It raises from then on."
        deletable = union(helper("Deletable"), helper("PointerMethods"))
        return self._method("delete", f"obj: {self._spell(deletable)}, /", NONE, doc)

    def _bases(self, table: Table) -> list[str]:
        if table.kind is TableKind.ENUM:
            return [self._spell(dotted("enum.Enum" if TypeFlag.SCOPED in table.flags else "enum.IntEnum"))]
        bases = list(table.stub_bases)
        inherits_the_rest = TypeFlag.EXCEPTION in table.flags or (table.kind is TableKind.CLASS and bool(bases))
        if inherits_the_rest:
            return list(map(self._spell, bases))
        if TypeFlag.POINTER_API in table.flags:
            is_sequence = table.kind is TableKind.SEQUENCE
            bases.append(helper("VectorMethods").of(*bases[0].arguments) if is_sequence else helper("PointerMethods"))
        elif table.kind is TableKind.CLASS:
            bases.append(helper("Deletable"))
        return [*map(self._spell, bases), f"metaclass={self._spell(helper('Meta'))}"]

    def _missing_constructor(self, table: Table) -> list[Member]:
        if any(row.verb in CONSTRUCTORS for row in table.call_rows):
            return []
        taken = self._spell(ANY if TypeFlag.POINTER_API in table.flags else dotted("typing.Never"))
        return [Member("__init__", f"def __init__(self, *args: {taken}, **kwargs: {taken}) -> None:", is_block=True)]

    def _copying(self, table: Table) -> list[Member]:
        if not any(isinstance(row, OperationRow) and row.operation is Operation.COPY for row in table.rows):
            return []
        return [
            self._method("__copy__", "self", helper("Self")),
            self._method("__deepcopy__", f"self, memo: {self._spell(OBJECT)}, /", helper("Self")),
        ]

    def _implied(self, table: Table) -> Iterator[Member]:
        if any(row.name == "__getattr__" for row in table.rows):
            name = f"self, name: {self._spell(STR)}"
            yield self._method("__getattr__", f"{name}, /", ANY, "A member of what `operator->` points to.")
            yield self._method("__setattr__", f"{name}, value: {self._spell(ANY)}, /", NONE)
        if any(isinstance(row, OperationRow) and row.operation is Operation.TO_ARRAY for row in table.rows):
            yield self._method("__buffer__", f"self, flags: {self._spell(INT)}, /", builtin("memoryview"))

    def _deprecation(self, message: str | None) -> list[str]:
        return [] if message is None else [f"{self._spell(helper('deprecated'))}({message or 'deprecated in C++'!r})"]

    def _template(self, name: str, rows: Sequence[CallRow]) -> list[Member]:
        def calls(chosen: Iterable[CallRow]) -> list[Member]:
            methods = [
                replace(row, verb=Verb.METHOD, flags=row.flags & ~CallFlag.STATIC, python_parameters=_with_self(row))
                for row in chosen
            ]
            return self._functions("__call__", methods, in_class=True)

        instances: dict[tuple[str, ...], list[CallRow]] = {}
        for row in rows:
            if row.choice:
                instances.setdefault(row.choice.arguments, []).append(row)
        plain = calls(row for row in rows if not row.needs_subscript)
        return self.templates.of_function(
            name, plain, {arguments: calls(found) for arguments, found in instances.items()}
        )

    def _method(self, name: str, parameters: str, returns: Annotation, doc: str = "") -> Member:
        return Member(name, f"def {name}({parameters}) -> {self._spell(returns)}:", [], self._doc(doc), is_block=True)

    def _doc(self, doc: str) -> str:
        if not doc or not self._prose:
            return ""
        return re.sub(r"[\0-\10\13-\37]", " ", readable(doc)).replace("\\", "\\\\").replace('"', '\\"')

    def _functions(self, name: str, rows: Sequence[CallRow], *, in_class: bool) -> list[Member]:
        found: dict[str, Member] = {}
        for row in rows:
            parameters = self._parameters(row, merges_tags=len(rows) > _MOST_OVERLOADS)
            member = found.setdefault(parameters, self._method(name, parameters, row.returns, row.doc))
            member.decorators = [self._spell(builtin("staticmethod"))] if in_class and row.verb is Verb.DEF else []
            member.decorators += self._deprecation(row.deprecated)
        if len(found) > 1:
            for member in found.values():
                member.decorators.insert(0, self._spell(dotted("typing.overload")))
        return list(found.values())

    def _parameters(self, row: CallRow, *, merges_tags: bool) -> str:
        def accepted(annotation: Annotation) -> str:
            if row.name in ("__eq__", "__ne__", "__contains__"):
                return self._spell(OBJECT)
            if merges_tags and annotation.is_a(TYPE):
                return self._spell(TYPE.of(ANY))
            is_overridable = row.verb is Verb.METHOD and CallFlag.VIRTUAL in row.flags
            adjust = self._conversions.for_override if is_overridable else self._conversions.widen
            return self._spell(adjust(annotation))

        shown = [show_parameter(parameter, accepted) for parameter in row.python_parameters]
        if row.verb in CONSTRUCTORS or CallFlag.STATIC in row.flags:
            shown.insert(0, "self")
        return ", ".join(shown)

    def _data(self, row: DataRow, owner: Table | None) -> Member:
        if row.verb is Verb.ALIAS:
            return Member(row.name, f"{row.name} = {self._spell(bound(row.key))}")
        if row.value and owner and owner.kind is TableKind.ENUM:
            return Member(row.name, f"{row.name} = {row.value.value}")
        assert row.annotation is not None
        # A subclass may define a special method that its base has turned off.
        return self._attribute(row.name, row.annotation, row.name.startswith("__"), in_class=owner is not None)

    def _attribute(self, name: str, annotation: Annotation, is_mutable: bool, *, in_class: bool) -> Member:
        if not is_mutable or in_class:
            annotation = dotted("typing.ClassVar" if is_mutable else "typing.Final").of(annotation)
        return Member(name, f"{name}: {self._spell(annotation)}")

    def _variable(self, name: str, rows: Sequence[CallRow], *, in_class: bool) -> list[Member]:
        getter, *setters = rows
        if getter.verb is not Verb.GET:
            is_mutable = getter.verb is Verb.VARIABLE or name.startswith("__")
            return [self._attribute(name, getter.returns, is_mutable, in_class=in_class)]
        reading = self._method(name, "self", getter.returns, getter.doc)
        reading.decorators = [self._spell(builtin("property"))]
        values = [setter.python_parameters[-1].annotation for setter in setters]
        # `obj.items += [1]` assigns the view back, even where nothing else can be assigned.
        if not values and not any(part.is_a(*VIEWS) for part in getter.returns.parts()):
            return [reading]
        accepted = self._spell(self._conversions.widen(union(*values) if values else COLLECTION.of(ANY)))
        return [
            reading,
            Member(name, f"def {name}(self, value: {accepted}) -> None:", [f"{name}.setter"], is_block=True),
        ]


def _with_self(row: CallRow) -> tuple[PythonParameter, ...]:
    return PythonParameter("self", ANY), *(one for one in row.python_parameters if one.name != "self")


def _reachable(overloads: Sequence[CallRow]) -> list[CallRow]:
    """The last kind of function to be given a name replaces the others. A subclass's constructors come last of all."""
    verb = Verb.INIT if any(row.verb is Verb.INIT for row in overloads) else overloads[-1].verb
    return [row for row in overloads if row.verb is verb]
