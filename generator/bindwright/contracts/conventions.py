"""What do names suggest? This is the only module that reads meaning into one, and it always asks the types too."""

import re
from collections.abc import Container, Sequence
from itertools import pairwise

from bindwright.model import Function, Kind, Parameter, Type

_LENGTHS = {"len", "length", "size", "count", "cnt", "sz", "capacity", "cap", "bytes", "nbytes"}
_NUMBER_OF = {"n", "num", "nb", "cb", "number", "of", "nmemb", "nelem", "nelems", "nitems", "nchars"}
_ANY_ARRAY = {"data", "buf", "buffer", "array", "items", "elements", "elems", "values", "input", "output", "in", "out"}
_NAMES = {"name", "path", "filename", "file", "font", "url", "uri", "format", "fmt", "dir", "mode"}
_CONTEXTS = {"user", "userdata", "context", "ctx", "opaque", "cookie", "arg", "handle", "closure"}
_SINGLE = {"options", "opts", "settings", "params", "status", "flags", "stats", "attrs", "error", "result"}
_ONE_INTEGER = {"major", "minor", "patch", "micro", "version", "status", "code", "errcode", "errorcode", "errno"}
_ONE_INTEGER |= {"type", "written", "read", "channels", "stride", "pitch", "rows", "cols", "columns", "line", "column"}
_ONE_NUMBER = {"width", "height", "depth", "error", "err", "x", "y", "z", "w", "h", "dx", "dy", "offset", "erroroffset"}
_MANY = {"array", "list", "buf", "buffer", "table", "vector", "vec", "per", "each", "all"}
_TEXT = {"char", "text", "str", "string", "sptr", "utf"}
_UNSIGNED = {"u", "unsigned", "byte", "octet"}
_WRITTEN_TO = {"dst", "dest", "destination", "to", "target", "data", "err", "error", "errmsg", "ptr", "mem"}
_CALLABLES = {"f", "fn", "fun", "func", "function", "functor", "callable", "callback", "cb", "pred", "predicate"}
_NO_VALUE = {"it", "iter", "iterator", "sentinel", "compare", "comparator", "visitor", "handler", "alloc"}
_NO_VALUE |= {"allocator", "deleter"}
_NO_VALUE |= {"stream", "traits", "policy", "factory", "sink", "mutex", "clock", "duration", "sax", "archive"}
_STORES = re.compile(r"(?i)(^|_)(set|attach|register|install|add|init|reset|use|bind)|inplace")
_OPPOSITES = {"remove": "add", "unregister": "register", "detach": "attach", "unsubscribe": "subscribe"}


def words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)]


def _is_text(type: Type) -> bool:
    return type.target.kind is Kind.CHAR and type.target.const


def _is_most_of(count: Parameter) -> bool:
    """As `max_values` is, and not `max_value` or `max_bytes`."""
    parts = words(count.name)
    return parts[:1] == ["max"] and _is_plural(count.name) and _LENGTHS.isdisjoint(parts)


def _counted_thing(count: Parameter) -> str | None:
    """Return what a number is named as the length of: "dst" for `dstCapacity`, "" for `len`, None for `account`."""
    parts = words(count.name)
    if not parts:
        return "" if count.type.name == "unsigned long" else None
    if _is_most_of(count):
        return "".join(parts[1:])
    rest = [word for word in parts if word not in _LENGTHS and word not in _NUMBER_OF]
    if len(rest) < len(parts):
        return "".join(rest)
    joined = re.fullmatch(r"(\w+?)(?:len|length|size)|(?:num|n)(\w+s)|(arg)c", parts[0]) if len(parts) == 1 else None
    return joined and (joined[1] or joined[2] or "argv")


def _is_plural(name: str) -> bool:
    last = "".join(words(name)[-1:])
    return re.search(r"(?<![su])s$|array|list|data|buf", last) is not None and last not in _SINGLE


def _may_be_array(parameter: Parameter) -> bool:
    if parameter.type.kind is not Kind.POINTER or parameter.extent:
        return False
    target = parameter.type.target
    if target.kind is Kind.VOID:
        return _CONTEXTS.isdisjoint(words(parameter.name))
    if target.kind is Kind.RECORD:
        return _may_be_objects(parameter.name, target)
    return target.kind in (Kind.POINTER, Kind.ENUM) or target.is_number


def _may_be_objects(name: str, target: Type) -> bool:
    if target.template in ("std::basic_string", "std::vector") and not target.const:
        return False  # an output that grows
    # `HookList* hook_list` is named for what it is, and `Part* parts` for how many there are.
    is_named_for_type = name.lower().endswith(tuple(words(target.name)[-1:]))
    is_short = target.const and not target.is_standard and 0 < len(name) < 3
    return not is_named_for_type and (_is_plural(name) or is_short)


