"""The section on many cores, which emulation.c makes of one."""
from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path

from commands import Command, check_same_output
from corpora import gzipped, joined
from figures import Figure
from setting import Bench, Figures

COPIES = 10  # so that starting and stopping are not most of a run on 64 cores
ROUNDS_WITH_TARGET, OTHER_ROUNDS = 5, 2  # at most
WIDEST = 64
HEAP_PER_THREAD = 48 << 20


@dataclass
class Run:
    name: str
    corpus: str
    width: int
    output: str | None
    target: int | None = None
    rounds: list[tuple[float, float]] = field(default_factory=list)  # elapsed and busy seconds


def repeated(corpus: str) -> str:
    """Gzip files laid end to end are one, which is split like any other."""
    return joined(corpus.replace(".jsonl", f"-{COPIES}x"),
                  (Path(corpus).read_bytes() for _ in range(COPIES)))


def emulate(bench: Bench, runs: list[Run]) -> None:
    """All in one process, which touches its heap only once."""
    turns = [run for number in range(bench.rounds) for run in runs
             if number < (ROUNDS_WITH_TARGET if run.target else OTHER_ROUNDS)]
    words = [str(bench.build / "bench" / "emulated"),
             str(bench.corpora.scaled(WIDEST * HEAP_PER_THREAD))]
    for run in turns:
        solve = bench.solve(run.corpus, "-o", run.output or os.devnull, threads=run.width)
        words += [run.output or "", *solve.words[1:], ";"]
    lines = Command(words, {"TREECOLOR_WIDTH": str(WIDEST)}).output().splitlines()
    for run, line in zip(turns, lines):
        elapsed, busy = map(float, line.split())
        run.rounds.append((elapsed, busy))


def check_output(bench: Bench, corpus: str, output: str) -> None:
    check_same_output(bench.solve(corpus), Command(["gzip", "-dcf", output]))
    os.remove(output)


def many_cores(bench: Bench) -> Figures:
    """EMULATED cores, on about 2 GiB of text: threads busy, and times as fast as `igzip -t`"""
    plain = bench.corpora.huge()
    packed, large = (repeated(gzipped(bench.corpora.plain(kind))) for kind in ("small", "large"))
    folder = bench.scratch
    runs = [Run("small, gzip, to /dev/null", packed, WIDEST, None, 45),
            Run("small, gzip, to a .gz file", packed, WIDEST, f"{folder}/1.csv.gz", 45),
            Run("small, gzip, to a file", packed, WIDEST, f"{folder}/2.csv"),
            Run("small, gzip, to a file", packed, 16, f"{folder}/3.csv"),
            Run("large, gzip, to a file", large, WIDEST, f"{folder}/4.csv"),
            Run("small, plain, to /dev/null", plain, WIDEST, None),
            Run("small, plain, to a file", plain, WIDEST, f"{folder}/5.csv")]
    emulate(bench, runs)
    igzip = {corpus: Command(["igzip", "-t", corpus]).run() for corpus in (packed, large)}
    for run in runs:
        if run.output:
            check_output(bench, run.corpus, run.output)
        elapsed, busy = min(run.rounds)
        name = f"{run.name}, {run.width} wide"
        yield Figure(f"{name}: busy", busy / elapsed, at_least=run.target,
                     source=f"{busy:.3f} s / {elapsed:.3f} s")
        if run.corpus in igzip:
            yield Figure(f"{name}: speed", igzip[run.corpus] / elapsed,
                         source=f"{igzip[run.corpus]:.3f} s / {elapsed:.3f} s")
