"""Formulas as Vega expressions. In an interval's bounds, a term that is used twice is written once."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from cutline.intervals.wilson import Bounds
from cutline.page import schema


def _operator(template: str) -> Callable[["Term", Any], "Term"]:
    return lambda term, other: Term(template, (term, other if isinstance(other, Term) else Term(repr(other))))


@dataclass(frozen=True, eq=False)
class Term:
    """A field, a number, or an operation. `template` has a placeholder for each operand."""

    template: str
    operands: tuple["Term", ...] = ()

    __add__, __radd__ = _operator("({0}+{1})"), _operator("({1}+{0})")
    __sub__, __rsub__ = _operator("({0}-{1})"), _operator("({1}-{0})")
    __mul__, __rmul__ = _operator("({0}*{1})"), _operator("({1}*{0})")
    __truediv__, __rtruediv__ = _operator("({0}/{1})"), _operator("({1}/{0})")
    __pow__, __rpow__ = _operator("pow({0},{1})"), _operator("pow({1},{0})")

    def __neg__(self) -> "Term":
        return Term("(-{0})", (self,))

    def __str__(self) -> str:
        return self.template.format(*self.operands)


class _Record:
    """Stands in for the counts, so that a formula builds terms instead of numbers."""

    def __getattr__(self, field: str) -> Term:
        return Term(f"datum.{field}")


def formula_expression(formula: Callable[[Any], Any]) -> str:
    return str(formula(_Record()))


def bounds_expressions(bounds: Bounds) -> schema.Bounds:
    """The two bounds, and their shared terms, which they read as `s0`, `s1` and so on."""
    ends = bounds(_Record())
    uses: Counter[Term] = Counter()
    steps: dict[str, int] = {}

    def count(term: Term) -> None:
        uses[term] += 1
        if uses[term] == 1:
            for operand in term.operands:
                count(operand)

    @cache
    def text(term: Term) -> str:
        written = term.template.format(*map(text, term.operands))
        return f"datum.s{steps.setdefault(written, len(steps))}" if term.operands and uses[term] > 1 else written

    for end in ends:
        count(end)
    return {"bounds": (text(ends[0]), text(ends[1])), "steps": list(steps)}
