"""Finds the free functions that rules make methods of."""

from collections.abc import Sequence

from msgspec import Struct

from bindwright.errors import BindwrightError, suggestion
from bindwright.model import Function, Record
from bindwright.plan.patterns import Pattern
from bindwright.plan.rules import RuleBook
from bindwright.plan.survey.instances import Instance, Instantiator, Request
from bindwright.preset.schema import as_list


class Adapters(Struct, frozen=True):
    by_class: dict[str, list[Function]]
    named: list[Function]  # all that the rules name, templates too
    instances: list[Instance]


def find_adapters(
    records: Sequence[Record], functions: Sequence[Function], rules: RuleBook, instantiator: Instantiator
) -> Adapters:
    """A template is given the class as its argument."""
    by_pattern: dict[str, list[Function]] = {}
    by_class: dict[str, list[Function]] = {}
    requests: list[tuple[str, Request]] = []
    for record in records:
        name = record.type.name
        for text in as_list(rules.of(record).methods):
            if text not in by_pattern:
                by_pattern[text] = _matching(text, functions, rules.places(record)[-1])
            for function in by_pattern[text]:
                if function.template:
                    requests.append((name, Request(function, (record.type,), f"<{name}>")))
                else:
                    by_class.setdefault(name, []).append(function)
    instances = instantiator.resolve([request for _, request in requests])
    for (name, _), instance in zip(requests, instances, strict=True):
        if instance and instance.function not in by_class.setdefault(name, []):
            by_class[name].append(instance.function)
    named = [function for found in by_pattern.values() for function in found]
    return Adapters(by_class, named, list(filter(None, instances)))


def _matching(text: str, functions: Sequence[Function], where: str) -> list[Function]:
    pattern = Pattern(text)
    found = [function for function in functions if pattern.match([function.qualified], function.signature)]
    if not found:
        cure = suggestion(text, (function.qualified for function in functions)) or "List its header under `adapters`."
        raise BindwrightError(f"`methods` names no function: {text!r}", cure, where)
    return found
