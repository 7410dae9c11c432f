"""The rows that free a call's result or outputs with a function that its contract names."""

from collections.abc import Iterator

from bindwright.model import Type
from bindwright.plan.calls.argument import Planned
from bindwright.plan.calls.call import Call
from bindwright.plan.calls.results import Result
from bindwright.plan.data.call_code import DeleterCode
from bindwright.plan.data.rows import SupplementRow, Thunk
from bindwright.plan.data.uses import Use
from bindwright.preset.schema import Rule, ValueRule
from bindwright.vocabulary import Builtin, Supplement, UseFlag

_FREED = UseFlag.OWNED | UseFlag.DELETABLE


def deleter_rows(call: Call, rule: Rule, planned: Planned, result: Result, thunk: str) -> Iterator[SupplementRow]:
    freed: list[tuple[Use, ValueRule, frozenset[str], Type]] = []
    if result.use and result.has(_FREED):
        freed.append((result.use, rule.result or result.rule, result.inferred, call.function.result))
    freed += [(a.use, site.rule, site.inferred, site.parameter.type.target) for site, a in planned if a.use.has(_FREED)]
    for number, (use, own, inferred, pointer) in enumerate(freed):
        if function := _deleter(use, own):
            freeing = Thunk(f"{thunk}_deleter{number}", DeleterCode(function, pointer.target.unqualified()))
            # A mistake in a person's rule has to be reported. Any other deleter can be done without.
            is_written = use.has(UseFlag.OWNED) and inferred.isdisjoint(("owned", "deleter"))
            yield SupplementRow(supplement=Supplement.DELETER, parameter=use.name, thunk=freeing, essential=is_written)


def _deleter(use: Use, rule: ValueRule) -> str | None:
    """Return None if the type's own way of being destroyed will do."""
    if use.has(UseFlag.DELETABLE):
        return rule.deletable if isinstance(rule.deletable, str) else None
    is_text = use.key in (Builtin.C_STRING.key, Builtin.STRING_VIEW.key)
    return rule.deleter or ("delete[]" if is_text else None)
