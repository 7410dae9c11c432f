"""What may a question consult? The function, its summary, what is known so far, and the rest of the library."""

from bindwright.contracts.facts import Fact, Findings
from bindwright.contracts.library import Library, target_of
from bindwright.contracts.summaries.effects import Does, Effect, Place, Step, Summary
from bindwright.evidence import Of
from bindwright.model import Function, Kind, Type


class Subject:
    def __init__(self, function: Function, library: Library, found: Findings, *, reads_body: bool) -> None:
        self.function, self.library, self.found = function, library, found
        evidence = library.evidence
        has_self = function.role != "function" and not function.static
        self.owner = evidence.class_named(function.scope) if has_self else None  # the class of `self`
        self.key = evidence.key(function)
        # What may happen.
        self.summary: Summary | None = library.summaries.of(self.key) if self.key and reads_body else None
        # The same, if no override can do otherwise, so that it also shows what cannot.
        self.proof = None if evidence.can_be_overridden(function) else self.summary
        self.types = [parameter.type for parameter in function.parameters]
        # The position and the target of each pointer parameter.
        self.pointers = [(at, type.target) for at, type in enumerate(self.types) if type.kind is Kind.POINTER]

    @property
    def names(self) -> list[str]:
        return [parameter.name or f"arg{at}" for at, parameter in enumerate(self.function.parameters)]

    @property
    def is_constructor(self) -> bool:
        return self.function.role == "constructor"

    def class_of(self, of: Of | None) -> Type | None:
        if not isinstance(of, int):
            return self.owner if of == "self" else None
        type = target_of(self.types[of])
        return type if type.kind is Kind.RECORD else None

    def effects_on(self, of: Of, *kinds: Does) -> list[Effect]:
        """Return what may happen to an argument, or to anything that is reached from it."""
        return self.summary.on(of, *kinds) if self.summary else []

    def effects_at(self, of: Of, *kinds: Does) -> list[Effect]:
        """Return what may happen to the very object that an argument points to."""
        return [effect for effect in self.effects_on(of, *kinds) if not effect.place.path]

    def certain(self, effects: list[Effect]) -> list[Effect]:
        """Return those that happen on every path, in every override."""
        return [effect for effect in effects if effect in self.proof.certain] if self.proof else []

    def is_followed(self, of: Of) -> bool:
        """Say whether we saw all that happens to an argument."""
        return self.proof is not None and not self.proof.on(of, Does.ESCAPE, Does.CALL)

    def is_returned(self, of: Of) -> bool:
        """Say whether the result may point at an argument, or into it."""
        places = self.summary.result.places | self.summary.result_holds if self.summary else ()
        return any(place.of == of for place in places)

    def is_owned_part(self, place: Place) -> bool:
        """Say whether a place goes when the argument that it is reached from does."""
        holder = self.class_of(place.of)
        if place.is_inside or holder is None:
            return place.is_inside
        if place.field and "_ptr<" in place.field.type.name:
            return True
        return self.library.frees(holder, place.path[: place.path.index(Step.POINTEE)])

    def by_body(self, of: Of, key: str, value: object, effect: Effect | None = None) -> Fact:
        assert self.summary
        site = self.summary.site_of(effect) if effect else self.summary.result_site
        return Fact(of, key, value, "body", site)
