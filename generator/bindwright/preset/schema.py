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
    direction: Literal["in", "out", "inout"] | None = None
    count: str | bool | None = None
    length: int | str | None = None
    value: str | None = None
    nullable: bool | None = None
    owned: bool | str | None = None
    deleter: str | None = None
    consumed: bool | None = None
    destroyed: bool | None = None
    keep: bool | None = None
    lends: bool | None = None
    invalidates: bool | None = None
    user_data: str | None = None


class Check(_Table, frozen=True, kw_only=True):
    """A C++ condition that must hold, or the call raises."""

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
    methods: Names | None = None
    exception: bool | None = None
    overridable: bool | None = None
    native_array: bool | None = None
    holds_pointers: bool | None = None
    deleter: str | None = None
    retain: str | None = None
    container: Container | None = None
    status: Status | None = None
    caster: Caster | None = None

    bytes: bool | Literal["values"] | None = None
    release_gil: bool | None = None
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
