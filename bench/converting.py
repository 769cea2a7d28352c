"""The sections on `convert` and `stats`, with jq and DuckDB where they are installed."""
from __future__ import annotations

import csv
import json
import math
import os
import shutil
from pathlib import Path

from commands import BenchError, Command, check_same_output
from corpora import count_lines
from figures import MIB, Figure, memory, ratio
from setting import OBVIOUS_ROUNDS, Bench, Figures

FIELDS = ("--field", "tree=values,n=size,x=red")
NESTED_FIELDS: tuple[str, ...] = ("--field", "tree=values,tree=root,id=meta.sample")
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
    check_same_output(Command(["cat", small]), convert(small),
                      convert(foreign, *FIELDS, "--keep", ""))
    if int(library.output()) != count_lines(small):
        raise BenchError(f"{library} does not count every row")
    solve, plain, unique, keeping, called = bench.race(
        bench.solve(small), convert(small), convert(small, "--unique"),
        bench.solve(foreign, *FIELDS, *KEPT), library)
    yield ratio("convert", plain, solve, at_most=2)
    yield ratio("convert --unique", unique, solve, at_most=3)
    yield ratio("solve with --field and two --keep fields", keeping, solve, at_most=1.5)
    yield ratio("treecolor_run with an empty callback", called, solve, at_most=1)

    prompted = bench.corpora.with_prompts()
    for words in ((), NESTED_FIELDS):
        first = json.loads(convert(prompted, *words).output().partition(b"\n")[0])
        if not {"prompt", "meta"} <= set(first):
            raise BenchError(f"convert loses a field of {prompted}")
        yield ratio(f"convert, with a 500-byte prompt and metadata{', --field' * bool(words)}",
                    *bench.race(convert(prompted, *words), bench.solve(prompted, *words)),
                    at_most=2.5)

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


def stats_sql(rows: Path) -> str:
    """The table of `stats --by model,size`, from the rows of `solve`."""
    counts = ["count(*) AS rows", "count(n) AS solved", "count_if(blue_wins) AS blue_wins",
              "count(expected) AS answers", "count_if(status = 'wrong-answer') AS wrong_answers",
              *(f"count_if(best_region = '{region}') AS best_{region}"
                for region in ("left", "right", "parent", "child")),
              *(f"{function}({size}) AS {size}_{function}"
                for size in ("n", "left_size", "right_size", "parent_size")
                for function in ("min", "mean", "max"))]
    return (f"SELECT model, 1 << floor(log2(n))::INTEGER AS size, {', '.join(counts)} "
            f"FROM read_csv('{rows}') GROUP BY ALL ORDER BY 1, 2")


def check_same_table(ours: Command, theirs: Command) -> None:
    rows = list(csv.DictReader(ours.output().decode().splitlines()))
    others = [json.loads(line) for line in theirs.output().splitlines()]
    if len(rows) != len(others) or not all(
            cell == other[name] if name == "model"
            else math.isclose(float(cell), float(other[name] or 0))
            for row, other in zip(rows, others) for name, cell in row.items()):
        raise BenchError(f"{theirs} does not give the table of {ours}")


def statistics(bench: Bench) -> Figures:
    """`stats` on small, on 2 threads: time as a multiple of `solve` on the same file"""
    def stats(corpus: str, *words: str) -> Command:
        return bench.treecolor("stats", "-q", corpus, *words)

    small, nested = bench.corpora.plain("small"), bench.corpora.with_nested_metadata()
    by_model = stats(nested, "--by", "model=meta.model.name,size")
    whole, charted, solve, grouped, solve_nested = bench.race(
        stats(small), stats(small, "--json"), bench.solve(small), by_model, bench.solve(nested))
    yield ratio("stats", whole, solve, at_most=1.3)
    yield ratio("stats --json", charted, solve, at_most=1.3)
    yield ratio("stats --by a nested field and size", grouped, solve_nested, at_most=1.8)
    if shutil.which("duckdb"):
        rows = Path(bench.scratch, "rows.csv")
        bench.treecolor("solve", nested, "--keep", "model=meta.model.name", "-o", str(rows)).run()
        check_same_table(by_model, duckdb(stats_sql(rows)))
        yield ratio("DuckDB on our CSV, over that", *bench.race(duckdb(stats_sql(rows)), by_model))
        rows.unlink()
    peaks = [stats(each, "--by", "n,x").peak_bytes() for each in (small, bench.corpora.huge())]
    yield memory("peak on 2 GiB, by n and x", peaks[1], peaks[0] + 8 * MIB)
