"""What else does the library declare? A call's contract may depend on what other functions can do to its objects."""

from collections import defaultdict
from collections.abc import Sequence

from bindwright.contracts import conventions
from bindwright.contracts.classes import Classes, remembered
from bindwright.contracts.summaries import standard_table as table
from bindwright.contracts.summaries.effects import Does, Effect, argument
from bindwright.evidence import Evidence
from bindwright.model import Function, Kind, Type


class Library(Classes):
    def __init__(
        self,
        evidence: Evidence,
        functions: Sequence[Function],
        classes: Sequence[Type],
        holds_pointers: dict[str, bool],
    ) -> None:
        super().__init__(evidence, holds_pointers)
        self.in_scope: dict[str, list[Function]] = defaultdict(list)
        self._named: dict[str, Function] = {}
        self._taking: dict[str, list[Function]] = defaultdict(list)  # free functions, by their first parameter's class
        self._derived: dict[str, list[Type]] = defaultdict(list)
        for function in functions:
            self.in_scope[function.scope].append(function)
            if (function.role == "function" or function.static) and function.parameters:
                self._named[function.qualified] = function
                self._named.setdefault(function.name, function)
                self._taking[target_of(function.parameters[0].type).name].append(function)
        for type in classes:
            for base in self.lineage(type)[1:]:
                self._derived[base.name].append(type)

    def function_named(self, name: str, scope: str) -> Function | None:
        """Look a name up from a scope outwards, and failing that anywhere."""
        while scope and f"{scope}::{name}" not in self._named:
            scope = scope.rpartition("::")[0]
        return self._named.get(f"{scope}::{name}" if scope else name)

    def methods(self, type: Type) -> list[Function]:
        return [method for found in self.lineage(type) for method in self.in_scope.get(found.name, ())]

    def family(self, type: Type) -> list[Type]:
        """Return all the classes that an object of this one may also be."""
        members = (type, *self._derived.get(type.name, ()))
        return list({found.name: found for member in members for found in self.lineage(member)}.values())

    def operations(self, type: Type) -> list[Function]:
        """Return the methods that an object may have, and the functions that take it first."""
        names = [found.name for found in self.family(type)]
        return [found for name in names for found in (*self.in_scope.get(name, ()), *self._taking.get(name, ()))]

    @remembered(tuple[Function, ...]())
    def destroyers(self, type: Type) -> tuple[Function, ...]:
        """Return the functions that are there to free an object, unless it counts references."""
        taking = (found for found in self._taking.get(type.name, ()) if found.role == "function")
        unary = [found for found in taking if [one.type.kind for one in found.parameters] == [Kind.POINTER]]
        if type.kind is not Kind.RECORD or any(map(conventions.suggests_adding_reference, unary)):
            return ()
        named = [found for found in unary if conventions.suggests_destroying(found) and self._may_free(found)]
        return tuple(named or (found for found in unary if self._frees_what_only_it_can(found, type)))

    def _may_free(self, function: Function) -> bool:
        summary = self.summaries.of(self.evidence.key(function))
        fates = summary.on(0, Does.DELETE, Does.ADOPT, Does.ESCAPE, Does.CALL, Does.STORE) if summary else None
        return fates is None or any(not effect.place.path for effect in fates)

    def _frees_what_only_it_can(self, function: Function, type: Type) -> bool:
        """Say whether it frees an opaque object, or an object and its parts. Any other may just use one up."""
        summary = self.summaries.of(self.evidence.key(function)) if function.result.kind is Kind.VOID else None
        if summary is None or Effect(Does.DELETE, argument(0)) not in summary.certain:
            return False
        return self.evidence.layout(type) is None or len(summary.on(0, Does.DELETE)) > 1

    @remembered(frozenset[str]())
    def lent_types(self, type: Type) -> frozenset[str]:
        """Return the names of the types that Python may hold a pointer to, or iterate over, inside an object."""
        lent: set[str] = set()
        for field in (field for found in self.family(type) for field in self.fields(found) if field.is_public):
            if not _is_copied(field.type) and (self.owns_storage(field.type) or self.points_to(field.type)):
                lent.add(field.type.name)
        if any(base.is_standard and self.owns_storage(base) for base in self.lineage(type)):
            lent.add("*")
        for function in self.operations(type):
            if function.name in ("begin", "data"):
                lent |= self.points_to(function.result) | {function.result.name}
            elif not function.name.endswith("="):  # an assignment returns the object itself
                handed_back = (one.type.target for one in function.parameters if is_output(one.type))
                lent.update(*(self.points_to(one) for one in (function.result, *handed_back) if not _is_copied(one)))
        return frozenset(lent | self._adopted_types(type))

    def _adopted_types(self, type: Type) -> set[str]:
        """Python still has its wrapper of an object that it has handed over by pointer."""
        ownable = self.made_of(type) | (self.points_to(type) if self.has_destructor(type) else frozenset())
        parameters = (one.type for method in self.methods(type) for one in method.parameters)
        given = (one.target for one in parameters if one.kind is Kind.POINTER and one.target.kind is Kind.RECORD)
        return {one.name for one in given if not one.const and any(b.name in ownable for b in self.lineage(one))}


def target_of(type: Type) -> Type:
    """Return what a pointer or a reference leads to, and any other type as it is."""
    return type.target if type.kind is Kind.POINTER else type.referent


def is_indirect(type: Type) -> bool:
    return type.kind is Kind.POINTER or type.is_reference


def is_view(type: Type) -> bool:
    """Say whether Python's argument is the very thing that it points to, as a string is for a `string_view`."""
    return table.is_view(type.referent) and "iterator" not in type.referent.template


def is_output(type: Type) -> bool:
    """Say whether a parameter is a pointer or a view that the call hands back."""
    if type.kind not in (Kind.POINTER, Kind.REFERENCE) or type.target.const:
        return False
    return type.target.kind is Kind.POINTER or is_view(type.target)


def may_be_filled_with_pointers(type: Type) -> bool:
    """Say whether a parameter is a container of pointers that the call can add to."""
    if type.kind not in (Kind.POINTER, Kind.REFERENCE) or type.target.const or is_view(type.target):
        return False
    return type.target.template.startswith("std::") and any(part.kind is Kind.POINTER for part in type.target.parts)


def is_text(type: Type) -> bool:
    return type.template in ("std::basic_string", "std::basic_string_view")


def _is_copied(type: Type) -> bool:
    """Python gets its own copy of a number or of text."""
    if type.kind is Kind.POINTER:
        return type.target.kind is Kind.CHAR and type.target.const
    return type.referent.is_number or is_text(type.referent)
