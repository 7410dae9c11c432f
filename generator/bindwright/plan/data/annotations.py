"""Python types, as the stubs, the docstrings and the report will show them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from enum import Enum, auto

from msgspec import Struct
from msgspec.structs import replace


class Form(Enum):
    BUILTIN = auto()  # `int`
    HELPER = auto()  # from the package's own _typing.py
    DOTTED = auto()  # from another module, as `pathlib.Path` is
    BOUND = auto()  # a type of the module, by its key
    KEYWORD = auto()  # `None`, `...` or `()`
    WRITTEN = auto()  # text from a preset
    UNION = auto()
    LIST = auto()  # the parameters of a `Callable`


class Annotation(Struct, frozen=True, cache_hash=True):
    form: Form
    name: str = ""
    arguments: tuple[Annotation, ...] = ()

    def __or__(self, other: Annotation) -> Annotation:
        return union(self, other)

    @property
    def choices(self) -> tuple[Annotation, ...]:
        return self.arguments if self.form is Form.UNION else (self,)

    def of(self, *arguments: Annotation) -> Annotation:
        """Return `list[int]` for `LIST.of(INT)`."""
        return replace(self, arguments=arguments)

    def is_a(self, *generics: Annotation) -> bool:
        return any(self.form is generic.form and self.name == generic.name for generic in generics)

    def without(self, *unwanted: Annotation) -> Annotation:
        kept = [choice for choice in self.choices if choice not in unwanted]
        return union(*kept) if kept else self

    def parts(self) -> Iterator[Annotation]:
        """Yield it, and all that is inside it."""
        yield self
        for argument in self.arguments:
            yield from argument.parts()

    def changed(self, change: Callable[[Annotation], Annotation]) -> Annotation:
        """Apply a change to each part, from the inside out."""
        if not self.arguments:
            return change(self)
        arguments = [argument.changed(change) for argument in self.arguments]
        return change(union(*arguments) if self.form is Form.UNION else self.of(*arguments))


def union(*annotations: Annotation) -> Annotation:
    choices = tuple(dict.fromkeys(choice for annotation in annotations for choice in annotation.choices))
    return choices[0] if len(choices) == 1 else Annotation(Form.UNION, arguments=choices)


def builtin(name: str) -> Annotation:
    return Annotation(Form.BUILTIN, name)


def helper(name: str) -> Annotation:
    return Annotation(Form.HELPER, name)


def dotted(name: str) -> Annotation:
    return Annotation(Form.DOTTED, name)


def bound(key: str) -> Annotation:
    return Annotation(Form.BOUND, key)


BOOL, INT, FLOAT, STR, BYTES = map(builtin, ("bool", "int", "float", "str", "bytes"))
LIST, DICT, SET, TUPLE, TYPE, OBJECT = map(builtin, ("list", "dict", "set", "tuple", "type", "object"))
NONE, ELLIPSIS, NO_ITEMS = (Annotation(Form.KEYWORD, word) for word in ("None", "...", "()"))
ANY = dotted("typing.Any")
BUFFER, CALLABLE, COLLECTION, MAPPING = map(helper, ("Buffer", "Callable", "Collection", "Mapping"))
ITERATOR, HANDLE = helper("Iterator"), helper("Handle")
OPEN_POINTER, FILE, PATH = helper("OpenPointer"), helper("File"), helper("Path")
MAYBE = helper("Maybe")  # None, for a result that is so seldom null that callers need not test it
ARRAY_VIEW, SEQUENCE_VIEW, MAPPING_VIEW, SET_VIEW = VIEWS = tuple(
    helper(f"{kind}View") for kind in ("Array", "Sequence", "Mapping", "Set")
)
TEXT = STR | BYTES


def callable_of(parameters: list[Annotation], result: Annotation) -> Annotation:
    return CALLABLE.of(Annotation(Form.LIST, arguments=tuple(parameters)), result)


def returning(outputs: list[Annotation]) -> Annotation:
    """Return the type of a call's one or several results."""
    if len(outputs) > 1:
        return TUPLE.of(*outputs)
    return outputs[0] if outputs else NONE


def as_bytes(annotation: Annotation, *, keeps_keys: bool = False) -> Annotation:
    if annotation == STR:
        return BYTES
    arguments = [as_bytes(argument, keeps_keys=keeps_keys) for argument in annotation.arguments]
    if keeps_keys and annotation.is_a(DICT, MAPPING_VIEW):
        arguments[0] = annotation.arguments[0]
    return union(*arguments) if annotation.form is Form.UNION else annotation.of(*arguments)
