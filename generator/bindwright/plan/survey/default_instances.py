"""Finds the instances that function templates get with no rule, and keeps them from swamping the build."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice

from msgspec import Struct
from msgspec.structs import replace

from bindwright.contracts import conventions
from bindwright.cpp_text import split_arguments
from bindwright.model import Alias, Compiler, Declaration, Function, Kind, Type
from bindwright.plan.data import hints
from bindwright.plan.data.outcomes import Cause, Outcome, Unbindable
from bindwright.plan.data.rows import Choice
from bindwright.plan.hierarchy import Hierarchy
from bindwright.plan.likeness import STREAMS, converted_parts, is_future
from bindwright.plan.rules import RuleBook
from bindwright.plan.survey import questions
from bindwright.plan.survey.instances import Instance
from bindwright.plan.survey.trials import USUAL_TYPES, Candidates, Trial, trials_of

MOST_PER_TEMPLATE = 16
_MOST_TRIALS = 3000  # in a module
_MOST_NEW_CLASSES = 16  # that only these instances name; each brings all its members with it
_ARITHMETIC = re.compile(r"operator ?([-+*/%&|^]=?|[=!<>]=|[<>~]|<<|>>|<=>|,|&&|\|\||->\*?|new.*|delete.*|\"\".*)")
_TOO_MANY = Unbindable(
    "it is a template, and the module has too many for each to get the usual instances",
    hints.instances("<int>"),
    Cause.TEMPLATE,
)


class Found(Struct, frozen=True):
    scope: str  # its class, or nothing for a free function
    instance: Instance
    choice: Choice | None


class DefaultInstances:
    def __init__(
        self,
        compiler: Compiler,
        rules: RuleBook,
        hierarchy: Hierarchy,
        classes: Mapping[str, bool],
        free: Sequence[Declaration],
        class_templates: Container[str],
    ) -> None:
        """`classes` are those that are bound, each True if it is with its members. `class_templates` are in scope."""
        self._class_templates = class_templates
        self._compiler, self._rules, self._hierarchy, self._classes = compiler, rules, hierarchy, classes
        self._new_classes: set[str] = set()
        self._instances: dict[str, list[Type]] = {}
        self._by_header: dict[str, list[Type]] = {}
        for record in sorted((hierarchy.records[name] for name in classes), key=lambda one: self._is_obscure(one.id)):
            if record.type.template and classes[record.id]:
                self._instances.setdefault(record.type.template, []).append(record.type)
            elif classes[record.id] and not conventions.is_internal(record.scope, record.name):
                self._by_header.setdefault(record.header, []).append(record.type)
        self._callbacks = [
            one
            for one in free
            if isinstance(one, Alias) and (one.type.is_function_pointer or one.type.template == "std::function")
        ]
        self.outcomes: list[Outcome] = []  # of the templates that had instances left out for their cost

    def find(self, templates: Iterable[Function]) -> list[Found]:
        wanted = sorted(filter(self._is_wanted, templates), key=lambda template: self._is_obscure(template.scope))
        written = self._written_types(wanted)
        trials: list[Trial] = []
        for template in wanted:
            own = list(islice(trials_of(template, self._candidates(template, written)), MOST_PER_TEMPLATE + 1))
            if own and len(trials) >= _MOST_TRIALS:
                self.outcomes.append(Outcome(template, _TOO_MANY))
                continue
            if len(own) > MOST_PER_TEMPLATE:
                note = f"Only {MOST_PER_TEMPLATE} instances were tried. A rule can list more, with `instances`."
                self.outcomes.append(Outcome(template, _TOO_MANY, note=note))
            trials += own[:MOST_PER_TEMPLATE]
        return list({one.instance.function.id: one for one in reversed(self._resolve(trials, wanted))}.values())[::-1]

    def _is_obscure(self, scope: str) -> bool:
        """Say whether it is an instance of a class template that the library has no name for."""
        return "<" in scope and not self._hierarchy.aliases(scope)

    def _is_wanted(self, template: Function) -> bool:
        rule = self._rules.of(template)
        if template.deleted or not template.is_public or rule.skip or _ARITHMETIC.fullmatch(template.name):
            return False
        if self._ruled_prefixes(template):
            return True
        if rule.default_instances is not None:
            return bool(rule.default_instances) and (rule.instances is None or rule.default_instances is True)
        is_named_by_library = template.role == "constructor" or self._hierarchy.aliases(template.scope)
        name = "" if template.role == "constructor" else template.name
        is_internal = conventions.is_internal("" if is_named_by_library and name else template.scope, name)
        is_internal |= template.template is not None and template.template.is_hidden
        return rule.instances is None and not is_internal and template.deprecated is None

    def _ruled_prefixes(self, template: Function) -> list[tuple[str, ...]]:
        """A rule that says `<Circle>` for `make<T, Args...>` or `convert<To, From>` leaves the rest to be filled in."""
        assert template.template is not None
        own, listed = template.template.parameters, self._rules.of(template).instances
        if not isinstance(listed, list) or len(own) < 2:
            return []
        wanted = len(own) if own[-1].is_pack else sum(not one.has_default for one in own)
        given = (tuple(split_arguments(text[1:-1])) for text in listed if text.endswith(">"))
        return [arguments for arguments in given if len(arguments) == wanted - 1]

    def _spellings(self, template: Function) -> tuple[Sequence[tuple[str, ...]], Sequence[str]]:
        """Return the arguments that are written for it, and the types that a rule has it tried with."""
        assert template.template is not None
        ruled = self._rules.of(template).default_instances
        return self._ruled_prefixes(template) or template.template.declared, ruled if isinstance(ruled, list) else ()

    def _written_types(self, templates: Sequence[Function]) -> dict[tuple[str, str], Type]:
        """Look each up as its template's scope would."""
        asked = []
        for template in templates:
            declared, ruled = self._spellings(template)
            scopes = template.scope.split("::") if "<" not in template.scope else []
            for text in dict.fromkeys(chain(*declared, ruled)):
                asked += [
                    (template.scope, text, "::".join([*scopes[:depth], text])) for depth in range(len(scopes) + 1)
                ]
        types = self._compiler.types([question for *_, question in asked])
        return {(scope, text): type for (scope, text, _), type in zip(asked, types, strict=True) if type}

    def _candidates(self, template: Function, written: Mapping[tuple[str, str], Type]) -> Candidates:
        declared, ruled = self._spellings(template)

        def types(texts: Sequence[str]) -> tuple[Type, ...]:
            return tuple(written[template.scope, text] for text in texts if (template.scope, text) in written)

        owner = self._hierarchy.records.get(template.scope)
        is_only_ruled = self._ruled_prefixes(template) and self._rules.of(template).default_instances is not True
        return Candidates(
            plain=() if is_only_ruled else types(ruled) if ruled else USUAL_TYPES,
            declared=[found for texts in declared if len(found := types(texts)) == len(texts)],
            instances=self._instances,
            neighbours=self._by_header.get(template.header, ()),
            callbacks=list(
                dict.fromkeys(one.type for one in self._callbacks if one.scope == (owner or template).scope)
            ),
            owner=owner.type if owner else None,
        )

    def _resolve(self, trials: Sequence[Trial], templates: Sequence[Function]) -> list[Found]:
        asked = [(trial, *way) for trial in trials for way in trial.questions(self._hierarchy.name_of(trial.template))]
        callees = self._compiler.callees([question for _, question, _ in asked])
        reached = [
            (trial, self._taking(function, arguments))
            for (trial, _, arguments), function in zip(asked, callees, strict=True)
            if function and _is_instance_of(function, trial.template)
        ]
        by_place = {(template.scope, template.header, template.line): template for template in templates}
        found: dict[int, Found] = {}
        for (trial, _), function in zip(reached, self._worked_out([one for _, one in reached]), strict=True):
            if id(trial) not in found and self._can_be_bound(function, trial):
                template = by_place.get((trial.template.scope, function.header, function.line), trial.template)
                found[id(trial)] = _found(trial, template, function)
        return list(found.values())

    def _unbound_in(self, type: Type) -> Iterator[Type]:
        """Yield the classes that a type names and the module does not have."""
        parts = converted_parts(self._rules, type)
        if parts is not None:
            yield from chain.from_iterable(map(self._unbound_in, parts))
        elif type.name not in self._classes and type.name not in STREAMS:
            yield type

    def _taking(self, function: Function, arguments: Sequence[Type | None]) -> Function:
        """Where a parameter's own class is not bound, it takes what it was tried with, and C++ converts that."""
        parameters = list(function.parameters)
        for at, (parameter, given) in enumerate(zip(function.parameters, arguments, strict=False)):
            is_opaque = parameter.type.referent.kind is Kind.RECORD and not self._classes.get(
                parameter.type.referent.name
            )
            if given and given.kind is Kind.POINTER and parameter.type.kind is Kind.RVALUE:
                parameters[at] = replace(parameter, type=given, is_scanned_into=True)
            elif given and is_opaque and converted_parts(self._rules, parameter.type.referent) is None:
                parameters[at] = replace(parameter, type=given)
        return replace(function, parameters=tuple(parameters))

    def _worked_out(self, functions: Sequence[Function]) -> list[Function]:
        """An expression template is worked out at once, as an object of the class that it was made from."""
        pairs = {
            at: (function.result, operand)
            for at, function in enumerate(functions)
            for operand in [one.type.referent.unqualified() for one in function.parameters[:1]]
            if function.result.template and function.result.template == operand.template and not operand.is_standard
            if function.result.name not in self._classes
        }
        answers = self._compiler.integers([questions.is_convertible(*pair) for pair in pairs.values()])
        results = {at: operand for (at, (_, operand)), converts in zip(pairs.items(), answers, strict=True) if converts}
        return [replace(one, result=results[at]) if at in results else one for at, one in enumerate(functions)]

    def _can_be_bound(self, function: Function, trial: Trial) -> bool:
        named = {type.name for type in trial.types}
        passed = (parameter.type for parameter in function.parameters if parameter.default is None)
        if any(one.name not in named for type in passed for one in self._unbound_in(type)):
            return False
        new = [type for type in self._unbound_in(function.result) if not is_future(type) and type.name not in named]
        # Any other would be opaque, and Python could do nothing with the result.
        if any(type.template not in self._class_templates or conventions.is_internal(type.name, "") for type in new):
            return False
        together = self._new_classes | {type.name for type in new}
        if len(together) <= _MOST_NEW_CLASSES:
            self._new_classes = together
        else:
            self.outcomes.append(Outcome(trial.template, _TOO_MANY))
        return self._new_classes is together


def _is_instance_of(function: Function, template: Function) -> bool:
    is_named_alike = function.name == template.name or function.role == template.role == "conversion"
    return function.is_instance and is_named_alike and not function.deleted


def _found(trial: Trial, template: Function, reached: Function) -> Found:
    shown = ", ".join(type.spelling for type in trial.explicit or ())
    function = replace(
        reached,
        scope=template.scope,
        header=template.header,
        line=template.line,
        doc=template.doc,
        heading=template.heading,
        friend=template.friend,
        is_default_instance=True,
        template_arguments=f"<{shown}>" if shown else "",
    )
    arguments = tuple(type.spelling for type in trial.types)
    choice = Choice(arguments, template.qualified, trial.needs_subscript) if arguments else None
    return Found(
        "" if template.role == "function" else template.scope, Instance(function, template, trial.explicit), choice
    )
