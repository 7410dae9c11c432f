"""Spells annotations: plainly for people, and for a stub so that no name of the library's can hide one."""

import builtins
import re
from collections.abc import Callable, Container, Iterable

from bindwright.plan.data.annotations import (
    ANY,
    BOOL,
    BUFFER,
    BYTES,
    CALLABLE,
    COLLECTION,
    ELLIPSIS,
    FLOAT,
    INT,
    MAPPING,
    MAYBE,
    NONE,
    PATH,
    STR,
    TUPLE,
    TYPE,
    Annotation,
    Form,
    bound,
    union,
)
from bindwright.plan.data.rows import CallRow, OperationRow, PythonParameter
from bindwright.plan.data.tables import Table
from bindwright.runtime.python._signatures import parameter_text
from bindwright.vocabulary import CallFlag, Operation, Verb

_MOST_BRACES = 2
_MOST_CONVERSIONS = 11  # past a few, the union would bury the signature
PYTHON_TYPES = {"bool": BOOL, "int": INT, "double": FLOAT, "std::string": STR}  # as a subscript names them
_WRITTEN_NAME = re.compile(r"(?<![\w.'\"])[^\W\d][\w.]*")


def _spelled(annotation: Annotation, spell_name: Callable[[Annotation], str]) -> str:
    arguments = [_spelled(argument, spell_name) for argument in annotation.arguments]
    if annotation.form is Form.UNION:
        return " | ".join(dict.fromkeys(arguments))
    if annotation.form is Form.LIST:
        return f"[{', '.join(arguments)}]"
    return f"{spell_name(annotation)}[{', '.join(arguments)}]" if arguments else spell_name(annotation)


def plain(annotation: Annotation) -> str:
    def spell_name(one: Annotation) -> str:
        return "None" if one == MAYBE else one.name.removeprefix(".") if one.form is Form.BOUND else one.name

    return _spelled(annotation, spell_name)


def subscript_of(row: CallRow) -> str:
    """Return what has to follow a function's name to reach this overload, if anything."""
    if not row.choice or not row.choice.is_required:
        return ""
    shown = (PYTHON_TYPES[one].name if one in PYTHON_TYPES else repr(one) for one in row.choice.arguments)
    return f"[{', '.join(shown)}]"


def show_parameter(parameter: PythonParameter, spell: Callable[[Annotation], str]) -> str:
    return parameter_text(parameter.name, spell(parameter.annotation), parameter.default)


class StubNames:
    """Spells the annotations of one stub file, and notes the imports that they need."""

    def __init__(self, module: str, taken: Container[str], submodule_of: Callable[[str], str]) -> None:
        """`taken` has every name that the package binds. `submodule_of` gives the key of a type's module."""
        self._module, self._taken, self._submodule_of = module, taken, submodule_of
        self._imports: dict[str, None] = {}
        self._spelled: dict[Annotation, str] = {}
        self.helpers = self._free("_t")

    @property
    def imports(self) -> list[str]:
        """Return what follows `import` in each statement."""
        return sorted(self._imports)

    def spell(self, annotation: Annotation) -> str:
        if annotation not in self._spelled:
            self._spelled[annotation] = _spelled(annotation, self._spell_name)
        return self._spelled[annotation]

    def _free(self, name: str) -> str:
        while name in self._taken:
            name = f"_{name}" if not name.startswith("_") else f"{name}_"
        return name

    def _in_module(self, module: str, name: str) -> str:
        package = module.partition(".")[0]
        if package not in self._taken:
            self._imports[module] = None
            return f"{module}.{name}".rstrip(".")
        alias = self._free(f"_{module.replace('.', '_')}_module")
        self._imports[f"{module} as {alias}"] = None
        return f"{alias}.{name}".rstrip(".")

    def _spell_name(self, annotation: Annotation) -> str:
        name = annotation.name
        match annotation.form:
            case Form.BUILTIN:
                return self._in_module("builtins", name) if name in self._taken else name
            case Form.HELPER:
                return f"{self.helpers}.{name}"
            case Form.DOTTED:
                module, _, own = name.rpartition(".")
                return self._in_module(module, own)
            case Form.BOUND:
                return self._spell_key(name)
            case Form.WRITTEN:
                return _WRITTEN_NAME.sub(lambda found: self._spell_name(_classify(found[0])), name)
            case _:
                return name

    def _spell_key(self, key: str) -> str:
        other_module, _, own_key = key.rpartition(":")
        path = own_key.lstrip(".")
        if other_module:
            return self._in_module(other_module, path)
        submodule = self._submodule_of(key).lstrip(".")
        return self._in_module(f"{self._module}.{submodule}".rstrip("."), path.removeprefix(submodule).lstrip("."))


def _classify(written: str) -> Annotation:
    if "." in written:
        return Annotation(Form.DOTTED, written)
    return Annotation(Form.BUILTIN if hasattr(builtins, written) else Form.KEYWORD, written)


class Conversions:
    """What C++ converts to each class by itself, which a parameter of that class therefore accepts too."""

    def __init__(self, types: Iterable[Table]) -> None:
        found: dict[str, list[Annotation]] = {}
        braced: dict[str, list[Annotation]] = {}
        for table in types:
            if any(isinstance(row, OperationRow) and row.operation is Operation.FROM_ARRAY for row in table.rows):
                found.setdefault(table.key, []).append(BUFFER)
            for row in table.rows:
                if isinstance(row, OperationRow) and row.operation is Operation.BEGINS_WITH:
                    found.setdefault(row.operand, []).append(bound(table.key))
            for row in table.call_rows:
                if row.verb is Verb.INIT and CallFlag.IMPLICIT in row.flags and row.python_parameters:
                    found.setdefault(table.key, []).append(row.python_parameters[0].annotation.without(NONE))
                elif row.verb is Verb.INIT and CallFlag.BRACES in row.flags:
                    braced.setdefault(table.key, []).append(
                        TUPLE.of(*(one.annotation for one in row.python_parameters))
                    )
                elif row.verb is Operation.CONVERT:
                    found.setdefault(row.returns.name, []).append(bound(table.key))
        for key, tuples in braced.items():
            found.setdefault(key, []).extend(tuples if len(tuples) <= _MOST_BRACES else [TUPLE.of(ANY, ELLIPSIS)])
        self._sources = {key: union(*all) if len(all) <= _MOST_CONVERSIONS else ANY for key, all in found.items()}

    def widen(self, annotation: Annotation) -> Annotation:
        if annotation.form is Form.BOUND and annotation.name in self._sources:
            return annotation | self._sources[annotation.name]
        if not annotation.arguments or annotation.is_a(TYPE, CALLABLE):
            return annotation
        arguments = list(map(self.widen, annotation.arguments))
        if annotation.form is Form.UNION and STR in arguments and BYTES in arguments:
            arguments.append(PATH)
        return union(*arguments) if annotation.form is Form.UNION else annotation.of(*arguments)

    def for_override(self, annotation: Annotation) -> Annotation:
        """An override has to accept only what C++ passes it, though the method itself takes more."""
        narrowed = _as_cpp_passes(annotation)
        return narrowed if self.widen(narrowed) == narrowed else narrowed | MAYBE


def _as_cpp_passes(annotation: Annotation) -> Annotation:
    def narrow(part: Annotation) -> Annotation:
        if part.form is not Form.UNION:
            return part
        optional = (NONE, BYTES) if STR in part.choices else (NONE,)
        return union(*(MAYBE if choice in optional else choice for choice in part.choices))

    return ANY if any(part.is_a(COLLECTION, MAPPING) for part in annotation.parts()) else annotation.changed(narrow)
