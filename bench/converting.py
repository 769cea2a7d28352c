"""The section on `convert` and its relatives, with jq and DuckDB where they are installed."""
from __future__ import annotations

import os
import shutil
from pathlib import Path

from commands import BenchError, Command, check_same_output
from corpora import count_lines
from figures import MIB, Figure, memory, ratio
from setting import OBVIOUS_ROUNDS, Bench, Figures

FIELDS = ("--field", "tree=values,n=size,x=red")
KEPT = ("--keep", "model,sample")

JQ_RENAMED = "{root: .values, n: .size, x: .red, model, sample}"
JQ_UNIQUE = f"[inputs | {JQ_RENAMED}] | unique_by([.x, .root]) | sort_by(.sample)[]"

SQL_FROM = """SELECT "values" AS root, size AS n, red AS x, model, sample
    FROM read_json('{}', format = 'newline_delimited', columns = {{
        model: 'VARCHAR', "values": 'INTEGER[]', size: 'INTEGER', red: 'INTEGER', sample: 'INTEGER'
    }})"""
# In this corpus `sample` counts the lines, which spares both peers a row number.
SQL_UNIQUE = """WITH cases AS MATERIALIZED ({}) SELECT * FROM cases
    WHERE sample IN (SELECT min(sample) FROM cases GROUP BY root, x) ORDER BY sample"""


def duckdb(query: str) -> Command:
    copy = f"SET threads = 2; COPY ({query}) TO '/dev/stdout' (FORMAT json)"
    return Command(["duckdb", "-c", copy], most_rounds=OBVIOUS_ROUNDS)


def against_other_tools(bench: Bench, name: str, ours: Command, jq: list[str], sql: str) -> Figures:
    if shutil.which("duckdb"):
        check_same_output(ours, duckdb(sql))
        yield ratio(f"{name}: DuckDB, over convert", *bench.race(duckdb(sql), ours))
    if shutil.which("jq"):
        answers = Path(bench.scratch, "jq.jsonl")
        with answers.open("wb") as file:  # its timed run is also its checked one
            seconds = Command(["jq", "-c", *jq]).run(file)
        check_same_output(ours, Command(["cat", str(answers)]))
        yield ratio(f"{name}: jq (1 thread), over convert", seconds, bench.race(ours)[0])


def converting(bench: Bench) -> Figures:
    """`convert` and `--keep` on small, on 2 threads: time as a multiple of `solve`"""
    def convert(corpus: str, *words: str) -> Command:
        return bench.treecolor("convert", "-q", corpus, *words)

    small, foreign = bench.corpora.plain("small"), bench.corpora.with_own_names()
    library = Command([str(bench.build / "bench" / "empty_callback"), small],
                      {"OMP_NUM_THREADS": "2"})
    check_same_output(Command(["cat", small]), convert(small), convert(foreign, *FIELDS))
    if int(library.output()) != count_lines(small):
        raise BenchError(f"{library} does not count every row")
    solve, plain, unique, keeping, called = bench.race(
        bench.solve(small), convert(small), convert(small, "--unique"),
        bench.solve(foreign, *FIELDS, *KEPT), library)
    yield ratio("convert", plain, solve, at_most=2)
    yield ratio("convert --unique", unique, solve, at_most=3)
    yield ratio("solve with --field and two --keep fields", keeping, solve, at_most=1.5)
    yield ratio("treecolor_run with an empty callback", called, solve, at_most=1)

    sql = SQL_FROM.format(foreign)
    yield from against_other_tools(bench, "renaming", convert(foreign, *FIELDS, *KEPT),
                                   [JQ_RENAMED, foreign], sql)
    yield from against_other_tools(bench, "also unique",
                                   convert(foreign, *FIELDS, *KEPT, "--unique"),
                                   ["-n", JQ_UNIQUE, foreign], SQL_UNIQUE.format(sql))

    huge, distinct = bench.corpora.huge(), Path(bench.scratch, "distinct.jsonl")
    solving = bench.solve(huge).peak_bytes()
    yield memory("peak on 2 GiB", convert(huge).peak_bytes(), solving + 8 * MIB)
    extra = convert(huge, "--unique", "-o", str(distinct)).peak_bytes() - solving
    yield Figure("more for each distinct case, with --unique", extra / count_lines(str(distinct)),
                 " B", at_most=48)
    os.remove(distinct)
    for form in ("json", "text", "csv", "edges"):
        cramped = convert(bench.corpora.path(20), "--to", form).under("prlimit",
                                                                      f"--stack={256 << 10}")
        cramped.environment = {"OMP_STACKSIZE": "256K"}
        yield Figure(f"a path of 20 million nodes to {form}, 256 KiB stack",
                     cramped.peak_bytes() / MIB, " MiB")
