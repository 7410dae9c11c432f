"""Stops template instances from multiplying without end.

A method of `Query<T>` that returns a `Query<Query<T>>` names a new instance, whose methods name more. With four such
methods, each round of the survey would find four times as many classes as the last.
"""

from collections import Counter

from msgspec import Struct

from bindwright.model import Type
from bindwright.plan.data import hints
from bindwright.plan.data.outcomes import Cause, Unbindable

MOST_DESCENDANTS = 64
MOST_STEPS = 16


class _Lineage(Struct, frozen=True):
    """How the survey came to a class."""

    steps: tuple[Type, ...]  # from the instance that ordinary code named, to the class itself

    @property
    def origin(self) -> Type:
        return self.steps[0]


class Growth:
    """Follows each instance back to the one that ordinary code named, and limits how many that one leads to."""

    def __init__(self) -> None:
        self._lineages: dict[str, _Lineage] = {}
        self._descendants: Counter[str] = Counter()  # by origin
        self._endless: dict[str, Type] = {}  # each template that was cut off, with the origin that showed it
        self._refused: dict[str, Unbindable] = {}

    def allows(self, type: Type, named_by: str) -> bool:
        """Say whether to bind a class that a member of the class `named_by` names."""
        parent = self._lineages.get(named_by)
        if type.name in self._lineages or "<" not in type.name:
            return True
        if parent is None:
            self._lineages[type.name] = _Lineage((type,))
            return True
        # The classes that an origin names itself are as few as its members.
        if len(parent.steps) > 1 and _may_recur(type, named_by, parent) and not self._has_room(type, parent):
            return False
        self._lineages[type.name] = _Lineage((*parent.steps, type))
        return True

    def inherit(self, base: Type, derived: str) -> None:
        """A base class is always bound, and what its members name counts as named by the derived class."""
        if derived in self._lineages:
            self._lineages.setdefault(base.name, self._lineages[derived])

    def why_refused(self, type: Type) -> Unbindable | None:
        return self._refused.get(type.name)

    def warnings(self) -> list[str]:
        return [
            f"the instances of {template} that {origin.name} leads to multiply, perhaps without end, so only the "
            f"nearest are bound. To bind another, add {hints.ALIAS}."
            for template, origin in self._endless.items()
        ]

    def _has_room(self, type: Type, parent: _Lineage) -> bool:
        template, origin = _template_of(type), parent.origin
        is_spent = self._descendants[origin.name] >= MOST_DESCENDANTS or len(parent.steps) > MOST_STEPS
        if is_spent or template in self._endless:
            self._endless.setdefault(template, origin)
            reason = f"the instances of `{template}` multiply, perhaps without end"
            self._refused[type.name] = Unbindable(reason, hints.ALIAS, Cause.TEMPLATE)
            return False
        self._descendants[origin.name] += 1
        return True


def _template_of(type: Type) -> str:
    """A class that is nested in an instance, such as `Box<int>::Lid`, gives `Box::Lid`."""
    owner = type.declared.owner if type.declared else None
    if type.declared and owner:
        return f"{_template_of(owner)}::{type.declared.path}"
    return type.template or type.name


def _may_recur(type: Type, named_by: str, parent: _Lineage) -> bool:
    """Only a template that comes round again, or an instance that nests deeper than the last, can go on for ever."""
    if type.name.startswith(f"{named_by}::"):
        return False  # a class has only so many nested classes
    nests_deeper = type.name.count("<") > parent.steps[-1].name.count("<")
    return nests_deeper or _template_of(type) in map(_template_of, parent.steps)
