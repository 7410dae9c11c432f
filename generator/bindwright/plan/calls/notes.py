"""An error that comes from an inferred fact says so, and gives the rule that overrides it."""

from msgspec.structs import replace

from bindwright.contracts.facts import Contract, Fact
from bindwright.contracts.showing import setting
from bindwright.preset.schema import Check

_SOURCES = {
    "attribute": "an attribute",
    "body": "the function's body",
    "comment": "the function's comment",
    "fields": "the class's fields",
}


def note(fact: Fact, override: str) -> str:
    source = _SOURCES.get(fact.evidence, "names and types")
    return f"bindwright inferred this from {source}; `{override}` in a rule overrides it"


def split_checks(contract: Contract) -> tuple[list[Check | str], list[Check]]:
    """Return the checks that rules write, and then the inferred ones. A rule's own check of an index replaces ours."""
    facts = [fact for fact in contract.facts if fact.key == "before"]
    ruled = contract.rule.before[len(facts) :]
    if any(isinstance(check, Check) and check.raises == "IndexError" for check in ruled):
        facts = [fact for fact in facts if fact.value.raises != "IndexError"]
    override = "inferred_checks = false"
    return ruled, [replace(fact.value, message=f"{fact.value.message} ({note(fact, override)})") for fact in facts]


def on_length(contract: Contract, position: int) -> str:
    fact = contract.fact(position, "length") or contract.fact(position, "count")
    if fact is None or fact.evidence == "rule":
        return ""
    return f" ({note(fact, _override(fact))})"


def on_refusals(contract: Contract) -> list[tuple[str, str]]:
    """Return the key and the note of each inferred fact that can make the runtime refuse an argument."""
    inferred = (fact for fact in contract.facts if fact.evidence != "rule" and isinstance(fact.of, int))
    refusing = (f for f in inferred if f.key in ("count", "length") or (f.key == "nullable" and f.value is False))
    return [(fact.key, f"`{setting(fact)}` may be the cause: {note(fact, _override(fact))}.") for fact in refusing]


def _override(fact: Fact) -> str:
    value = {"nullable": "true", "count": "false", "length": "0"}[fact.key]
    return f"params.{fact.of}.{fact.key} = {value}"
