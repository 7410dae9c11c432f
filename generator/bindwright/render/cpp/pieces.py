"""Renders a table's thunks, as pieces that remember whose they are, so that an error can be traced to its row."""

from collections.abc import Iterator

from msgspec import Struct

from bindwright.plan.data.call_code import CallCode, DeleterCode
from bindwright.plan.data.callback_code import OverrideCode
from bindwright.plan.data.rows import Thunk
from bindwright.plan.data.tables import Table
from bindwright.plan.data.type_code import NextCode, OperationCode
from bindwright.render.cpp.calls import call_thunk, returning
from bindwright.render.cpp.layout import lay_out
from bindwright.render.cpp.macros import find_macro, macro
from bindwright.spelling import spell
from bindwright.vocabulary import CASTS, DELETERS, word


class Piece(Struct, frozen=True):
    text: str
    owner: str = ""  # the name of a thunk or an overrider
    is_trusted: bool = False  # libclang need not try it
    needs_overrider: bool = False  # it is part of one, or names one
    is_override: bool = False


class Definitions:
    """Renders each thunk once, however often the plan is pruned and laid out again."""

    def __init__(self) -> None:
        self._texts: dict[str, str] = {}

    def text(self, thunk: Thunk) -> str:
        if thunk.name not in self._texts:
            self._texts[thunk.name] = _render(thunk)
        return self._texts[thunk.name]

    def of(self, table: Table) -> Iterator[Piece]:
        if table.overrider:
            name = table.overrider.name
            yield Piece(lay_out(macro("overrider", "opening")(name, table.type)), name, needs_overrider=True)
            for method in filter(None, (row.thunk for row in table.overrider.overrides)):
                yield Piece(self.text(method), method.name, needs_overrider=True, is_override=True)
            yield Piece(lay_out(macro("overrider", "closing")(), 1), name, needs_overrider=True)
        done = set()
        for row in table.all_rows():
            thunk = row.thunk
            if thunk and thunk.name not in done and not isinstance(thunk.code, OverrideCode):
                done.add(thunk.name)
                yield Piece(self.text(thunk), thunk.name, thunk.is_trusted, row.needs_overrider)


def _render(thunk: Thunk) -> str:
    match thunk.code:
        case CallCode() as code:
            return lay_out(call_thunk(thunk.name, code))
        case OperationCode() as code:
            return lay_out(_operation(thunk.name, code))
        case OverrideCode() as code:
            return lay_out(macro("overrider", "method")(code), 1)
        case DeleterCode() as code:
            return lay_out(macro("call", "deleter")(thunk.name, code))
        case NextCode(iteration, result):
            return lay_out(macro("call", "next")(thunk.name, iteration, returning(result, "*bw_range.at")))


def _operation(name: str, code: OperationCode) -> str:
    subject, operation = code.subject, code.operation
    body = find_macro(f"types/{subject.template}", word(operation)) or macro("types/common", word(operation))
    form = "deleter" if operation in DELETERS else "cast" if operation in CASTS else "on_slots"
    return macro("operation", form)(name, body(subject, spell(subject.type)))
