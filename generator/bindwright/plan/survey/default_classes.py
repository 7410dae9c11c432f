"""Finds the instances that a class template gets when neither its library nor a rule names any.

Each instance costs as much to build as any other class. So only a small library gets them, for a few of its templates.
"""

from collections.abc import Iterable, Iterator, Sequence

from bindwright.contracts import conventions
from bindwright.model import Alias, Compiler, Declaration, Name, Other, Record
from bindwright.plan.python_names import with_arguments
from bindwright.plan.rules import RuleBook
from bindwright.plan.survey import questions
from bindwright.spelling import spell_name

_USUAL_TYPES = ("int", "double", "std::string")
_MOST_CLASSES = 100  # in a library that counts as small
_MOST_TEMPLATES = 6
_FEWEST_METHODS = 3  # a template with fewer is a trait or a tag


def default_classes(
    declarations: Iterable[Declaration], bound: Sequence[Record], rules: RuleBook, compiler: Compiler
) -> Iterator[Alias]:
    """Yield a name for each instance."""
    templates = [one for one in declarations if isinstance(one, Other) and one.what == "class template"]
    ruled = [one for one in templates if rules.of(one).default_instances]
    used = {record.type.template for record in bound}
    unused = [one for one in templates if one.qualified not in used and _is_for_users(one, rules)]
    largest = (
        sorted(unused, key=lambda one: -_method_count(one))[:_MOST_TEMPLATES] if len(bound) <= _MOST_CLASSES else []
    )
    wanted = [(one, arguments) for one in (*ruled, *largest) for arguments in _arguments(one, rules)]
    spellings = [spell_name(Name(template.qualified)) + arguments for template, arguments in wanted]
    sizes = compiler.integers(list(map(questions.size_of, spellings)))
    for (template, arguments), type, size in zip(wanted, compiler.types(spellings), sizes, strict=True):
        if type and size:
            name = template.name if arguments == "<>" else with_arguments(template.name, arguments)
            yield Alias(name=name, scope=template.scope, header=template.header, line=template.line, type=type)


def _method_count(template: Other) -> int:
    return template.template.method_count if template.template else 0


def _is_for_users(template: Other, rules: RuleBook) -> bool:
    rule = rules.of(template)
    is_unruled = not rule.skip and rule.instances is None and rule.default_instances is None
    is_public = not conventions.is_internal(template.scope, template.name) and template.deprecated is None
    return is_unruled and is_public and _method_count(template) >= _FEWEST_METHODS and bool(_arguments(template, rules))


def _arguments(template: Other, rules: RuleBook) -> list[str]:
    assert template.template is not None
    if isinstance(ruled := rules.of(template).default_instances, list):
        return [f"<{type}>" for type in ruled]
    required = [one for one in template.template.parameters if not one.has_default]
    if not required:
        return ["<>"]
    first, *others = required
    holds_values = first.is_type and conventions.kind_of_template_parameter(first.name, ()) == "value"
    return [f"<{type}>" for type in _USUAL_TYPES] if holds_values and not first.is_pack and not others else []
