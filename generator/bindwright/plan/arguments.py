"""Plans each parameter: what Python passes, and the C++ expression that the thunk makes of it."""

from collections.abc import Sequence

from msgspec import Struct

from bindwright.model import BYTE, STRING, Function, Kind, Parameter, Type, instance_of
from bindwright.plan import counts, statuses
from bindwright.plan.context import Context
from bindwright.plan.families import containers, objects
from bindwright.plan.families.callbacks import python_call
from bindwright.plan.families.scalars import is_buffer_element
from bindwright.plan.families.value import Travel, Value
from bindwright.plan.tables import Need, Unbindable
from bindwright.preset.schema import ValueRule

_STREAMS = ("std::basic_istream<char>", "std::basic_ostream<char>")
_COLLECTIONS = ("sequence", "mapping", "set")


class Argument(Struct, kw_only=True):
    name: str
    key: str = "void"
    words: list[str] = []
    expression: str
    annotation: str = ""
    output: str = ""  # the annotation of what it returns, if it does
    before: list[str] = []
    requires: list[str] = []  # statements before the call that may raise
    after: list[str] = []
    checks: list[str] = []  # statements after the call that may raise
    needs: dict[str, Need] = {}
    includes: tuple[str, ...] = ()
    value: Value | None = None
    rank: int = 50

    @property
    def is_passed(self) -> bool:
        return "out" not in self.words and "hidden" not in self.words

    @property
    def spec(self) -> str:
        return " ".join([f"{self.name}: {self.key}", *dict.fromkeys(self.words)])


