"""Asks the compiler for what no header spells out: template instances, iterated types and casts."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bindwright.errors import BindwrightError
from bindwright.model import Alias, Declaration, Function, Other, Type, Variable
from bindwright.plan.context import Context
from bindwright.plan.families.containers import is_container
from bindwright.plan.patterns import Pattern
from bindwright.plan.tables import Unbindable, deleted
from bindwright.spelling import split_arguments, with_arguments

_HINT = 'a rule that lists its instances, such as `instances = ["<int>"]`'
_DEPENDENT = re.compile(r"type-parameter-\d+-(\d+)")


class Request(Struct):
    template: Function
    arguments: str  # "<int>", or "" if they are deduced
    expressions: list[str]  # ways to name the instance; the first that compiles is taken
    name: str = ""


def instantiate(context: Context, declarations: list[Declaration], classes: Sequence[Type]) -> list[Declaration]:
    return instantiate_members(context, {"": declarations}, classes)[""]


def instantiate_members(
    context: Context, scopes: dict[str, list[Declaration]], classes: Sequence[Type]
) -> dict[str, list[Declaration]]:
    """Return each scope's declarations, with instances in the place of templates."""
    result = {scope: [d for d in found if not _is_template(d)] for scope, found in scopes.items()}
    requests: list[tuple[str, Request]] = []
    spelled: list[tuple[str, Declaration, str, str]] = []
    for scope, declarations in scopes.items():
        for declaration in filter(_is_template, declarations):
            if isinstance(declaration, Function):
                requests += [(scope, request) for request in _requests(context, declaration, classes)]
            else:
                spelled += [(scope, declaration, *pair) for pair in _spellings(context, declaration)]
    for scope, function in resolve_requests(context, requests):
        result[scope].append(function)
    types = context.compiler.types([spelling for *_, spelling in spelled])
    for (scope, template, name, spelling), type in zip(spelled, types, strict=True):
        if type is None:
            context.skip(template, Unbindable(f"`{spelling}` does not compile", cause="does not compile"))
            continue
        place = {"scope": template.scope, "header": template.header, "line": template.line, "doc": template.doc}
        if template.kind == "static of a template":
            result[scope].append(Variable(name=name, type=type, has_initializer=True, **place))  # type: ignore[arg-type]
        else:
            result[scope].append(Alias(name=name, type=type, **place))  # type: ignore[arg-type]
    return result


def _is_template(declaration: Declaration) -> bool:
    if isinstance(declaration, Function):
        return declaration.template is not None
    return isinstance(declaration, Other) and declaration.what != "friend of a template"


def _listed(context: Context, template: Declaration) -> list[tuple[str, str]]:
    listed = context.rules.of(template).instances or []
    return list(listed.items()) if isinstance(listed, dict) else [("", text) for text in listed]


def _spellings(context: Context, template: Declaration) -> Iterator[tuple[str, str]]:
    """Yield the Python name and the C++ spelling of each type that a class template or its member asks for."""
    if template.kind == "static of a template":
        yield template.name, f"decltype({template.qualified})"
    elif template.kind == "enum of a template":
        yield template.name, template.qualified
    else:
        hint = 'an alias that names an instance, or a rule such as `instances = { IntBox = "<int>" }`'
        context.skip(template, Unbindable("only the instances of a template can be bound", hint, "template"))
        for name, arguments in _listed(context, template):
            yield name or with_arguments(template.name, arguments), template.qualified + arguments


def _requests(context: Context, template: Function, classes: Sequence[Type]) -> Iterator[Request]:
    assert template.template is not None
    if not template.is_public:
        return
    if template.deleted:
        context.skip(template, deleted())
        return
    context.skip(template, Unbindable("it is a template", _HINT, "template"))
    listed = _listed(context, template) or ([("", "<>")] if template.template.has_defaults else [])
    for name, text in listed:
        arguments, _, parameters = text.partition("(") if not text.endswith(">") else (text, "", "")
        if text.endswith(")"):
            values = [f"bwrt::declval<{type}>()" for type in split_arguments(parameters[:-1])]
            yield Request(template, arguments, [_call(template, arguments, values)], name)
            continue
        expanded = [arguments]
        if re.fullmatch(r"<[\w:]*\*[\w:*]*\w[\w*]*>", arguments):
            pattern = Pattern(arguments[1:-1])
            expanded = [f"<{type.name}>" for type in classes if pattern.match([type.name])]
        yield from (request_for(template, one, name) for one in expanded)


