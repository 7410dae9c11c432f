"""What the survey found, for the passes that plan the rows. They only read it."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping

from msgspec import Struct
from msgspec.structs import replace

from bindwright.contracts.stage import Contracts
from bindwright.model import Compiler, Declaration, Name, Record, Type, links
from bindwright.plan.data import hints
from bindwright.plan.data.outcomes import Cause, Unbindable
from bindwright.plan.data.values import ANYTHING, Value
from bindwright.plan.hierarchy import Hierarchy
from bindwright.plan.rules import RuleBook
from bindwright.plan.survey.abilities import NO_ABILITIES, Abilities
from bindwright.plan.survey.names import Names
from bindwright.plan.survey.selection import Selection


class Inventory(Struct, frozen=True, kw_only=True):
    compiler: Compiler  # for the questions that only come up on the way
    selection: Selection
    contracts: Contracts
    abilities: Mapping[str, Abilities]
    names: Names
    imported: Mapping[str, str]  # "module:Key" of each C++ type that another module binds
    symbols: Container[str]  # that the libraries export
    macros: Container[str]
    has_pointer_api: bool
    describe: Callable[[Inventory, Type], Value]  # the families, which in turn ask `value` about a type's parts
    _described: dict[str, Value | Unbindable] = {}

    @property
    def rules(self) -> RuleBook:
        return self.selection.rules

    @property
    def hierarchy(self) -> Hierarchy:
        return self.selection.hierarchy

    @property
    def classes(self) -> list[Record]:
        """All that become Python classes."""
        return [self.hierarchy.records[name] for name in self.selection.classes]

    def value(self, type: Type) -> Value:
        """Describe how values of a type cross, or raise `Unbindable`. The answer depends on the type alone."""
        type = type.unqualified()
        found = self._described.get(type.name)
        if found is None:
            self._described[type.name] = Unbindable(f"`{type.name}` contains itself")
            try:
                found = self.describe(self, type)
            except Unbindable as verdict:
                found = verdict
            self._described[type.name] = found
        if isinstance(found, Unbindable):
            raise found.with_traceback(None)
        return found

    def values(self) -> list[Value]:
        """Return all that `value` has described."""
        return [value for value in self._described.values() if isinstance(value, Value)]

    def can(self, type: Type) -> Abilities:
        return self.abilities.get(type.name, NO_ABILITIES)

    def key(self, record: Record) -> str:
        key = self.names.key(record.type.name)
        assert key is not None
        return key

    def cpp_name(self, declaration: Declaration) -> Name:
        name = self.hierarchy.name_of(declaration)
        if declaration.name in self.macros:
            name = replace(name, is_macro=True)
        instances = self.selection.instances.get(declaration.id) if declaration.kind.endswith("instance") else None
        return replace(name, arguments=instances[0].arguments) if instances else name

    def points_to(self, class_name: str) -> frozenset[str]:
        record = self.hierarchy.records.get(class_name)
        if record is None:
            return frozenset()
        ruled = self.rules.of(record).holds_pointers
        return record.points_to if ruled is None else frozenset({ANYTHING} if ruled else ())

    def links(self, *symbols: str) -> bool:
        return links(self.symbols, *symbols)

    def require_symbol(self, symbol: str, what: str = "it") -> None:
        if symbol and symbol not in self.symbols:
            raise Unbindable(f"no library exports {what}", hints.LINK, Cause.NOT_EXPORTED)
