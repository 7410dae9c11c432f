"""_names.json: what a built module needs to choose a template's instance, and to say why a name is missing."""

import json
from typing import Any

from bindwright.cpp_text import last_arguments
from bindwright.model import VOID
from bindwright.plan.data.outcomes import Outcome
from bindwright.plan.data.tables import Plan
from bindwright.plan.members.refusals import missing_names
from bindwright.vocabulary import TableKind


def class_templates(plan: Plan) -> dict[tuple[str, str], tuple[str, dict[tuple[str, ...], str]]]:
    """Return, by scope and name, each class template's C++ name, and the key of each instance by its arguments."""
    instances: dict[str, dict[tuple[str, ...], str]] = {}
    for table in plan.tables:
        if table.kind is TableKind.CLASS and table.is_named and table.type.template:
            instances.setdefault(table.type.template, {})[tuple(last_arguments(table.type.name))] = table.key
    return {
        home: (outcome.declaration.qualified, instances[outcome.declaration.qualified])
        for home, outcome in missing_names(plan.tables, plan.outcomes.values()).items()
        if outcome.declaration.kind == "class template" and outcome.declaration.qualified in instances
    }


def names_data(plan: Plan) -> str:
    """A place is a scope's key and a name, with a space between."""
    templates: dict[str, dict[str, Any]] = {}
    for table in plan.tables:
        for row in table.call_rows:
            if choice := row.choice:
                blank = {"name": choice.template, "is_template": choice.is_of_template, "instances": []}
                listed = templates.setdefault(f"{table.key} {row.name}", blank)["instances"]
                listed += [] if choice.spelling in listed else [choice.spelling]
    classes = {
        " ".join(home): {"name": name, "instances": {", ".join(arguments): key for arguments, key in instances.items()}}
        for home, (name, instances) in class_templates(plan).items()
    }
    missing = missing_names(plan.tables, plan.outcomes.values())
    data = {
        "templates": templates,
        "class templates": classes,
        "types": {
            table.key.lstrip("."): table.type.name
            for table in plan.tables
            if table.is_named and table.type.name != VOID.name
        },
        "skipped": {" ".join(home): _why_missing(outcome) for home, outcome in missing.items()},
    }
    return json.dumps(data, separators=(",", ":"))


def _why_missing(outcome: Outcome) -> str:
    assert outcome.skip is not None
    rule = f". The rule to paste is {outcome.rule_to_paste}" if outcome.rule_to_paste else ""
    return f"{outcome.declaration.qualified} is not bound, because {outcome.skip.explanation}{rule}"