def request_for(template: Function, arguments: str, name: str = "") -> Request:
    given = split_arguments(arguments[1:-1])

    def substitute(found: re.Match[str]) -> str:
        return f"bwrt::Same<{given[int(found[1])]}>" if int(found[1]) < len(given) else found[0]

    values = [f"bwrt::declval<{_DEPENDENT.sub(substitute, p.type.spelling)}>()" for p in template.parameters]
    # A call tells overloaded templates apart. Its address does for one whose parameters cannot be spelled.
    expressions = [] if any(map(_DEPENDENT.search, values)) else [_call(template, arguments, values)]
    if template.role != "constructor":
        expressions.append(f"&::{template.qualified}{arguments}")
    return Request(template, arguments, expressions, name)


def _call(template: Function, arguments: str, values: list[str]) -> str:
    callee = f"::{template.qualified}{arguments}"
    if template.role == "constructor":
        callee = f"new {template.scope}"
    elif template.role != "function" and not template.static:
        callee = f"bwrt::declval<{'const ' * template.const}{template.scope}&>().{template.name}{arguments}"
    return f"{callee}({', '.join(values)})"


def resolve_requests(context: Context, requests: list[tuple[str, Request]]) -> Iterator[tuple[str, Function]]:
    answers = iter(context.compiler.callees([text for _, request in requests for text in request.expressions]))
    seen = set()
    for scope, request in requests:
        template = request.template
        candidates = [next(answers) for _ in request.expressions]
        found = next((function for function in candidates if function and function.name == template.name), None)
        if found is None:
            if request.arguments != "<>" and context.outcome(template).skip:
                context.skip(
                    template, Unbindable(f"its instance {request.arguments} does not compile", cause="template")
                )
            continue
        arguments = "" if template.role == "constructor" else request.arguments
        instance = replace(found, scope=template.scope, heading=template.heading, template_arguments=arguments)
        instance = replace(instance, doc=template.doc, header=template.header, line=template.line, is_instance=True)
        context.origins.setdefault(instance.id, []).append(template)
        if request.name:
            context.instance_names[instance.id] = request.name
        if instance.id not in seen:
            seen.add(instance.id)
            yield scope, instance


def find_items(context: Context, classes: list[str]) -> list[Type]:
    """Find what iterating gives, for each class that has `begin` and `end`."""

    def is_range(name: str, const: bool) -> bool:
        record = context.records[name]
        own = {function.name for function in record.functions if not function.parameters and function.const >= const}
        return {"begin", "end"} <= own or any(base.public and is_container(context, base.type) for base in record.bases)

    ranges = [(name, const) for name in classes for const in (False, True) if is_range(name, const)]
    spellings = [f"decltype(*bwrt::declval<{'const ' * const}{name}&>().begin())" for name, const in ranges]
    found = {key: item for key, item in zip(ranges, context.compiler.types(spellings), strict=True) if item}
    context.items |= found
    return list(found.values())


def types_in_rules(context: Context, declaration: Declaration) -> Iterator[Type]:
    """Yield the types that `cast` gives to a declaration's parameters and result."""
    rule = context.rules.of(declaration)
    for value in (rule.result, *rule.params.values()):
        if value and value.cast:
            if value.cast not in context.spelled:
                type = context.compiler.types([value.cast])[0]
                if type is None:
                    where = context.rules.places(declaration)[-1]
                    raise BindwrightError(f"`cast` names no C++ type: {value.cast!r}", "Qualify it in full.", where)
                context.spelled[value.cast] = type
            yield context.spelled[value.cast]
