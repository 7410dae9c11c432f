"""What a `bindwright.toml` may say. docs/presets.md describes each key."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

Names = str | list[str]
Identifier = Annotated[str, Meta(pattern=r"^[^\W\d]\w*$")]
NameWithCaptures = Annotated[str, Meta(pattern=r"^([^\W\d]|\{\w+\})(\w|\{\w+\})*$")]
DottedName = Annotated[str, Meta(pattern=r"^([^\W\d]\w*(\.[^\W\d]\w*)*)?$")]


def as_list(names: Names | None) -> list[str]:
    return [names] if isinstance(names, str) else names or []


class _Table(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class ValueRule(_Table, frozen=True, kw_only=True):
    """Changes a parameter, a result, or the object that a method is called on."""

    name: Identifier | None = None
    cast: str | None = None
    by: Literal["ref", "val", "ptr"] | None = None
    const: bool | None = None
    bytes: bool | Literal["values"] | None = None
    value: str | None = None

    # For a function pointer: the rules of its own parameters, which take `count`, `length`, `array` and `bytes`.
    params: "dict[str, ValueRule] | None" = None
    # The rest are the keys of a contract. One that names a parameter takes its name, or its position from 0.

    # An output starts as zero, may be left out, and then joins the result. Unset, the type decides.
    direction: Literal["in", "out", "inout"] | None = None
    # The pointer is to the first of several values, so it takes a buffer or a sequence and is never an output.
    array: bool | None = None
    # This parameter holds the pointer's extent: check it against the buffer, and fill it in if it is left out and has
    # no C++ default. If it is a pointer, it carries the capacity in and the length out.
    count: int | str | bool | None = None
    # The least that a buffer must hold, as a number or as C++ over the parameters, which is worked out without
    # overflow and passes if negative. For a result or a field, its length, in which `self` may appear.
    length: int | str | None = None
    # What `count` and `length` measure. The default is elements.
    unit: Literal["elements", "bytes"] | None = None
    # This parameter is the pointer's end, so Python passes one buffer for the two.
    end: int | str | bool | None = None
    # This `void*` parameter is handed back to the C callback, so Python passes one callable for the two.
    user_data: int | str | None = None
    # These bytes are text that ends in a NUL, which C++ does not write to. So it takes a `str`, or gives one.
    text: bool | None = None
    # This is the format of a function like `printf`. Python passes finished text, and nothing for the `...`.
    format: bool | None = None
    # False refuses None. True accepts it even for a buffer whose `count` or `length` is not zero.
    nullable: bool | None = None

    # Keep the argument, or `self`, alive after the call, and refuse a number that has no address of its own.
    # "pointees" keeps only what it kept or borrowed from. "if_stored" keeps it only if, after the call, a search of
    # the keeper's fields finds an address inside it.
    keep: bool | Literal["pointees", "if_stored"] | None = None
    # Each of these does the keeping: "self", "module", "result" or a parameter. The default is `self`, or else the
    # first argument if that is another object, or else the module.
    kept_by: list[int | str] | None = None
    # The address goes only into fields of the keeper that can be searched, so let go once none of them holds it.
    kept_in_fields: bool | None = None
    # On `self` or an object with `kept_in_fields` arguments: the call may overwrite its fields, so search them again.
    releases: bool | None = None
    # The call undoes one earlier keeping of this argument by the same keeper, which lets go when none is left.
    unkeeps: bool | None = None
    # The result and the outputs keep this argument, or `self`, alive; with "pointees", only what it kept or borrowed
    # from. False on the result says that it depends on nothing.
    lends: bool | Literal["pointees"] | None = None

    # Python frees this result or output, with `deleter` or else with `delete`. Text is freed once it is copied.
    owned: bool | str | None = None
    deleter: str | None = None
    # Nothing frees this result or output unasked, but `module.delete` and `with` may: with this function, or if
    # true with `delete`.
    deletable: bool | str | None = None
    # C++ may take this object over, so one that is Python's only by inference stops being freed automatically.
    may_take: bool | None = None
    # C++ takes the object over, and it raises afterwards.
    consumed: bool | None = None
    # C++ frees the object: it raises afterwards, and Python does not free it again.
    destroyed: bool | None = None
    # "self", "module", "result" or a parameter takes the object over, and it stays usable as borrowed from that owner.
    adopted_by: int | str | None = None

    # The call frees all that this object lent, which raises afterwards without any check.
    invalidates: bool | None = None
    # The result lies in storage that this field of `self` owns, written as "ns::Class::field". True says that it may
    # be any field, so search those that own storage for it.
    points_into: str | bool | None = None
    # The call may move or free the storage of these fields of this object, or of any if true. Beforehand, refuse if
    # NumPy uses that storage. Afterwards, invalidate each wrapper or iteration whose element moved or went.
    moves: list[str] | bool | None = None
    # Of those, the fields whose elements may also be shifted or overwritten in place, as by a vector's `erase`, so
    # that an address which is still inside the storage may now hold another element.
    shifts: list[str] | None = None


class Check(_Table, frozen=True, kw_only=True):
    """A C++ condition that must hold, or the call raises.

    It names a parameter by its C++ name, or as `arg0`, `arg1`... if it has none. `bwrt_field(ns::Class::name)` is a
    data member of `self` that is not public.
    """

    require: str
    raises: Literal["ValueError", "IndexError", "KeyError", "TypeError", "RuntimeError", "OSError", "OverflowError"] = (
        "ValueError"
    )
    message: str = ""


class Status(_Table, frozen=True, kw_only=True):
    """How to read a status type. Each value is C++ in which `status` is the object."""

    ok: str
    message: str = '""'
    code: str = "0"
    value: str | None = None
    create: str | None = None
    destroy: str | None = None
    exception: Identifier = "StatusError"


class Container(_Table, frozen=True, kw_only=True):
    """Gives a type the behaviour of a standard one."""

    like: Literal["vector", "deque", "map", "set", "span", "string", "optional", "variant", "unique_ptr", "function"]
    stable: bool = False
    append: str | None = None
    text: str | None = None


class Caster(_Table, frozen=True, kw_only=True):
    """Converts a type through the pybind11 caster in `header`."""

    header: str
    annotation: str = "typing.Any"


class Array(_Table, frozen=True, kw_only=True):
    """Makes a matrix or image class a buffer. Each value but `make` is C++ in which `self` is the object."""

    data: str
    shape: list[str]
    format: str  # a `char`, as in Python's `struct` module
    strides: list[str] = []  # in bytes; by default the rows lie one after another
    dimensions: str | None = None  # how many of `shape` are used, if not all
    # A copy of the object shares its memory and keeps that alive, so an array outlasts any change to the object.
    shared: bool = False
    # An object over the memory of `array`, which has `data`, `dimensions`, `shape`, `strides` and `format`.
    make: str | None = None

    accepts: str | None = None  # a condition on `array`; any other is refused


class Rule(_Table, frozen=True, kw_only=True):
    match: Names
    exclude: Names | None = None
    derives: str | None = None
    under_comment: Names | None = None
    returns: Names | None = None
    beside: str | None = None

    skip: bool | None = None
    bind: bool | None = None
    name: NameWithCaptures | None = None
    namespace: DottedName | None = None
    snake_case: bool | None = None
    opaque: bool | None = None
    private: bool | None = None
    read_only: bool | None = None
    properties: bool | None = None
    instances: list[str] | dict[Identifier, str] | None = None
    # The types that a function template is tried with when no rule lists its `instances`. False means none, and true
    # the usual ones, even beside `instances`.
    default_instances: bool | list[str] | None = None
    methods: Names | None = None
    exception: bool | None = None
    overridable: bool | None = None
    native_array: bool | None = None
    holds_pointers: bool | None = None
    copyable: bool | None = None  # false offers no copy of the class, though C++ would compile one
    heap: bool | None = None  # C++ that is not bound here may delete its objects
    deleter: str | None = None
    retain: str | None = None
    container: Container | None = None
    array: Array | None = None
    status: Status | None = None
    caster: Caster | None = None

    bytes: bool | Literal["values"] | None = None
    release_gil: bool | Literal["with_callbacks"] | None = None
    noexcept: bool | None = None  # an exception from a callback cannot pass through the call
    inferred_checks: bool | None = None  # false drops the `before` checks that were inferred
    before: list[Check | str] = []
    after: list[Check | str] = []
    this: ValueRule | None = field(default=None, name="self")
    result: ValueRule | None = None
    params: dict[str, ValueRule] = {}


class Library(_Table, frozen=True, kw_only=True):
    """Where a library comes from. Its paths are relative to what was fetched, or else to the preset."""

    pypi: str | None = None
    conda: Names | None = None
    pkg_config: Names | None = None
    include_dirs: list[str] = []
    lib_dirs: list[str] = []
    link: list[str] = []
    sources: list[str] = []
    read: list[str] = []  # globs of source files whose bodies are evidence, and which are not compiled


class PresetFile(_Table, frozen=True, kw_only=True):
    format: Literal[1] = 1
    module: str | None = None
    version: str | None = None
    inherit: Names | None = None
    headers: list[str] = []
    adapters: list[str] = []
    python: list[str] = []
    scope: list[str] = []
    root: Names | None = None
    std: str | None = None
    defines: list[str] = []
    imports: list[str] = []
    pointer_api: bool | None = None
    threads: bool | None = None
    library: Library | list[Library] = []
    rule: list[Rule] = []
