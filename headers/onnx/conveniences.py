"""What is simpler to add in Python: iteration, and named codes."""

from __future__ import annotations

from ._support import extends, package

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from . import Node, Use


@extends("StatusError")
class _StatusError:
    @staticmethod
    def named_code(code: int) -> int:
        import enum

        # The library's own enum is scoped, so its members are not integers.
        make_enum: Any = enum.IntEnum
        return make_enum("StatusCode", {one.name: one.value for one in package.Common.StatusCode})(code)


@extends("Graph")
class _Graph:
    def __iter__(self: Any) -> Iterator[Node]:
        """Yield the nodes that it has now, apart from those that the loop destroys before it reaches them."""
        return (node for node in self.nodes() if not node.isNull())


@extends("Value")
class _Value:
    def uses(self: Any) -> list[Use]:
        """Return each `user` node, with the `offset` of this value among its inputs."""
        from types import SimpleNamespace

        uses: Any = [SimpleNamespace(user=use.user, offset=use.offset) for use in self.raw_uses()]
        return uses
