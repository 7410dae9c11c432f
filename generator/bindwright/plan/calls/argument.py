"""One parameter: where it stands, and the plan that is made for it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from bindwright.model import Parameter
from bindwright.plan.data import type_code
from bindwright.plan.data.annotations import NONE, Annotation
from bindwright.plan.data.call_code import ArgumentCode, Passing
from bindwright.plan.data.uses import NO_FLAGS, NOT_PASSED, Need, Use
from bindwright.plan.data.values import Rank, Value
from bindwright.preset.schema import ValueRule
from bindwright.vocabulary import Builtin, UseFlag


class Argument(Struct, frozen=True, kw_only=True):
    use: Use  # what the runtime is told
    code: ArgumentCode  # what the thunk does
    accepts: Annotation = NONE
    output: Annotation | None = None  # what it adds to the result, if anything
    shown_default: str | None = None
    value: Value | None = None
    rank: int = Rank.ORDINARY
    also_uses: tuple[Use | None, ...] = ()
    includes: tuple[str, ...] = ()

    entry: type_code.FunctionPointer | None = None  # if its callback is not planned as its type alone would be

    @property
    def name(self) -> str:
        return self.code.name

    @property
    def is_self(self) -> bool:
        return self.code.name == "self"

    @property
    def is_passed(self) -> bool:
        return not self.use.has(NOT_PASSED)

    def plus(self, flags: UseFlag) -> Argument:
        return replace(self, use=self.use.plus(flags)) if flags else self

    def with_use(self, **changes: Any) -> Argument:
        return replace(self, use=replace(self.use, **changes))

    def with_code(self, **changes: Any) -> Argument:
        return replace(self, code=replace(self.code, **changes))

    def taking_none(self) -> Argument:
        return replace(self, accepts=self.accepts | NONE)

    def refusing_none(self) -> Argument:
        if NONE not in self.accepts.choices:
            return self
        return replace(self, use=self.use.plus(UseFlag.NON_NULL), accepts=self.accepts.without(NONE))


class Site(Struct, frozen=True):
    """A parameter in its function."""

    name: str  # in Python
    parameter: Parameter
    rule: ValueRule
    in_constructor: bool = False
    count: str = ""  # the name of the parameter that holds its count
    has_end: bool = False  # another parameter is its end
    inferred: frozenset[str] = frozenset()  # the keys of `rule` that no person wrote
    open: frozenset[str] = frozenset()  # those of them for which there was no evidence

    @property
    def is_array(self) -> bool:
        return bool(self.count) or self.has_end

    def passing(
        self, value: Value, passing: Passing, flags: UseFlag = NO_FLAGS, need: Need = Need.IN, *, const: bool = False
    ) -> Argument:
        """`const` is for a REFERENCE or a POINTER."""
        return Argument(
            use=value.use(need, flags, self.name),
            code=ArgumentCode(self.name, passing, value.type.with_const(const), value.carrier),
            accepts=value.accepts,
            value=value,
            rank=value.rank,
        )

    def hidden(self, passing: Passing, **details: Any) -> Argument:
        use = Use(Builtin.VOID.key, UseFlag.HIDDEN, name=self.name)
        return Argument(use=use, code=ArgumentCode(self.name, passing, **details))


Planned = Sequence[tuple[Site, Argument]]