def _is_named_for(thing: str, array: Parameter) -> bool:
    parts = words(array.name)
    is_whole_name = "".join(parts).removesuffix("s") == thing.removesuffix("s")
    is_first_word = [thing] == parts[:1] and _is_plural(array.name)  # `table_count` for `table_tags`
    return bool(thing) and (is_whole_name or is_first_word or [thing] == parts[-1:])


def is_named_as_count_of(count: Parameter, array: Parameter) -> bool:
    """As `num_vertices` is of `vertices`, and not of `vertex_colors`."""
    return bool(thing := _counted_thing(count)) and "".join(words(array.name)) in (thing, f"{thing}s")


def _counts(count: Parameter, array: Parameter, *, is_before: bool) -> bool:
    is_by_pointer = count.type.kind is Kind.POINTER and not count.type.target.const
    number, thing = count.type.target if is_by_pointer else count.type, _counted_thing(count)
    if number.kind is not Kind.INT or number.size < 2 or thing is None:
        return False
    if count.default and count.default.value not in (0, -1, None) and number.signed:
        return False
    if is_by_pointer:
        return _carries_capacity(count, thing, array, is_before=is_before)
    if _is_text(array.type):
        return _counts_text(count, thing, array)
    if _is_most_of(count):
        return _is_named_for(thing, array) and not array.type.target.const  # the capacity of an output
    return _is_named_for(thing, array) or _counts_neighbour(number, thing, array, is_before=is_before)


def _carries_capacity(count: Parameter, thing: str, array: Parameter, *, is_before: bool) -> bool:
    target = array.type.target
    if target.const or target.kind is Kind.POINTER:  # beside constant data or a `T**`, it only receives a length
        return False
    follows_bytes = not is_before and (target.kind is Kind.VOID or (target.is_number and target.size == 1))
    return _is_named_for(thing, array) or (follows_bytes and not _LENGTHS.isdisjoint(words(count.name)[-1:]))


def _counts_text(count: Parameter, thing: str, text: Parameter) -> bool:
    is_length = "len" in count.name.lower() or not {"bytes", "nbytes", "nchars"}.isdisjoint(words(count.name))
    if not _NAMES.isdisjoint(words(text.name)[-1:]):
        return _is_named_for(thing, text) and (is_length or not count.type.signed)
    if thing == "max":  # only a limit, unless it is an `ssize_t`, whose -1 is the way to ask for all up to the NUL
        return is_length and count.type.name == "long"
    if thing:
        return _is_named_for(thing, text)
    return is_length or count.type.name == "unsigned long" or not _ANY_ARRAY.isdisjoint(words(text.name))


def _counts_neighbour(number: Type, thing: str, array: Parameter, *, is_before: bool) -> bool:
    """Say whether a number that is not named for the pointer beside it is its count all the same."""
    target = array.type.target
    if is_before and not target.const and target.kind is not Kind.VOID:
        is_one_pointer = target.kind is Kind.POINTER and bool(array.name) and not _is_plural(array.name)
        if looks_like_output(array) or (is_one_pointer and array.name not in _ANY_ARRAY):
            return False
    if target.kind is not Kind.RECORD and not target.const and _counted_thing(array) == "":
        return False  # the pointer is itself to a length
    return not thing or thing in _ANY_ARRAY or (not is_before and number.name == "unsigned long")


def _shares_count(first: Parameter, second: Parameter) -> bool:
    """Say whether two pointers side by side have one count, as in `dot(a, b, n)`."""
    a, b = first.type.target, second.type.target
    is_text = _is_text(first.type) or _is_text(second.type)
    return not is_text and (a.name == b.name or (a.kind is b.kind is Kind.FLOAT))


def find_counts(parameters: Sequence[Parameter], settled: Container[int] = ()) -> dict[int, int]:
    """Map each pointer's position to its count's, leaving out the pointers that are `settled`."""
    links: dict[int, int] = {}
    free = {at for at, parameter in enumerate(parameters) if _may_be_array(parameter) and at not in settled}
    for at, count in enumerate(parameters):
        thing = _counted_thing(count) or ""
        for array in sorted(free - {at}):
            if _is_named_for(thing, parameters[array]) and _counts(count, parameters[array], is_before=at < array):
                links.setdefault(array, at)
    for step in (-1, 1):
        for at, count in enumerate(parameters):
            array = at + step
            if at in links.values() or array not in free or array in links or array in links.values():
                continue
            # A length that follows text is about that text, even where it is not taken for its count.
            follows_text = step > 0 and at > 0 and parameters[at - 1].type.name == "const char *"
            if not follows_text and _counts(count, parameters[array], is_before=step > 0):
                links[array] = at
                while (array := array + step) in free and array not in links:
                    if not _shares_count(parameters[array], parameters[array - step]):
                        break
                    links[array] = at
    return links


