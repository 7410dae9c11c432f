"""Finds the free functions that rules make methods of."""

from bindwright.errors import BindwrightError, suggestion
from bindwright.model import Function
from bindwright.plan.context import Context
from bindwright.plan.instances import request_for, resolve_requests
from bindwright.plan.patterns import Pattern
from bindwright.preset.schema import as_list


def find_adapters(context: Context, classes: list[str]) -> dict[str, list[Function]]:
    """A template is given the class as its argument."""
    found: dict[str, list[Function]] = {}
    requests = []
    for name in classes:
        record = context.records[name]
        for text in as_list(context.rules.of(record).methods):
            for function in _adapters_named(context, text, context.rules.places(record)[-1]):
                if function.template:
                    requests.append((name, request_for(function, f"<{name}>")))
                else:
                    found.setdefault(name, []).append(function)
    for name, function in resolve_requests(context, requests):
        found.setdefault(name, []).append(function)
    context.adapters |= found
    return found


def _adapters_named(context: Context, text: str, where: str) -> list[Function]:
    if text not in context.adapter_functions:
        functions = [d for d in context.unit.declarations if isinstance(d, Function)]
        pattern = Pattern(text)
        context.adapter_functions[text] = [f for f in functions if pattern.match([f.qualified], f.signature)]
        if not context.adapter_functions[text]:
            cure = suggestion(text, (f.qualified for f in functions)) or "List its header under `adapters`."
            raise BindwrightError(f"`methods` names no function: {text!r}", cure, where)
    return context.adapter_functions[text]
