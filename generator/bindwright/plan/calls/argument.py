"""One parameter: where it stands, and the plan that is made for it."""

from collections.abc import Sequence

from msgspec import Struct

from bindwright.model import Parameter
from bindwright.plan.tables import Need
from bindwright.plan.values import Value
from bindwright.preset.schema import ValueRule


class Argument(Struct, kw_only=True):
    name: str
    key: str = "void"
    words: list[str] = []
    expression: str
    annotation: str = ""
    output: str = ""  # the annotation of what it returns, if it does
    before: list[str] = []
    requires: list[str] = []  # statements before the call that may raise
    after: list[str] = []
    checks: list[str] = []  # statements after the call that may raise
    needs: dict[str, Need] = {}
    includes: tuple[str, ...] = ()
    value: Value | None = None
    rank: int = 50

    @property
    def is_passed(self) -> bool:
        return "out" not in self.words and "hidden" not in self.words

    def refuse_none(self) -> None:
        self.words += ["nonnull"] * ("None" in self.annotation)
        self.annotation = self.annotation.removesuffix(" | None")

    @property
    def spec(self) -> str:
        return " ".join([f"{self.name}: {self.key}", *dict.fromkeys(self.words)])


class Site(Struct, frozen=True, kw_only=True):
    """A parameter in its function."""

    index: int
    name: str
    parameter: Parameter
    rule: ValueRule
    in_constructor: bool
    count: int | None  # the position of the parameter that holds its count
    has_end: bool  # the next parameter is its end

    @property
    def slot(self) -> str:
        return f"bw[{self.index + 1}]"

    @property
    def variable(self) -> str:
        return f"a{self.index}"

    @property
    def is_array(self) -> bool:
        return self.count is not None or self.has_end

    @property
    def link(self) -> list[str]:
        return [] if self.count is None else [f"link={self.count + 1}"]

    def passing(self, value: Value, expression: str, words: Sequence[str] = (), need: Need = Need.IN) -> Argument:
        return Argument(
            name=self.name,
            key=value.key,
            words=[*value.words, *words],
            expression=expression,
            annotation=value.accepts,
            needs=value.needs(need),
            value=value,
            rank=value.rank,
        )

    def hidden(self, expression: str) -> Argument:
        return Argument(name=self.name, words=["hidden"], expression=expression)
