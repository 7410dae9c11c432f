"""Finds what a contract means by "self", "module", "result", or a parameter's name or position."""

from bindwright.model import Function
from bindwright.plan.calls.argument import Planned, Site
from bindwright.plan.data.uses import MODULE, RESULT, Fact
from bindwright.vocabulary import TableKind


class Parties:
    """Each answer is a parameter's Python name, RESULT or MODULE."""

    def __init__(self, function: Function, planned: Planned) -> None:
        self.function = function
        self._others = [(site, argument) for site, argument in planned if not argument.is_self]
        self._sites = [site for site, _ in planned]
        self._has_self = len(self._others) < len(planned)

    @property
    def own_object(self) -> str:
        if self.function.role == "constructor":
            return RESULT
        return "self" if self._has_self else MODULE

    def first_object(self, but: str) -> str:
        """A C function that takes its object first is like a method."""
        for site, argument in self._others[:1]:
            if site.name != but and argument.is_passed and argument.value and argument.value.kind is TableKind.CLASS:
                return site.name
        return MODULE

    def usual_keeper(self, site: Site) -> str:
        is_kept_by_own_object = site.name != "self" and self.own_object != MODULE
        return self.own_object if is_kept_by_own_object else self.first_object(but=site.name)

    def named(self, party: int | str) -> str:
        words = {"self": self.own_object, "module": MODULE, "result": RESULT}
        if party in words:
            return words[str(party)]
        for site in self._sites:
            if party in (site.name, site.parameter.position):
                return site.name
        # C++ supplies that argument itself, so Python cannot see the end of it.
        return MODULE

    def fact(self, site: Site, key: str) -> Fact:
        if site.name == "self":
            return Fact(self.function.qualified, f"self.{key}")
        position = [other.name for other, _ in self._others].index(site.name)
        return Fact(self.function.qualified, f"params.{site.parameter.name or position}.{key}")
