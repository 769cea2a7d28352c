"""A measured figure and its target, as a row of a Markdown table."""
from __future__ import annotations

from dataclasses import dataclass

MIB = 1 << 20
WIDTHS = (52, 10, 16, 6, 21)


def table_row(*cells: str) -> str:
    return "| " + " | ".join(cell.ljust(width) for cell, width in zip(cells, WIDTHS)) + " |"


def table_head(title: str) -> str:
    return "\n".join([f"\n## {title}\n", table_row("Figure", "Measured", "Target", "", "From"),
                      table_row(*("-" * width for width in WIDTHS))])


@dataclass
class Figure:
    name: str
    value: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None
    source: str = ""

    @property
    def verdict(self) -> str:
        """Empty for a figure with no target."""
        if self.at_most is not None:
            return "met" if self.value <= self.at_most else "MISSED"
        if self.at_least is not None:
            return "met" if self.value >= self.at_least else "MISSED"
        return ""

    def __str__(self) -> str:
        target = "".join(f"{words} {bound:.4g}{self.unit}" for words, bound in
                         [("at most", self.at_most), ("at least", self.at_least)]
                         if bound is not None)
        measured = f"{self.value:.{1 if self.value >= 100 else 2}f}{self.unit}"
        return table_row(self.name, measured, target, self.verdict, self.source)


def ratio(name: str, seconds: float, other: float, *, at_most: float | None = None,
          at_least: float | None = None) -> Figure:
    return Figure(name, seconds / other, "", at_most, at_least, f"{seconds:.3f} s / {other:.3f} s")


def memory(name: str, peak: int, at_most: float) -> Figure:
    return Figure(name, peak / MIB, " MiB", at_most / MIB)
