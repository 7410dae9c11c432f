"""Finds the thunks behind an error that the real compiler traces to no line of a shard, by compiling parts of it.

That happens when an implicit member, such as an assignment, needs a template that fails.
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bindwright.compile.blame import refusal
from bindwright.plan.data.outcomes import Unbindable
from bindwright.processes import attempt
from bindwright.render.cpp.pieces import Piece
from bindwright.render.cpp.sources import Source

_PART = "part_of_a_shard.cc"


def thunks_at_fault(shard: Source, command: Sequence[str], folder: Path) -> dict[str, Unbindable]:
    """Return nothing if the shard fails even without its thunks, or does not fail with them."""
    opening, *pieces = shard.pieces
    pieces_of = Counter(piece.owner for piece in pieces)
    # An overrider is a class in several pieces, which the thunks that make one need.
    overriders = [piece for piece in pieces if piece.is_override or (piece.owner and pieces_of[piece.owner] > 1)]
    thunks = [piece for piece in pieces if piece.owner and pieces_of[piece.owner] == 1 and not piece.is_override]

    def first_error(chosen: list[Piece]) -> str:
        (folder / _PART).write_text(Source([opening, *overriders, *chosen]).text, encoding="utf-8")
        _, output = attempt([*command, "-fsyntax-only", _PART], "Check CXX.", folder)
        return next((line.partition("error: ")[2] for line in output.splitlines() if "error: " in line), "")

    def search(chosen: list[Piece]) -> dict[str, Unbindable]:
        if not (error := first_error(chosen)):
            return {}
        if len(chosen) == 1:
            return {chosen[0].owner: refusal(error)}
        middle = len(chosen) // 2
        return search(chosen[:middle]) | search(chosen[middle:])

    return search(thunks) if thunks and not first_error([]) else {}
