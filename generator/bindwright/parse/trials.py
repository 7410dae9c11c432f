"""Finds which of many pieces of C++ do not compile, in few parses and on several cores."""

import os
import re
import zlib
from collections.abc import Callable, Container, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

from bindwright.parse.diagnostics import Trial

Attempt = Callable[[list[str]], Trial]
Numbered = list[tuple[int, str]]

# A batch with an error is parsed again, so small ones waste less; but each instantiates the common templates anew.
# The size does not depend on the machine, because it decides which of its errors a piece is reported with.
_FEWEST_IN_A_BATCH = 1200
# After that many, a batch ends at about one piece in this many. The piece's own text decides, so that adding or
# removing one leaves the other batches as they were, and their answers can come from the cache.
_ENDS_A_BATCH = 300
_MOST_THREADS = 4  # each may take a gigabyte
_MOST_ALIKE = 100
_WORD = re.compile(r"\w+")
_QUOTED = re.compile(r"'([^']*)'")
_MOST_ROUNDS = 12  # what still fails after this many is left for the real compiler to find


def find_errors(attempt: Attempt, pieces: Sequence[str], tied: Container[int]) -> dict[int, str]:
    """`tied` pieces do not compile without each other, so they stay in one batch."""
    batches = _in_batches(pair for pair in enumerate(pieces) if pair[0] not in tied)
    batches[-1] += (pair for pair in enumerate(pieces) if pair[0] in tied)
    with ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), _MOST_THREADS)) as pool:
        found = pool.map(lambda batch: _errors_in(attempt, batch, tied), reversed(batches))
        return dict(sorted(pair for errors in found for pair in errors.items()))


def _in_batches(pieces: Iterable[tuple[int, str]]) -> list[Numbered]:
    batches: list[Numbered] = [[]]
    for number, piece in pieces:
        if len(batches[-1]) >= _FEWEST_IN_A_BATCH and zlib.crc32(piece.encode()) % _ENDS_A_BATCH == 0:
            batches.append([])
        batches[-1].append((number, piece))
    return batches


def _errors_in(attempt: Attempt, batch: Numbered, tied: Container[int]) -> dict[int, str]:
    found: dict[int, str] = {}
    for _ in range(_MOST_ROUNDS):
        if not batch:
            break
        failures, in_headers = attempt([piece for _, piece in batch])
        if in_headers and not failures:
            return found | _bisect(attempt, [pair for pair in batch if pair[0] not in tied], in_headers[0])
        found |= {batch[at][0]: error for at, error in failures.items()}
        if in_headers and len(batch) > 2 * _MOST_ALIKE:
            # What failed may hide the same failure in pieces just like it, and those alone are quick to read again.
            failed = [batch[at][1] for at in failures]
            others = [pair for pair in batch if pair[0] not in found and pair[0] not in tied]
            found |= _errors_in(attempt, _most_alike(others, failed), ())
        # Clang reports a failed instantiation only for its first user, so the others are asked again.
        batch = [pair for pair in batch if pair[0] not in found] if in_headers else []
    return found


def _most_alike(batch: Numbered, failed: Sequence[str]) -> Numbered:
    def words(piece: str) -> frozenset[str]:
        return frozenset(_WORD.findall(piece.partition("\n")[2]))

    def likeness(pair: tuple[int, str]) -> float:
        own = words(pair[1])
        return max(len(own & other) / (len(own | other) or 1) for other in examples)

    examples = list(dict.fromkeys(map(words, failed)))[:_MOST_ALIKE]
    return sorted(sorted(batch, key=likeness, reverse=True)[:_MOST_ALIKE])


def _bisect(attempt: Attempt, batch: Numbered, message: str) -> dict[int, str]:
    """Find the pieces behind an error that clang traces to none."""
    if len(batch) < 2:
        return {number: message for number, _ in batch}
    first = _suspects(batch, message) or batch[: len(batch) // 2]
    taken = {number for number, _ in first}
    return _errors_in(attempt, first, ()) | _errors_in(attempt, [pair for pair in batch if pair[0] not in taken], ())


def _suspects(batch: Numbered, message: str) -> Numbered:
    """Return the pieces that have the rarest of the names which the error quotes, if those are few."""
    names = _WORD.findall(" ".join(_QUOTED.findall(message)))
    having = ([pair for pair in batch if name in pair[1]] for name in dict.fromkeys(names))
    return min((found for found in having if 0 < len(found) < len(batch) // 4), key=len, default=[])
