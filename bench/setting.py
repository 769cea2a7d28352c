"""What every section measures with."""
from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator

from commands import Command, paired_ratio, race
from corpora import Corpora
from figures import Figure

OBVIOUS_ROUNDS = 3

Figures = Iterator[Figure]


@dataclass
class Bench:
    build: Path
    corpora: Corpora
    rounds: int
    scratch: str  # a folder for outputs, on the same disk as the corpora
    baseline: Path | None  # another build of the program

    def treecolor(self, *words: str, threads: int = 2) -> Command:
        return Command([str(self.build / "treecolor"), *words, "-j", str(threads)])

    def solve(self, corpus: str, *words: str, threads: int = 2) -> Command:
        return self.treecolor("solve", "-q", "--no-header", corpus, *words, threads=threads)

    def solve_to_file(self, corpus: str, name: str) -> Command:
        path = f"{self.scratch}/{name}"
        return Command(self.solve(corpus, "-o", path).words, writes=path)

    def obvious(self, corpus: str, threads: int) -> Command:
        return Command([str(self.build / "bench" / "obvious"), corpus],
                       {"OMP_NUM_THREADS": str(threads)}, most_rounds=OBVIOUS_ROUNDS)

    def scaling(self, corpus: str, *words: str) -> Any:
        run = self.treecolor("bench", "--json", "--repeats", str(self.rounds), corpus, *words)
        return json.loads(run.output())

    def race(self, *contenders: Command) -> list[float]:
        return race(self.rounds, *contenders)

    def no_slower(self, name: str, ours: Command, theirs: Command) -> Figure:
        pairs = 3 * self.rounds
        return Figure(name, paired_ratio(pairs, ours, theirs), at_most=1.03,
                      source=f"median of {pairs} pairs")
