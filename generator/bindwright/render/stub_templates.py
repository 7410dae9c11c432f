"""Types the subscript of a template. A function cannot have one, so a stub shows an object of a class of its own."""

from collections.abc import Callable, Mapping, Sequence

from bindwright.plan.data.annotations import ANY, CALLABLE, ELLIPSIS, OBJECT, TUPLE, TYPE, Annotation, bound, dotted
from bindwright.render.annotations import PYTHON_TYPES
from bindwright.render.stub_member import Member

_MOST_TYPED = 32  # mypy gives up on hundreds of overloads


class TemplateWriter:
    def __init__(self, spell: Callable[[Annotation], str], keys: Mapping[str, str]) -> None:
        """`keys` has the key of each named type, by its C++ name."""
        self._spell, self._keys = spell, keys

    def of_function(
        self, name: str, calls: list[Member], instances: Mapping[tuple[str, ...], list[Member]]
    ) -> list[Member]:
        """Each list holds the `__call__` overloads of the function itself, or of one instance."""
        own = f"_{name}_template"
        typed = instances if len(instances) <= _MOST_TYPED else {}
        inner = [
            Member(f"_{at}", f"class _Instance{at}:", is_block=True, members=members)
            for at, members in enumerate(typed.values())
        ]
        results = {arguments: f"_Instance{at}" for at, arguments in enumerate(typed)}
        return self._attribute(name, own, [*inner, *calls, *self._subscripts(results, CALLABLE.of(ELLIPSIS, ANY))])

    def of_class(self, name: str, instances: Mapping[tuple[str, ...], str]) -> list[Member]:
        typed = instances if len(instances) <= _MOST_TYPED else {}
        results = {arguments: self._spell(TYPE.of(bound(key))) for arguments, key in typed.items()}
        return self._attribute(name, f"_{name}_template", self._subscripts(results, TYPE.of(ANY)))

    def _attribute(self, name: str, own: str, members: list[Member]) -> list[Member]:
        only_for_checkers = [self._spell(dotted("typing.type_check_only"))]
        return [
            Member(own, f"class {own}:", only_for_checkers, is_block=True, members=members),
            Member(name, f"{name}: {own}"),
        ]

    def _subscripts(self, results: Mapping[tuple[str, ...], str], otherwise: Annotation) -> list[Member]:
        """The last overload is for NumPy's types, and for other spellings."""
        # To a type checker, a `bool` is an `int` and an `int` is a `float`.
        order = [*PYTHON_TYPES]
        order.insert(order.index("int") + 1, "long")  # which `int` chooses, if there is no instance for `int` itself
        ordered = sorted(
            results, key=lambda arguments: [order.index(one) if one in order else len(order) for one in arguments]
        )
        pairs = [
            *((self._key(arguments), results[arguments]) for arguments in ordered),
            (self._spell(OBJECT), self._spell(otherwise)),
        ]
        decorators = [self._spell(dotted("typing.overload"))] if len(pairs) > 1 else []
        return [
            Member("__getitem__", f"def __getitem__(self, arguments: {key}, /) -> {result}:", decorators, is_block=True)
            for key, result in pairs
        ]

    def _key(self, arguments: Sequence[str]) -> str:
        annotations = list(map(self._argument, arguments))
        return annotations[0] if len(annotations) == 1 else f"{self._spell(TUPLE)}[{', '.join(annotations)}]"

    def _argument(self, spelling: str) -> str:
        literal = f"{self._spell(dotted('typing.Literal'))}[{spelling if spelling.isdigit() else repr(spelling)}]"
        own = bound(self._keys[spelling]) if spelling in self._keys else None
        named = PYTHON_TYPES.get("int" if spelling == "long" else spelling) or own
        return f"{self._spell(TYPE.of(named))} | {literal}" if named else literal
