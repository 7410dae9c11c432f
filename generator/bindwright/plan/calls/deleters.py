"""The rows that free a call's result or outputs with a function that its contract names."""

from collections.abc import Iterator

from bindwright.model import Type
from bindwright.plan.calls.argument import Planned
from bindwright.plan.calls.call import Call
from bindwright.plan.calls.results import Result
from bindwright.plan.data.call_code import DeleterCode
from bindwright.plan.data.rows import SupplementRow, Thunk
from bindwright.preset.schema import Rule, ValueRule
from bindwright.vocabulary import Supplement, UseFlag


def deleter_rows(call: Call, rule: Rule, planned: Planned, result: Result, thunk: str) -> Iterator[SupplementRow]:
    owned: list[tuple[str, ValueRule | None, Type]] = []
    if result.has(UseFlag.OWNED):
        owned.append(("", rule.result, call.function.result))
    owned += [(site.name, site.rule, site.parameter.type.target) for site, a in planned if a.use.has(UseFlag.OWNED)]
    for number, (parameter, own, pointer) in enumerate(owned):
        if own and own.deleter:
            code = DeleterCode(own.deleter, pointer.target.unqualified())
            freeing = Thunk(f"{thunk}_deleter{number}", code)
            yield SupplementRow(supplement=Supplement.DELETER, parameter=parameter, thunk=freeing, essential=True)
