"""Asks the compiler for the instances of templates, which no header spells out."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bindwright.cpp_text import split_arguments
from bindwright.model import Alias, Compiler, Declaration, Function, Name, Other, Type, Variable
from bindwright.plan.data import hints
from bindwright.plan.data.outcomes import Cause, Outcome, Unbindable, deleted
from bindwright.plan.hierarchy import Hierarchy
from bindwright.plan.patterns import Pattern
from bindwright.plan.python_names import with_arguments
from bindwright.plan.rules import RuleBook
from bindwright.plan.survey import questions
from bindwright.spelling import spell, spell_name

Arguments = tuple[Type | str, ...]  # text is from a rule

_NO_INSTANCES = Unbindable("it is a template", hints.instances("<int>"), Cause.TEMPLATE)
_ONLY_INSTANCES = Unbindable(
    "only the instances of a template can be bound",
    hints.instances("<int>"),
    Cause.TEMPLATE,
)
_TEMPLATE_PARAMETER = re.compile(r"type-parameter-\d+-(\d+)")  # as clang prints one
_CLASS_PATTERN = re.compile(r"<[\w:]*\*[\w:*]*\w[\w*]*>")  # `<ns::Tag*>` is a pointer, and `<ns::*Tag>` a pattern


class Instance(Struct, frozen=True):
    """An instance of a function template."""

    function: Function
    template: Function
    arguments: Arguments | None  # None if they are deduced
    python_name: str = ""  # if a rule gives one


class Instantiated(Struct, frozen=True):
    declarations: dict[str, list[Declaration]]  # by scope, with instances in the place of templates
    instances: list[Instance]
    outcomes: list[Outcome]  # of the templates


class Request(Struct, frozen=True):
    template: Function
    arguments: Arguments | None
    shown: str  # as a rule would write them
    parameter_types: tuple[str, ...] | None = None  # if a rule gives these too
    python_name: str = ""


class Instantiator:
    def __init__(self, compiler: Compiler, rules: RuleBook, hierarchy: Hierarchy, classes: Sequence[Type]) -> None:
        """A pattern in a rule stands for those of `classes` that it matches."""
        self._compiler, self._rules, self._hierarchy, self._classes = compiler, rules, hierarchy, classes

    def instantiate(self, scopes: dict[str, list[Declaration]]) -> Instantiated:
        declarations = {scope: [d for d in found if not _is_template(d)] for scope, found in scopes.items()}
        templates = [(scope, d) for scope, found in scopes.items() for d in found if _is_template(d) and d.is_public]
        outcomes = [Outcome(template, verdict) for _, template in templates if (verdict := _verdict(template))]

        requests = [(scope, one) for scope, t in templates if isinstance(t, Function) for one in self._requests(t)]
        instances, seen = [], set()
        for (scope, request), instance in zip(requests, self.resolve([one for _, one in requests]), strict=True):
            if instance:
                instances.append(instance)
                if instance.function.id not in seen:
                    seen.add(instance.function.id)
                    declarations[scope].append(instance.function)
            elif request.shown != "<>":
                reason = f"its instance {request.shown} does not compile"
                outcomes.append(Outcome(request.template, Unbindable(reason, cause=Cause.TEMPLATE)))

        wanted = [(scope, t, *pair) for scope, t in templates if isinstance(t, Other) for pair in self._types_of(t)]
        types = self._compiler.types([question for *_, question in wanted])
        for (scope, template, name, question), type in zip(wanted, types, strict=True):
            if type:
                declarations[scope].append(_named(template, name, type))
            else:
                reason = f"`{question.removeprefix('::')}` does not compile"
                outcomes.append(Outcome(template, Unbindable(reason, cause=Cause.DOES_NOT_COMPILE)))
        return Instantiated(declarations, instances, outcomes)

    def resolve(self, requests: Sequence[Request]) -> list[Instance | None]:
        ways = [self._ways_to_name(request) for request in requests]
        answers = iter(self._compiler.callees([way for several in ways for way in several]))
        instances = []
        for request, several in zip(requests, ways, strict=True):
            candidates = [next(answers) for _ in several]
            found = next((one for one in candidates if one and one.name == request.template.name), None)
            instances.append(_instance(request, found) if found else None)
        return instances

    def _listed(self, template: Declaration) -> list[tuple[str, str]]:
        """Return the Python name, if any, and the text of each instance that a rule asks for."""
        listed = self._rules.of(template).instances or []
        return list(listed.items()) if isinstance(listed, dict) else [("", text) for text in listed]

    def _types_of(self, template: Other) -> Iterator[tuple[str, str]]:
        """Yield the Python name and the C++ of each type that a class template, or a member of one, asks for."""
        name = self._hierarchy.name_of(template)
        if template.kind == "static of a template":
            yield template.name, questions.type_of_variable(name)
        elif template.kind == "enum of a template":
            yield template.name, spell_name(name)
        else:
            for python_name, arguments in self._listed(template):
                yield python_name or with_arguments(template.name, arguments), spell_name(name) + arguments

    def _requests(self, template: Function) -> Iterator[Request]:
        assert template.template is not None
        is_bound_unasked = template.template.has_defaults and not template.template.is_hidden
        listed = self._listed(template) or ([("", "<>")] if is_bound_unasked else [])
        for name, text in listed if not template.deleted else ():
            if text.endswith(")"):
                shown, _, parameters = text.partition("(")
                arguments = (shown[1:-1],) if shown else None
                yield Request(template, arguments, shown, tuple(split_arguments(parameters[:-1])), name)
            elif _CLASS_PATTERN.fullmatch(text):
                pattern = Pattern(text[1:-1])
                matching = (type for type in self._classes if pattern.match([type.name]))
                yield from (Request(template, (type,), f"<{type.name}>", None, name) for type in matching)
            else:
                yield Request(template, tuple(split_arguments(text[1:-1])), text, None, name)

    def _ways_to_name(self, request: Request) -> list[str]:
        """A call tells overloaded templates apart. Its address does for one whose parameters cannot be spelled."""
        template = request.template
        name = replace(self._hierarchy.name_of(template), arguments=request.arguments)
        if request.parameter_types is not None:
            return [questions.call(template, name, request.parameter_types)]
        types = _parameter_types(template, name)
        ways = [] if types is None else [questions.call(template, name, types)]
        if template.role != "constructor":
            ways.append(questions.address_of(name))
        return ways


def _is_template(declaration: Declaration) -> bool:
    if isinstance(declaration, Function):
        return declaration.template is not None
    return isinstance(declaration, Other) and declaration.what != "friend of a template"


def _verdict(template: Declaration) -> Unbindable | None:
    """Return why a template is skipped, until one of its instances proves to be bound."""
    if isinstance(template, Function):
        return deleted() if template.deleted else _NO_INSTANCES
    return None if template.kind in ("static of a template", "enum of a template") else _ONLY_INSTANCES


def _parameter_types(template: Function, name: Name) -> list[str] | None:
    """Put the given arguments in the place of the template's parameters. Return None if any is missing."""
    given = [one if isinstance(one, str) else spell(one) for one in name.arguments or ()]
    written = [parameter.type.spelling for parameter in template.parameters]
    if any(int(index) >= len(given) for type in written for index in _TEMPLATE_PARAMETER.findall(type)):
        return None
    return [
        _TEMPLATE_PARAMETER.sub(lambda found: f"bwrt::Same<{given[int(found[1])]}>", text)
        if _TEMPLATE_PARAMETER.search(text)
        else spell(parameter.type)
        for parameter, text in zip(template.parameters, written, strict=True)
    ]


def _instance(request: Request, found: Function) -> Instance:
    template = request.template
    is_constructor = template.role == "constructor"  # whose arguments can only be deduced
    function = replace(
        found,
        scope=template.scope,
        header=template.header,
        line=template.line,
        doc=template.doc,
        heading=template.heading,
        is_instance=True,
        template_arguments="" if is_constructor else request.shown,
    )
    return Instance(function, template, None if is_constructor else request.arguments, request.python_name)


def _named(template: Other, name: str, type: Type) -> Declaration:
    scope, header, line, doc = template.scope, template.header, template.line, template.doc
    if template.kind == "static of a template":
        return Variable(name=name, scope=scope, header=header, line=line, doc=doc, type=type, has_initializer=True)
    return Alias(name=name, scope=scope, header=header, line=line, doc=doc, type=type)