class ArgumentPlanner:
    def __init__(
        self,
        context: Context,
        parameters: Sequence[Parameter],
        names: Sequence[str],
        rules: Sequence[ValueRule],
        function: Function,
    ) -> None:
        self._context, self._parameters, self._names, self._rules = context, parameters, names, rules
        self._is_constructor = function.role == "constructor"
        # The stream lasts for one call, so it is no use to a class that would hold on to it.
        self._reads_streams = not self._is_constructor and context.points_to(function.scope).isdisjoint(_STREAMS)
        ruled = {index: rule.count for index, rule in enumerate(rules) if rule.count is not None}
        for index, rule in enumerate(rules):
            if (
                names[index] == "self"
                or rule.value
                or rule.by
                or (rule.direction in ("out", "inout") and not rule.count)
            ):
                ruled.setdefault(index, False)
        self._ends = {end: begin for end, begin in counts.find_ends(parameters).items() if begin not in ruled}
        self.links = counts.find_counts(parameters, ruled | dict.fromkeys([*self._ends, *self._ends.values()], False))
        self._user_data = self._find_user_data()

    def plan(self, index: int) -> Argument:
        parameter, rule = self._parameters[index], self._rules[index]
        if rule.value is not None:
            return self._hidden(index, rule.value)
        if index in self._ends:
            begin = self._ends[index] + 1
            return self._hidden(index, f"static_cast<{parameter.type.name}>(bw[{begin}].p) + bw[{begin}].n")
        if index in self._user_data.values():
            callback = next(at for at, data in self._user_data.items() if data == index)
            return self._hidden(index, f"bw[{callback + 1}].p")
        type = self._context.spelled[rule.cast] if rule.cast else parameter.type
        if rule.const is not None and (type.is_reference or type.kind is Kind.POINTER):
            target = type.target.with_const(rule.const)
            type = target.reference() if type.is_reference else target.pointer()
        argument = self._of_type(index, type, rule)
        if type != parameter.type:
            argument.expression = f"(bwrt::Same<{parameter.type.name}>)({argument.expression})"
        if index in self.links.values() and not any(
            self._rules[at].direction == "out" for at, to in self.links.items() if to == index
        ):
            argument.words.append("count")
        if isinstance(rule.length, str) and "buffer" in argument.words:
            too_short = f'bwrt::fail("ValueError", "the buffer `{argument.name}` is too short");'
            argument.requires = [f"if (bw[{index + 1}].n < static_cast<std::size_t>({rule.length})) {too_short}"]
            argument.words = [word for word in argument.words if not word.startswith("least=")]
        if argument.name == "self" and rule.lends is False:
            argument.words.append("detached")
        is_null_by_default = parameter.default is not None and parameter.default.code == "nullptr"
        refuses_null = parameter.non_null or (rule.nullable is False and not is_null_by_default) or rule.by == "ref"
        if argument.name == "self" or (refuses_null and not rule.nullable):
            argument.words += ["nonnull"] * ("None" in argument.annotation)
            argument.annotation = argument.annotation.removesuffix(" | None")
        for word, wanted in (("consumed", rule.consumed), ("expires", rule.destroyed), ("recalls", rule.invalidates)):
            is_object = argument.value is not None and argument.value.family in ("class", *_COLLECTIONS)
            argument.words += [word] * bool(wanted and is_object and "moved" not in argument.words)
        return argument

    def _of_type(self, index: int, type: Type, rule: ValueRule) -> Argument:
        if "__va_list_tag" in type.name:
            raise Unbindable("it takes a va_list", "an adapter function with fixed parameters", "variadic")
        if index in self._user_data:
            return self._callback(index, type)
        if (
            type.kind in (Kind.POINTER, Kind.REFERENCE)
            and type.target.name in _STREAMS
            and (self._reads_streams or rule.direction)
        ):
            return self._stream(index, type)
        if type.is_reference and rule.by == "ptr":
            argument = self._pointer(index, type.target.pointer(), rule)
            argument.expression = f"*{argument.expression}"
            argument.words.append("nonnull")
            argument.annotation = argument.annotation.removesuffix(" | None")
            return argument
        if type.kind is Kind.POINTER and rule.by == "val":
            return self._pointer_to_copy(index, type.target)
        if type.kind is Kind.POINTER:
            return self._pointer(index, type, rule)
        if type.is_reference and type.target.kind is Kind.ARRAY:
            argument = self._buffer(index, type.target.target, type.target.size)
            argument.words.append("nonnull")
            argument.expression = f"*static_cast<bwrt::Pointer<{type.target.name}>>(bw[{index + 1}].p)"
            return argument
        if type.kind is Kind.REFERENCE and not type.target.const:
            return self._mutable(index, type.target, rule, is_pointer=False)
        return self._input(index, type, rule)

    def _new(self, index: int, value: Value, expression: str, words: Sequence[str], need: Need = Need.IN) -> Argument:
        return Argument(
            name=self._names[index],
            key=value.key,
            words=[*value.words, *words],
            expression=expression,
            annotation=value.accepts,
            needs=value.needs(need),
            value=value,
            rank=value.rank,
        )

    def _hidden(self, index: int, expression: str) -> Argument:
        return Argument(name=self._names[index], words=["hidden"], expression=expression)

    def _input(self, index: int, type: Type, rule: ValueRule) -> Argument:
        value, slot = self._context.value(type.referent), f"bw[{index + 1}]"
        if value.travel is not Travel.ADDRESS:
            argument = self._new(index, value, value.take(slot), [])
            if type.kind is Kind.REFERENCE:
                # A result may refer to it, so it has to last as long as the thunk.
                argument.before, argument.expression = [f"const auto a{index} = {argument.expression};"], f"a{index}"
            return argument
        if type.kind is Kind.REFERENCE:
            return self._new(index, value, value.place(slot, const=True), ["ref", "const"])
        if value.family != "class":
            return self._new(index, value, value.take(slot), [])
        if not value.copyable and not value.movable:
            raise Unbindable(f"`{value.cpp}` can be neither copied nor moved into it")
        if value.copyable and not rule.consumed:
            copy = value.take(slot) if type.kind is not Kind.RVALUE else f"bwrt::Same<{value.cpp}>({value.take(slot)})"
            return self._new(index, value, copy, ["const"])
        return self._new(index, value, f"bwrt::move({value.place(slot)})", ["moved"])

    def _stream(self, index: int, type: Type) -> Argument:
        """An input stream is passed as its text. An output stream's text is returned."""
        value, is_input = self._context.value(STRING), "istream" in type.target.name
        text = value.place(f"bw[{index + 1}]")
        argument = self._new(index, value, f"{'&' * (type.kind is Kind.POINTER)}a{index}", [] if is_input else ["out"])
        argument.includes = ("sstream",)
        if is_input:
            argument.before, argument.rank = [f"std::istringstream a{index}({text});"], 48
        else:
            argument.before, argument.after = [f"std::ostringstream a{index};"], [f"{text} = a{index}.str();"]
            argument.output = value.gives
        return argument

    def _pointer_to_copy(self, index: int, target: Type) -> Argument:
        value = self._context.value(target)
        argument = self._new(index, value, f"&a{index}", [])
        argument.before = [f"{value.cpp} a{index} = {value.take(f'bw[{index + 1}]')};"]
        return argument

    def _pointer(self, index: int, type: Type, rule: ValueRule) -> Argument:
        context, target, slot = self._context, type.target, f"bw[{index + 1}]"
        is_array = index in self.links or index in self._ends.values()
        if is_array and rule.direction == "out":
            return self._array_out(index, target, rule)
        if target.name == "char" and target.const:
            words = ["sized"] * is_array + ([f"link={self.links[index] + 1}"] if index in self.links else [])
            return self._new(index, context.value(type), f"static_cast<const char*>({slot}.p)", words)
        least = rule.length if isinstance(rule.length, int) else self._parameters[index].extent
        if is_array or least or (is_buffer_element(target) and rule.direction not in ("out", "inout")):
            return self._buffer(index, target, least or int(not is_array and target.kind is not Kind.VOID))
        if target.kind is Kind.POINTER and target.target.name == "char" and not rule.direction:
            raise Unbindable("a `char**` does not say how many strings it has", '`count`, or `direction = "out"`')
        if target.kind is Kind.FUNCTION:
            context.value(type)
        status = context.rules.of_type(target).status
        if status and not target.const and not rule.direction and self._names[index] != "self":
            before, checks = statuses.as_parameter(context, target, status, f"a{index}")
            return Argument(
                name=self._names[index], words=["hidden"], expression=f"a{index}", before=before, checks=checks
            )
        if not target.const:
            return self._mutable(index, target, rule, is_pointer=True)
        value = context.value(target)
        if value.travel is not Travel.ADDRESS:
            return self._buffer(index, target, 1)
        argument = self._new(index, value, f"static_cast<{value.cpp} const*>({slot}.p)", ["ptr", "const"])
        argument.annotation += " | None"
        return argument

    def _mutable(self, index: int, target: Type, rule: ValueRule, *, is_pointer: bool) -> Argument:
        """Plan a non-const pointer or reference."""
        value, slot = self._context.value(target), f"bw[{index + 1}]"
        stays = value.family == "class" or (not is_pointer and value.family in (*_COLLECTIONS, "function"))
        stays |= value.family == "caster" and target.template == "Eigen::Ref"
        # A constructor returns only its object.
        stays |= self._is_constructor
        by_default = "in" if stays else "out" if is_pointer or value.family == "pointer" else "inout"
        direction = rule.direction or by_default
        words = [] if direction == "in" else [direction]
        if value.travel is Travel.ADDRESS:
            expression = f"static_cast<{value.pointer}>({slot}.p)" if is_pointer else value.place(slot)
            if rule.consumed and is_pointer and value.family != "class":
                expression = f"({slot}.p ? new {value.cpp}({value.take(slot)}) : nullptr)"
            words += ["ptr" if is_pointer else "ref"] * (direction == "in")
            words += ["recalls"] * (direction == "in" and value.family in _COLLECTIONS)
            argument = self._new(index, value, expression, words, Need.IN | Need.OUT)
            argument.annotation += " | None" * ("ptr" in words)
            if value.family == "class" and direction != "in":
                self._context.constructed.add(target.name)
        else:
            argument = self._new(index, value, f"{'&' * is_pointer}a{index}", words, Need.IN | Need.OUT)
            argument.before = [
                f"{value.cpp} a{index}{{}};" if direction == "out" else f"{value.cpp} a{index} = {value.take(slot)};"
            ]
            argument.after = [value.show(slot, f"a{index}")] * (direction != "in")
        if direction != "in":
            argument.output = value.gives
            argument.words += ["owned"] * bool(rule.owned or rule.deleter)
        return argument

    def _buffer(self, index: int, element: Type, least: int) -> Argument:
        cell = element
        while cell.kind is Kind.ARRAY:
            cell, least = cell.target, least * cell.size
        if cell is not element and index in self.links:
            raise Unbindable("its count is of rows, not of values", "an adapter function")
        key, needs, annotation = containers.storage(self._context, cell)
        words = ["buffer"] + ["const"] * element.const + [f"least={least}"] * bool(least)
        if index in self.links:
            words.append(f"link={self.links[index] + 1}")
        elif element.kind is Kind.VOID:
            needs, annotation = objects.void_handle(self._context).needs(Need.IN), f"{annotation} | Handle"
        return Argument(
            name=self._names[index],
            key=key,
            words=words,
            expression=f"static_cast<bwrt::Pointer<{element.spelling}>>(bw[{index + 1}].p)",
            annotation=f"{annotation} | None",
            needs=needs,
            rank=70,
        )

    def _array_out(self, index: int, element: Type, rule: ValueRule) -> Argument:
        """Python passes the capacity, and gets back as many values as `length` says were written."""
        is_text = element.kind is Kind.VOID or element.name in ("char", BYTE.name)
        value = self._context.value(STRING if is_text else instance_of("std::vector", element))
        capacity = f"bw[{self.links[index] + 1}].i"
        argument = self._new(index, value, f"({element.name}*)a{index}.data()", ["out"], Need.IN | Need.OUT)
        argument.before = [f"auto& a{index} = {value.place(f'bw[{index + 1}]')}; a{index}.resize({capacity});"]
        if rule.length is not None:
            argument.checks = [
                f"if (auto n = static_cast<long long>({rule.length}); n < {capacity}) a{index}.resize(n < 0 ? 0 : n);"
            ]
        argument.words += ["bytes"] * (is_text and element.name != "char")
        argument.includes = ("string",) if is_text else ("vector",)
        argument.output = "bytes" if "bytes" in argument.words else value.gives
        return argument

    def _find_user_data(self) -> dict[int, int]:
        """Map each C callback to the `void*` that is handed back to it."""
        parameters, found = self._parameters, {}
        data = [at for at, p in enumerate(parameters) if p.type.name == "void *" and at not in self.links]
        callbacks = [
            at for at, p in enumerate(parameters) if p.type.kind is Kind.POINTER and p.type.target.kind is Kind.FUNCTION
        ]
        for index in callbacks:
            named = [at for at in data if self._rules[index].user_data in (parameters[at].name, str(at))]
            is_plain = (
                len(data) == len(callbacks) == 1
                and [p.name for p in parameters[index].type.target.parts[1:]].count("void *") == 1
            )
            if named or is_plain:
                found[index] = (named or data)[0]
        return found

    def _callback(self, index: int, type: Type) -> Argument:
        result, *types = type.target.parts
        data = max((at for at, part in enumerate(types) if part.name == "void *"), default=None)
        if data is None or type.target.size:
            raise Unbindable("its callback is not handed the `void*`, or is variadic")
        parameters = [Parameter("", part) for part in types]
        call = python_call(self._context, self._names[index], parameters, result, noexcept=True, hidden=data)
        body = f"{call.signature} bwrt::Callback bw_call(a{data}, bw_signature); {call.body}"
        closure = f"+[]({call.parameters}) -> bwrt::Same<{result.spelling}> {{ {body} }}"
        expression = f"(bw[{index + 1}].p ? {closure} : nullptr)"
        return Argument(
            name=self._names[index],
            key="callable",
            expression=expression,
            annotation=f"{call.annotation} | None",
            needs=call.needs,
        )