def find_callback_counts(parameters: Sequence[Parameter]) -> dict[int, int]:
    """A callback's parameters often have no names, and C gives it `(int, char**)` as it gives `main`."""
    links = {at: count for at, count in find_counts(parameters).items() if parameters[count].type.kind is Kind.INT}
    count = None
    for at, parameter in enumerate(parameters):
        type = parameter.type
        if type.kind is Kind.POINTER and type.target.kind is Kind.POINTER and count is not None:
            is_output = looks_like_output(parameter) or (at > count + 1 and type != parameters[at - 1].type)
            if not is_output and (not parameter.name or _counted_thing(parameters[count]) is not None):
                links.setdefault(at, count)
        else:
            count = at if type.kind is Kind.INT and type.size >= 4 else None
    return links


def is_command_line(parameters: Sequence[Parameter], at: int) -> bool:
    """Say whether a pointer is the `argv` that follows an `argc`."""
    pair = [(one.name, one.type.kind) for one in parameters[max(at - 1, 0) : at + 1]]
    return pair == [("argc", Kind.INT), ("argv", Kind.POINTER)]


def ends_in_null(parameter: Parameter) -> bool:
    """Say whether a pointer to strings that has no count is a list of them, and so is no output."""
    type = parameter.type
    if type.kind is not Kind.POINTER or type.target.name not in ("char *", "const char *"):
        return False
    is_named_as_list = parameter.name in ("argv", "envp", "attr") or _is_plural(parameter.name)
    return type.target.const or (type.target.target.const and is_named_as_list and not looks_like_output(parameter))


def is_named_as_text(written_type: str) -> bool:
    """As `xmlChar*` is, and neither `unsigned char*` nor `guchar*`."""
    parts = words(re.sub(r"\b(const|(un)?signed char)\b", "", written_type))
    return not _TEXT.isdisjoint(parts) and _UNSIGNED.isdisjoint(parts)


def gives_text(function: Function) -> bool:
    """Say whether a returned pointer to bytes is text."""
    is_named_so = not (_TEXT - {"char"}).isdisjoint(words(function.name)[-2:]) and function.result.target.const
    return is_named_so or is_named_as_text(function.written_result)


def may_be_read_text(function: Function, at: int) -> bool:
    parameter = function.parameters[at]
    is_buffer = looks_like_output(parameter) or not _WRITTEN_TO.isdisjoint(words(parameter.name))
    return not is_buffer and not parameter.extent and not re.search(r"buf|cpy|cat$", parameter.name + function.name)


def is_like_printf(function: Function) -> bool:
    is_format = not {"fmt", "format", "msg", "message"}.isdisjoint(words(function.parameters[-1].name))
    name = function.name.lower()
    return "printf" in name or (is_format and not re.search(r"scan|pack|parse|build", name))


def is_internal(scope: str, name: str) -> bool:
    """Say whether a name says that the library's users are not meant to call it."""
    namespaces = scope.partition("<")[0].split("::")
    return name.startswith("_") or any(
        re.fullmatch(r"_*(details?|internal|impl|priv(ate)?)_*|\w+_internal", one) for one in namespaces
    )


def kind_of_template_parameter(name: str, parameters: Sequence[Parameter]) -> str:
    """Return "callable", "collection", "character" or "other" if no plain value will do for it, and else "value".

    `parameters` are those of the function that have it as their type.
    """
    last = [word for word in words(name) if word not in ("t", "type") and not word.isdigit()][-1:]
    if not _CALLABLES.isdisjoint(
        [*last, *(word for one in parameters for word in words(one.name)[-1:] if word != "f")]
    ):
        return "callable"
    if not {"container", "range", "sequence", "seq", "vector", "collection"}.isdisjoint(last):
        return "collection"
    if last in (["char"], ["ch"]):
        return "character"
    return "value" if _NO_VALUE.isdisjoint(last) else "other"


def counts_bytes(count: Parameter) -> bool:
    return not {"bytes", "nbytes", "cb"}.isdisjoint(words(count.name))


def is_size_times_count(size: Parameter, count: Parameter) -> bool:
    """As in `fread(buffer, size, nmemb)`."""
    are_numbers = size.type.kind is count.type.kind is Kind.INT
    return are_numbers and size.name == "size" and count.name in ("nmemb", "count", "n", "nitems", "nelem")


def find_ends(parameters: Sequence[Parameter]) -> dict[int, int]:
    """Map the position of each `begin` to that of its `end`. Two objects are more often two keys than a range."""
    return {at: at + 1 for at, (first, second) in enumerate(pairwise(parameters)) if _is_range(first, second)}


