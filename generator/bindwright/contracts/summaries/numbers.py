"""How large can a number get? An extent such as `3 * n` or `width * height` is a polynomial in the parameters."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

from msgspec import Struct

Term = tuple[tuple[int, ...], int]  # the positions of the parameters that are multiplied, and a coefficient


class Polynomial(Struct, frozen=True, cache_hash=True):
    terms: tuple[Term, ...] = ()

    def __add__(self, other: Polynomial) -> Polynomial:
        if not self.terms or not other.terms:
            return self if self.terms else other
        return _sum((*self.terms, *other.terms))

    def __sub__(self, other: Polynomial) -> Polynomial:
        return self + other * constant(-1)

    def __mul__(self, other: Polynomial) -> Polynomial:
        return _sum((tuple(sorted(a + b)), m * n) for a, m in self.terms for b, n in other.terms)

    @property
    def parameters(self) -> set[int]:
        return {position for factors, _ in self.terms for position in factors}

    @property
    def constant_term(self) -> int:
        return dict(self.terms).get((), 0)

    @property
    def parameter(self) -> int | None:
        """The position of the parameter that it is, if it is just one."""
        if len(self.terms) != 1:
            return None
        ((factors, coefficient),) = self.terms
        return factors[0] if len(factors) == coefficient == 1 else None

    @property
    def magnitude(self) -> tuple[list[tuple[int, int]], int]:
        """Sorts polynomials by how fast they grow."""
        growing = ((len(factors), coefficient) for factors, coefficient in self.terms if factors)
        return sorted(growing, reverse=True), self.constant_term

    def greatest(self, arguments: Sequence[Span | None]) -> Polynomial | None:
        """Like `given`, for arguments that a loop may be stepping."""
        lowering = {position for factors, coefficient in self.terms if coefficient < 0 for position in factors}
        highest = [
            span.high if span and (span.exact or at not in lowering) else None for at, span in enumerate(arguments)
        ]
        return self.given(highest)

    def divided(self, divisor: int) -> Polynomial | None:
        if not divisor or any(coefficient % divisor for _, coefficient in self.terms):
            return None
        return Polynomial(tuple((factors, coefficient // divisor) for factors, coefficient in self.terms))

    def given(self, arguments: Sequence[Polynomial | None]) -> Polynomial | None:
        """Put a caller's numbers in place of the parameters."""
        total = ZERO
        for factors, coefficient in self.terms:
            product = constant(coefficient)
            for position in factors:
                argument = arguments[position] if position < len(arguments) else None
                if argument is None:
                    return None
                product *= argument
            total += product
        return total

    def spelled(self, names: Sequence[str]) -> str:
        text = ""
        for factors, coefficient in sorted(self.terms, key=lambda term: (term[1] < 0, -len(term[0]))):
            number = [] if factors and abs(coefficient) == 1 else [str(abs(coefficient))]
            text += (" - " if coefficient < 0 else " + ") + " * ".join([*number, *(names[at] for at in factors)])
        return text.removeprefix(" + ").strip() or "0"


def _sum(terms: Iterable[Term]) -> Polynomial:
    total = Counter[tuple[int, ...]]()
    for factors, coefficient in terms:
        total[factors] += coefficient
    return Polynomial(tuple(sorted(term for term in total.items() if term[1])))


@cache
def constant(number: int) -> Polynomial:
    return Polynomial((((), number),) if number else ())


def parameter(position: int) -> Polynomial:
    return Polynomial((((position,), 1),))


ZERO, ONE = constant(0), constant(1)


class Span(Struct, frozen=True):
    """The least and the greatest value that a number takes. They differ for one that a loop steps."""

    low: Polynomial
    high: Polynomial

    @property
    def exact(self) -> Polynomial | None:
        return self.low if self.low == self.high else None


def exactly(number: Polynomial | None) -> Span | None:
    return None if number is None else Span(number, number)


def calculate(operator: object, left: Span | None, right: Span | None) -> Span | None:
    """Sizes and indices are taken not to be negative."""
    if left is None or right is None:
        return None
    if operator == "+":
        return Span(left.low + right.low, left.high + right.high)
    if operator == "-" and (left.exact or right.exact):  # two counters may move together
        return Span(left.low - right.high, left.high - right.low)
    if operator == "*":
        return Span(left.low * right.low, left.high * right.high)
    if operator == "/" and left.exact and right.exact and not right.exact.parameters:
        return exactly(left.exact.divided(right.exact.constant_term))
    return None
