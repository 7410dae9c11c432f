"""Is an argument stored by code that cannot be seen? The keeper's fields may tell. If not, guess what harms least."""

from collections.abc import Iterator

from bindwright.contracts import conventions
from bindwright.contracts.facts import Fact
from bindwright.contracts.library import Library, is_indirect, is_view
from bindwright.contracts.subject import Subject
from bindwright.model import Kind, Type


def of_self(subject: Subject, owner: Type) -> Iterator[Fact]:
    """An object that unseen code fills in may come back pointing at the object that filled it."""
    library = subject.library

    def may_be_filled(at: int, type: Type) -> bool:
        if type.kind not in (Kind.POINTER, Kind.REFERENCE) or type.target.const or not subject.class_of(at):
            return False
        can_point_back = any(base.name in library.points_to(type.target) for base in library.lineage(owner))
        return can_point_back and subject.found.value(at, "keep") is not True

    if filled := [at for at, type in enumerate(subject.types) if may_be_filled(at, type)]:
        yield Fact("self", "keep", True, "fields")
        yield Fact("self", "kept_by", filled, "fields")


def of_parameter(subject: Subject, at: int) -> Iterator[Fact]:
    function, type = subject.function, subject.types[at]
    if type.kind is Kind.POINTER and type.target.kind is Kind.FUNCTION:
        yield Fact(at, "keep", True, "unknown")
    elif function.name == "operator=" and subject.owner and type.referent.name == subject.owner.name:
        yield Fact(at, "keep", "pointees" if subject.library.points_to(subject.owner) else False, "fields")
    elif at == 0 and conventions.undoes_one_of(function, subject.library.in_scope[function.scope]):
        yield Fact(at, "unkeeps", True, "convention")
        yield Fact(at, "keep", False, "convention")
    else:
        yield from _Argument(subject, at).facts()


def may_point_at(library: Library, pointees: frozenset[str], type: Type) -> bool:
    """Say whether something that holds these pointers could point at an argument, or at its elements."""
    while is_indirect(type):
        type = type.target
    if "*" in pointees or type.kind is Kind.VOID:
        return bool(pointees)
    return any(found.name in pointees for found in (*type.parts[:2], *library.lineage(type)))


def _keeper(subject: Subject, at: int) -> Type | None:
    """Return the class of the object that would store an argument."""
    if subject.owner:
        return subject.owner.with_const(subject.function.const)
    return subject.class_of(0) if at > 0 and is_indirect(subject.types[0]) else None


class _Argument:
    def __init__(self, subject: Subject, at: int) -> None:
        self._subject, self._library, self._at, self._type = subject, subject.library, at, subject.types[at]
        self._class, self._keeper = subject.class_of(at), _keeper(subject, at)
        self._pointees = self._library.points_to(self._keeper) if self._keeper else frozenset()  # the keeper's

    def facts(self) -> Iterator[Fact]:
        at, keeper, library = self._at, self._keeper, self._library
        guess = self._guess_for_constructor() if self._subject.is_constructor else self._guess()
        if keeper is None or keeper.const or (guess and self._subject.is_constructor):
            yield Fact(at, "keep", guess, "unknown")
        elif library.is_open_ended(keeper) or not library.is_searchable(keeper):
            is_worth_searching = self._has_a_place and "*" not in self._pointees
            yield Fact(at, "keep", guess or ("if_stored" if is_worth_searching else False), "unknown")
        elif not self._has_a_place and not self._has_a_place_for_a_part:
            yield Fact(at, "keep", False, "fields")
        elif guess == "pointees":
            yield Fact(at, "keep", guess, "fields")
        else:
            yield Fact(at, "keep", "if_stored", "fields")
            yield Fact(at, "kept_in_fields", True, "fields")

    @property
    def _has_a_place(self) -> bool:
        """Whether a field of the keeper could point at it, or at something that it points to."""
        if may_point_at(self._library, self._pointees, self._type):
            return True
        carried = self._library.points_to(self._type.referent)
        return bool(self._pointees) and ("*" in carried or not carried.isdisjoint(self._pointees))

    @property
    def _has_a_place_for_a_part(self) -> bool:
        return self._class is not None and not self._library.made_of(self._class).isdisjoint(self._pointees)

    @property
    def _is_object(self) -> bool:
        """Whether C++ is given the address of an object of the library's own."""
        return self._class is not None and is_indirect(self._type) and not self._class.is_standard

    @property
    def _carries_pointers(self) -> bool:
        return self._class is not None and not is_view(self._type) and bool(self._library.points_to(self._class))

    def _guess_for_constructor(self) -> bool | str:
        type = self._type
        if not self._pointees or type.referent.is_number:
            return type.referent.name in self._pointees - {"char"}
        is_copied = type.is_reference and self._keeper is not None and self._library.is_a(self._keeper, type.target)
        if is_copied or (self._carries_pointers and not is_indirect(type)):
            return "pointees"
        is_address = self._is_object or is_view(type) or type.kind is Kind.POINTER
        return is_address or self._carries_pointers or may_point_at(self._library, self._pointees, type)

    def _guess(self) -> bool | str:
        function, type, keeper = self._subject.function, self._type, self._keeper
        is_writable = is_indirect(type) and not type.target.const
        is_mutable = is_writable and not conventions.looks_like_output(function.parameters[self._at])
        if keeper is None:  # only a global could hold it
            is_setter = function.result.kind is Kind.VOID and self._is_named_for_storing
            return is_mutable and type.kind is Kind.POINTER and self._is_object and is_setter
        if keeper.const or not (self._subject.owner or self._seems_to_store_in_its_first_argument):
            return False
        if is_mutable and type.kind is Kind.POINTER:
            return self._is_object or (bool(self._pointees) and self._is_named_for_storing)
        if is_mutable and type.kind is Kind.REFERENCE and self._is_object:
            return self._library.is_open_ended(keeper) or may_point_at(self._library, self._pointees, type)
        is_handed_over = not is_indirect(type) or (is_writable and type.kind is not Kind.REFERENCE)
        return "pointees" if is_handed_over and self._pointees and self._carries_pointers else False

    @property
    def _is_named_for_storing(self) -> bool:
        return conventions.suggests_storing(self._subject.function.name)

    @property
    def _seems_to_store_in_its_first_argument(self) -> bool:
        has_such_a_field = self._is_object and may_point_at(self._library, self._pointees - {"*"}, self._type)
        return has_such_a_field or (bool(self._pointees) and self._is_named_for_storing)
