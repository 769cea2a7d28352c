"""The section on cases as json.dump, pandas and data sets write them, which is seldom compact."""
from __future__ import annotations

import itertools
import os
import re
from typing import Callable, Iterator

from commands import BenchError, Command, check_same_output
from corpora import FOREIGN, FULL_SIZE, RECORD, count_lines, joined, printed_by, respelled
from figures import Figure, ratio
from setting import Bench, Figures

COLUMNS = ("--columns", "case_no,n,x,parent_size,blue_score,blue_wins")
LABEL = re.compile(rb"\d+")


def as_floats(root: bytes) -> bytes:
    return LABEL.sub(rb"\g<0>.0", root)


def indented(root: bytes, n: bytes, x: bytes) -> bytes:
    return (b'  {\n    "root": [\n      %s\n    ],\n    "n": %s,\n    "x": %s\n  }'
            % (root[1:-1].replace(b",", b",\n      "), n, x))


def with_floats(root: bytes, n: bytes, x: bytes) -> bytes:
    return b'{"root":%s,"n":%s,"x":%s}\n' % (as_floats(root), n, x)


def with_nan(root: bytes, n: bytes, x: bytes) -> bytes:
    return (b'{"root": %s, "n": %s, "x": %s}\n'
            % (as_floats(root).replace(b"null", b"NaN").replace(b",", b", "), n, x))


def each_as(source: str, write: Callable[[bytes, bytes, bytes], bytes]) -> Iterator[bytes]:
    with open(source, "rb") as lines:
        for line in lines:
            yield write(*RECORD.findall(line)[0])


def as_indented_list(source: str) -> Iterator[bytes]:
    for separator, record in zip(itertools.chain([b"[\n"], itertools.repeat(b",\n")),
                                 each_as(source, indented)):
        yield separator + record
    yield b"\n]"


def as_assertions(source: str, solve: Command) -> Iterator[bytes]:
    verdicts = iter(solve.output().title().split())

    def assertion(root: bytes, n: bytes, x: bytes) -> bytes:
        return (b"    assert candidate(root = tree_node(%s),n = %s,x = %s) == %s\n"
                % (root.replace(b"null", b"None").replace(b",", b", "), n, x, next(verdicts)))

    yield b"def check(candidate):\n"
    yield from each_as(source, assertion)


def layouts(bench: Bench) -> Figures:
    """Small trees as other programs write them, on 1 thread: time as a multiple of compact JSON"""
    compact = printed_by("compact.jsonl", *bench.corpora.recipe("small", FULL_SIZE // 2))
    corpora = {
        "indented JSON": joined("indented.json", as_indented_list(compact)),
        "labels as floats": joined("floats.jsonl", each_as(compact, with_floats)),
        "floats, NaN and spaces": joined("nan.jsonl", each_as(compact, with_nan)),
        "assertions": joined("assertions.py", as_assertions(
            compact, bench.solve(compact, "--columns", "blue_wins"))),
    }
    check_same_output(*(bench.solve(each, *COLUMNS) for each in (compact, *corpora.values())))
    runs = {name: bench.solve(corpus, threads=1) for name, corpus in corpora.items()}

    name = "every row an error"
    corpora[name] = joined("errors.jsonl", respelled(compact, [FOREIGN], b","))
    runs[name] = Command(bench.solve(corpora[name], threads=1).words, exit_codes=(1,))
    if runs[name].output().count(b",missing-field,") != count_lines(compact):
        raise BenchError(f"{runs[name]} does not print an error for each case")

    twin, *times = bench.race(bench.solve(compact, threads=1), *runs.values())
    for (name, corpus), seconds in zip(corpora.items(), times):
        size = os.path.getsize(corpus) / os.path.getsize(compact)
        yield ratio(name, seconds, twin, at_most=5)
        yield Figure(f"{name}, for each byte", seconds / twin / size, at_most=2,
                     source=f"{size:.2f} times the bytes")

    for name, layout in {"indented JSON": "list", "labels as floats": "floats"}.items():
        peer = Command([str(bench.build / "bench" / "on_demand"), corpora[name], layout])
        check_same_output(runs[name], peer)
        yield ratio(f"{name}, over the solver on simdjson", *bench.race(runs[name], peer),
                    at_most=1)