def _is_range(first: Parameter, second: Parameter) -> bool:
    if first.type.kind is not Kind.POINTER or first.type != second.type or first.type.target.kind is Kind.RECORD:
        return False
    may_be_two_outputs = not first.type.target.const and first.name not in ("begin", "first")
    are_named_so = re.search(r"(?i)beg|first|start", first.name) and re.search(r"(?i)end|last|stop", second.name)
    return bool(are_named_so) and not may_be_two_outputs


def looks_like_output(parameter: Parameter) -> bool:
    parts = words(parameter.name)
    return bool(parts) and (parts[0] in ("out", "output", "result", "ret", "retval") or parts[-1] == "out")


def may_receive_one_number(parameters: Sequence[Parameter], at: int) -> bool:
    """Say whether a pointer is named for a single number, as `int* width` is and `float* result` is not."""
    parameter, parts = parameters[at], words(parameters[at].name)
    target = parameter.type.target
    if target.kind not in (Kind.BOOL, Kind.INT, Kind.FLOAT) or (target.kind is Kind.INT and target.size == 1):
        return False
    parts = [word for word in parts if word not in ("out", "p", "ptr", "ret", "return") and not word.isdigit()]
    if not parts or not _MANY.isdisjoint(parts):
        return False
    if target.kind is not Kind.FLOAT and parts[0] in ("num", "n", "nb", "is", "has") and parts[1:]:
        return True
    is_measure = target.kind is not Kind.FLOAT and parts[-1] in _LENGTHS - {"bytes"} | _ONE_INTEGER
    # Beside a count, `double* x` is as likely to be all of the coordinates.
    has_count = any(
        one.type.kind is Kind.INT and (_counted_thing(one) is not None or len(one.name) < 2) for one in parameters
    )
    return (is_measure or parts[-1] in _ONE_NUMBER) and not (has_count and not _follows_output(parameters, at))


def _follows_output(parameters: Sequence[Parameter], at: int) -> bool:
    before = parameters[at - 1].type if at else None
    return before is not None and before.kind is Kind.POINTER and before.target.kind is Kind.POINTER


def scans_into_its_pack(function: Function) -> bool:
    """As `scan(text, &number, &word)` does."""
    return not {"scan", "scanf", "sscanf", "match", "consume", "extract"}.isdisjoint(words(function.name))


def suggests_storing(name: str) -> bool:
    return _STORES.search(name) is not None


def undoes_one_of(function: Function, others: Sequence[Function]) -> bool:
    """As `removeBody(T*)` undoes `addBody(T*)`."""
    own = words(function.name)
    if not own or own[0] not in _OPPOSITES:
        return False
    alike = (other for other in others if other.parameters and other.parameters[0].type == function.parameters[0].type)
    return any(words(other.name) == [_OPPOSITES[own[0]], *own[1:]] for other in alike)


def suggests_destroying(function: Function) -> bool:
    verbs = {"destroy", "free", "delete", "dispose"}
    parts = words(function.name)
    has_verb = not verbs.isdisjoint(parts[-1:] + parts[:2])
    return has_verb and function.result.kind is Kind.VOID and len(function.parameters) == 1


def suggests_adding_reference(function: Function) -> bool:
    return not {"ref", "retain", "addref", "incref", "reference", "acquire"}.isdisjoint(words(function.name))


def suggests_waiting(scope: str, name: str) -> bool:
    """Say whether a function with no body is the library's own way to lock or wait, as `Mutex::Lock` is."""
    own, all_words = words(name), {*words(scope.rpartition("::")[2]), *words(name)}
    is_primitive = not {"mutex", "cond", "condition", "semaphore", "latch", "barrier", "thread"}.isdisjoint(all_words)
    return is_primitive and "try" not in own and not {"lock", "wait", "await", "join", "acquire"}.isdisjoint(own)


def suggests_factory(function: Function) -> bool:
    return not {"create", "make", "new", "clone", "alloc", "release", "open"}.isdisjoint(words(function.name))


def length_method(methods: Sequence[Function], of: Function) -> str | None:
    """Return the method that gives the length of `data()`, or the limit of `operator[]`."""
    if of.name not in ("data", "operator[]"):
        return None
    names = ("size", "length") if of.name == "data" else ("size",)
    sizes = (m for m in methods if m.name in names and not m.parameters and m.result.kind is Kind.INT and m.is_public)
    return next((m.name for m in sizes if m.const or not of.const), None)


def is_keyed(methods: Sequence[Function]) -> bool:
    subscripts = (m for m in methods if m.name == "operator[]" and m.parameters)
    return any(m.name in ("find", "contains") for m in methods) or any(
        m.parameters[0].type.referent.kind is not Kind.INT for m in subscripts
    )
