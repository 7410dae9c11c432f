"""One class, function or attribute of a stub, as templates/stub_members.pyi.j2 lays it out."""

from msgspec import Struct


class Member(Struct):
    name: str
    head: str
    decorators: list[str] = []
    doc: str = ""
    is_block: bool = False  # it ends in a colon and needs a body
    members: "list[Member]" = []
