"""Asks the compiler what can be done with each class. Traits lie, so the real expressions are tried too."""

from msgspec.structs import replace

from bindwright.model import Record
from bindwright.plan.context import Context, Facts

_TRAITS = {
    "destructible": "__is_destructible({0})",
    "quiet_destructor": "__is_nothrow_destructible({0})",
    "copyable": "__is_constructible({0}, {0} const&)",
    "movable": "__is_constructible({0}, {0}&&)",
    "default_constructible": "__is_constructible({0})",
    "assignable": "__is_assignable({0}&, {0} const&)",
    "move_assignable": "__is_assignable({0}&, {0}&&)",
    "trivial": "__is_trivially_copyable({0})",
    "polymorphic": "__is_polymorphic({0})",
    "aggregate": "__is_aggregate({0})",
    "abstract": "__is_abstract({0})",
    "final": "__is_final({0})",
    "virtual_destructor": "__has_virtual_destructor({0})",
}

# Each is tried in a template of its own. An implicit member that fails outside one is blamed on no line.
_TRIALS = {
    "destructible": "delete object;",
    "copyable": "new T(*static_cast<T const*>(object));",
    "movable": "new T(bwrt::move(*object));",
    "assignable": "*object = *static_cast<T const*>(object);",
    "move_assignable": "*object = bwrt::move(*object);",
}
_TRIAL = "template <class T> void bw_{0}(T* object) {{ {1} }} template void bw_{0}({2}*);"


def find_facts(context: Context) -> None:
    names = [name for name in (*context.classes, *context.imported) if name in context.records]
    context.facts = dict.fromkeys(names, Facts())
    complete = [name for name in names if context.records[name].complete]
    mask = " | ".join(f"{trait} << {bit}" for bit, trait in enumerate(_TRAITS.values()))
    answers = context.compiler.integers([mask.format(context.spell(name)) for name in complete])
    for name, bits in zip(complete, answers, strict=True):
        claimed = Facts(**{fact: bool((bits or 0) >> bit & 1) for bit, fact in enumerate(_TRAITS)})
        context.facts[name] = _less_what_cannot_link(context, context.records[name], claimed)
    trials = [(name, fact) for name in complete for fact in _TRIALS if _needs_trial(context.facts[name], fact)]
    lines = [_TRIAL.format(at, _TRIALS[fact], context.spell(name)) for at, (name, fact) in enumerate(trials)]
    for index in context.compiler.errors(lines):
        name, fact = trials[index]
        context.facts[name] = replace(context.facts[name], **{fact: False})


def _needs_trial(facts: Facts, fact: str) -> bool:
    is_covered = fact == "move_assignable" and facts.copyable and facts.assignable
    return bool(getattr(facts, fact)) and not is_covered


def _less_what_cannot_link(context: Context, record: Record, facts: Facts) -> Facts:
    links = context.links
    own = [f for f in record.functions if f.role == "constructor" and len(f.parameters) == 1]
    symbols = {f.parameters[0].type.name: f.symbol for f in own}
    has_vtable = links(record.vtable_symbol)
    copy, move = symbols.get(f"const {record.type.name} &", ""), symbols.get(f"{record.type.name} &&")
    copyable = facts.copyable and not record.holds_unique and (links(copy) if copy else has_vtable)
    return replace(
        facts,
        destructible=facts.destructible and links(record.destructor_symbol),
        copyable=copyable,
        assignable=facts.assignable and not record.holds_unique,
        movable=facts.movable and (links(move) if move else has_vtable and links(copy if move is None else "")),
    )
