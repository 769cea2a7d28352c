"""Runs commands, and measures their time, their memory and what they print."""
from __future__ import annotations

import hashlib
import math
import os
import shlex
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO


class BenchError(Exception):
    """A command failed or gave a wrong answer, so no figure of it means anything."""


@dataclass
class Command:
    words: list[str]
    environment: dict[str, str] = field(default_factory=dict)
    exit_codes: tuple[int, ...] = (0,)
    writes: str | None = None  # removed before each run, so that freeing its blocks is not timed
    most_rounds: int | None = None  # for a very slow peer

    def __str__(self) -> str:
        return shlex.join(self.words)

    def under(self, *wrapper: str) -> Command:
        return replace(self, words=[*wrapper, *self.words])

    def run(self, output: IO[bytes] | int = subprocess.DEVNULL) -> float:
        """Returns the seconds that it took."""
        if self.writes:
            Path(self.writes).unlink(missing_ok=True)
        environment = {**os.environ, **self.environment}
        start = time.perf_counter()
        done = subprocess.run(self.words, stdin=subprocess.DEVNULL, stdout=output,
                              stderr=subprocess.PIPE, env=environment, check=False)
        seconds = time.perf_counter() - start
        if done.returncode not in self.exit_codes:
            complaint = done.stderr.decode(errors="replace")
            raise BenchError(f"{self} exited with {done.returncode}\n{complaint}")
        return seconds

    def output(self) -> bytes:
        with tempfile.TemporaryFile() as printed:
            self.run(printed)
            printed.seek(0)
            return printed.read()

    def peak_bytes(self) -> int:
        """GNU time starts it, since a child of this process would inherit this one's peak."""
        with tempfile.NamedTemporaryFile() as report:
            self.under("time", "--format=%M", f"--output={report.name}").run()
            return 1024 * int(report.read().split()[-1])


def check_same_output(reference: Command, *others: Command) -> None:
    wanted = hashlib.sha256(reference.output()).digest()
    for other in others:
        if hashlib.sha256(other.output()).digest() != wanted:
            raise BenchError(f"{other} does not print what {reference} does")


def race(rounds: int, *contenders: Command) -> list[float]:
    """The fastest time of each. They take turns, so that noise falls on all alike."""
    fastest = [math.inf] * len(contenders)
    for number in range(rounds):
        for place, contender in enumerate(contenders):
            if contender.most_rounds is None or number < contender.most_rounds:
                fastest[place] = min(fastest[place], contender.run())
    return fastest


def paired_ratio(pairs: int, ours: Command, theirs: Command) -> float:
    """For differences of a few percent, which one lucky run would hide in a race: the median
    ratio of runs that are back to back, and go first in turn."""
    ratios = []
    for number in range(pairs):
        order = 1 if number % 2 else -1
        our_time, their_time = [command.run() for command in (ours, theirs)[::order]][::order]
        ratios.append(our_time / their_time)
    return statistics.median(ratios)
