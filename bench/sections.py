"""Every figure that the project aims for, and how it is measured.

A section's docstring is the title of its table. Output goes to /dev/null unless a figure says not.
"""
from __future__ import annotations

import gzip
import json
import os
import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from statistics import median_low
from typing import Callable

from commands import BenchError, Command, check_same_output
from converting import converting, statistics
from corpora import RECIPES, bgzipped, count_lines, gzipped
from emulating import many_cores
from figures import MIB, Figure, memory, ratio
from layouts import layouts
from setting import OBVIOUS_ROUNDS, Bench, Figures

PYTHON_PEER = Path(__file__).resolve().parent / "peers" / "recursive.py"
FORMAT_TARGETS = {"nested metadata": 1.5, "quoted in input": 1.5, "edges": 5, "a JSON list": None,
                  "a JSON object on one line": None}
WIDE = {"TREECOLOR_WIDTH": "32"}  # so that so many threads really work, on any machine


def against_igzip(bench: Bench) -> Figures:
    """To CSV on 2 threads: time as a multiple of `igzip -t`, which only decompresses"""
    for kind, target in {"small": 0.85, "large": 0.55, "deep": 0.55}.items():
        forms = bench.corpora.in_each_container(kind)
        solve, obvious = bench.solve(forms["gzip"]), bench.obvious(forms["gzip"], 2)
        check_same_output(solve, obvious)
        igzip, discarded, saved, bgzf, naive = bench.race(
            Command(["igzip", "-t", forms["gzip"]]), solve,
            bench.solve_to_file(forms["gzip"], "out.csv"), bench.solve(forms["BGZF"]), obvious)
        yield ratio(f"{kind}, gzip", discarded, igzip, at_most=target)
        yield ratio(f"{kind}, gzip, to a real file", saved, igzip)
        yield ratio(f"{kind}, BGZF", bgzf, igzip, at_most=0.8 if kind == "large" else None)
        yield ratio(f"{kind}, gzip, as a multiple of BGZF instead", discarded, bgzf, at_most=1.15)
        yield ratio(f"{kind}, gzip, by the obvious C program", naive, igzip)
        if shutil.which("rapidgzip"):
            peer = Command(["rapidgzip", "-P2", "--verify", "-dc", forms["gzip"]],
                           most_rounds=OBVIOUS_ROUNDS)
            check_same_output(Command(["cat", forms["plain"]]), peer)
            yield ratio(f"{kind}, only decompressed, by rapidgzip",
                        *bench.race(peer, Command(["igzip", "-t", forms["gzip"]])))


def inflating(bench: Bench) -> Figures:
    """gzip to CSV on 1 thread: time as a multiple of programs that only decompress"""
    for kind in RECIPES:
        forms = bench.corpora.in_each_container(kind)
        for container in ("gzip", "BGZF"):
            corpus = forms[container]
            solve = bench.solve(corpus, threads=1)
            check_same_output(bench.solve(corpus, "--inflater", "zlib"), solve)
            ours, igzip, libdeflate = bench.race(solve, Command(["igzip", "-t", corpus]),
                                                 Command(["libdeflate-gzip", "-t", corpus]))
            yield ratio(f"{kind}, {container}, over igzip -t", ours, igzip,
                        at_most=1 if (kind, container) == ("large", "gzip") else None)
            yield ratio(f"{kind}, {container}, over libdeflate-gzip -t", ours, libdeflate)
    if bench.baseline:
        yield from against_isal_release(bench)


def against_isal_release(bench: Bench) -> Figures:
    """The targets are for a BASELINE that inflates with ISA-L. A later one has no gain to show."""
    has_isal = b" isal" in Command([str(bench.baseline), "--version"]).output()
    corpora = {kind: gzipped(bench.corpora.plain(kind)) for kind in RECIPES}
    for name, corpus in {**corpora, "large, 8 files": bench.corpora.large_in_eight()}.items():
        for threads in (1, 2):
            ours = bench.solve(corpus, threads=threads)
            theirs = replace(ours, words=[str(bench.baseline), *ours.words[1:]])
            check_same_output(theirs, ours)
            target = 0.9 if name == "small" else 0.85
            yield ratio(f"{name}, gzip, -j {threads}, over BASELINE", *bench.race(ours, theirs),
                        at_most=target if has_isal else None)
            # Whether a stream is split depends on timing, and two runs differ by 5% even without.
            peak, before = (median_low(each.peak_bytes() for _ in range(bench.rounds))
                            for each in (ours, theirs))
            yield memory(f"{name}, gzip, -j {threads}, median peak memory", peak, 1.05 * before)


def splitting(bench: Bench) -> Figures:
    """One ordinary gzip file with `--gzip-split always`"""
    plain = {kind: gzipped(bench.corpora.plain(kind)) for kind in RECIPES}
    for name, corpus in {**plain, **bench.corpora.as_datasets()}.items():
        is_plain = name in plain
        split, unsplit = (bench.solve(corpus, "--gzip-split", when, threads=1)
                          for when in ("always", "never"))
        check_same_output(unsplit, split, bench.solve(corpus))
        always, never = bench.race(split, unsplit)
        yield ratio(f"{name}: work on 1 thread, over unsplit", always, never, at_most=2)

        found = bench.scaling(corpus, "--gzip-split", "always")
        yield Figure(f"{name}: serial share", 100 * found["serial_share"], "%",
                     at_most=2 if is_plain else 5)
        if not is_plain:
            yield bench.no_slower(f"{name}: by default, over unsplit", bench.solve(corpus),
                                  bench.solve(corpus, "--gzip-split", "never"))

    wide = bench.treecolor("bench", "--json", "--repeats=1", "--gzip-split=always", plain["large"],
                           threads=32)
    wide.environment = WIDE
    yield Figure("large, 32 wide: chunks in flight",
                 json.loads(wide.output())["runs"][-1]["most_chunks_in_flight"], at_least=32)


def against_peers(bench: Bench) -> Figures:
    """Plain text on 1 thread: how many times as fast as other solvers"""
    for kind, target in {"small": 4, "large": 6, "deep": 2.5}.items():
        plain = bench.corpora.plain(kind)
        solvers = [bench.solve(plain, threads=1),
                   Command([str(bench.build / "bench" / "on_demand"), plain]),
                   bench.obvious(plain, 1)]
        check_same_output(*solvers)
        ours, simdjson, obvious = bench.race(*solvers)
        yield ratio(f"{kind}, simdjson On Demand", simdjson, ours, at_least=target)
        yield ratio(f"{kind}, the obvious C program", obvious, ours)


def kernels(bench: Bench) -> Figures:
    """Plain text on 1 thread: each kernel, as times as fast as the solver on simdjson"""
    version = Command([str(bench.build / "treecolor"), "--version"]).output().decode()
    names = re.findall(r"[\w-]+", version.partition("kernels:")[2].partition("\n")[0])
    for kind, target, aim in [("small", 4.5, 6), ("large", 7, 10)]:
        plain = bench.corpora.plain(kind)
        solvers = [Command([str(bench.build / "bench" / "on_demand"), plain]),
                   *(bench.solve(plain, "--kernel", name, threads=1) for name in names)]
        check_same_output(*solvers)
        simdjson, *times = bench.race(*solvers)
        seconds = dict(zip(names, times))
        targets = {names[0]: aim, "avx2-nopext": target}
        for name in names:
            yield ratio(f"{kind}, {name}", simdjson, seconds[name], at_least=targets.get(name))
        if "avx2" in names:
            yield ratio(f"{kind}, time of avx2-nopext over avx2", seconds["avx2-nopext"],
                        seconds["avx2"], at_most=1.25)


def against_python(bench: Bench) -> Figures:
    """Plain text on 1 thread: how many times as fast as recursive Python, which runs once"""
    for kind in RECIPES:
        plain = bench.corpora.plain(kind)
        solve = bench.solve(plain, threads=1)
        answers = Path(bench.scratch, "python.csv")
        with answers.open("wb") as file:  # its timed run is also its checked one
            python = Command([sys.executable, str(PYTHON_PEER), plain]).run(file)
        check_same_output(solve, Command(["cat", str(answers)]))
        yield ratio(kind, python, bench.race(solve)[0])


def formats(bench: Bench) -> Figures:
    """The small trees in other formats, on 2 threads: time as a multiple of compact JSON Lines"""
    corpora = {"": bench.corpora.plain("small"), **bench.corpora.small_in_each_format()}
    check_same_output(*(bench.solve(corpus, "--columns", "n,parent_size,blue_score,blue_wins")
                        for corpus in corpora.values()))
    compact, *others = bench.race(*map(bench.solve, corpora.values()))
    for name, seconds in zip(list(corpora)[1:], others):
        yield ratio(name, seconds, compact, at_most=FORMAT_TARGETS.get(name, 2))
    for kind in RECIPES:
        plain = bench.corpora.plain(kind)
        yield ratio(f"{kind}, --columns all, over the default columns",
                    *bench.race(bench.solve(plain, "--columns", "all"), bench.solve(plain)),
                    at_most=2)
    many, one = bench.corpora.large_in_many(), bench.corpora.plain("large")
    check_same_output(*(bench.solve(corpus, "--columns", "n,blue_score") for corpus in (many, one)))
    yield ratio("large, a file for each tree, over one file",
                *bench.race(bench.solve(many), bench.solve(one)))


def speed_up(bench: Bench) -> Figures:
    """2 threads: how many times as fast as 1"""
    plain = bench.corpora.plain
    for name, corpus, target in [("small, plain", plain("small"), 1.7),
                                 ("small, BGZF", bgzipped(plain("small")), 1.7),
                                 ("large, BGZF", bgzipped(plain("large")), 1.7),
                                 ("large, 8 gzip files", bench.corpora.large_in_eight(), 1.7),
                                 ("deep, plain", plain("deep"), 1.5),
                                 ("deep, BGZF", bgzipped(plain("deep")), 1.5)]:
        runs = bench.solve(corpus, threads=1), bench.solve(corpus)
        check_same_output(*runs)
        yield ratio(name, *bench.race(*runs), at_least=target)


def crowding(bench: Bench) -> Figures:
    """8 threads on 2 cores: time as a multiple of 2 threads"""
    cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))
    for kind in RECIPES:
        for container, corpus in bench.corpora.in_each_container(kind).items():
            runs = [bench.solve(corpus, threads=count).under("taskset", "-c", cores)
                    for count in (8, 2)]
            check_same_output(*runs)
            yield ratio(f"{kind}, {container}", *bench.race(*runs), at_most=1.3)


def serial_share(bench: Bench) -> Figures:
    """The share of the work that is serial, as `treecolor bench` finds it on 2 threads"""
    for kind, target in {"small": 2, "large": 5}.items():
        plain = bench.corpora.plain(kind)
        for container, corpus in {"plain": plain, "BGZF": bgzipped(plain)}.items():
            found = bench.scaling(corpus)
            yield Figure(f"{kind}, {container}", 100 * found["serial_share"], "%", at_most=target,
                         source=f"ceiling {found['ceiling']:.0f}")
        for name, corpus in bench.corpora.in_other_formats(kind).items():
            check_same_output(*(bench.solve(each, "--columns", "n,parent_size,blue_score")
                                for each in (plain, corpus)))
            for container, words in {"plain": [corpus],
                                     "gzip": [gzipped(corpus), "--gzip-split=always"]}.items():
                yield Figure(f"{kind}, {name}, {container}",
                             100 * bench.scaling(*words)["serial_share"], "%", at_most=3)


def peak_memory(bench: Bench) -> Figures:
    """Peak resident memory, on 2 threads unless stated"""
    huge = bench.corpora.huge()
    for container, corpus in {"plain": huge, "gzip": gzipped(huge, "igzip", 1)}.items():
        yield memory(f"2 GiB of small trees, {container}",
                     bench.solve(corpus, "--gzip-split", "never").peak_bytes(), 64 * MIB)
    yield memory("a 1 GiB JSON array on one line",
                 bench.solve(bench.corpora.one_line()).peak_bytes(), 64 * MIB)

    small = bench.corpora.in_each_container("small").values()
    split = [gzipped(huge, "igzip", 1), *(gzipped(bench.corpora.plain(kind)) for kind in RECIPES)]
    for threads in (1, 2, 8, 32):
        for name, corpora, when, each in [("small: plain, gzip or BGZF", small, "never", 8),
                                          ("any corpus in gzip, split", split, "always", 40)]:
            runs = [bench.solve(corpus, "--gzip-split", when, threads=threads)
                    for corpus in corpora]
            peak = max(replace(run, environment=WIDE).peak_bytes() for run in runs)
            yield memory(f"{name}, {threads} wide", peak, (32 + each * threads) * MIB)

    path = bench.corpora.path(20)
    for container, corpus in {"plain": path, "gzip": gzipped(path, "igzip", 1)}.items():
        solve = bench.solve(corpus, "--gzip-split", "never")
        cramped = solve.under("prlimit", f"--stack={256 << 10}")
        cramped.environment = {"OMP_STACKSIZE": "256K"}
        yield memory(f"a path of 20 million nodes, 256 KiB stack, {container}",
                     cramped.peak_bytes(), 64 * MIB + 1.5 * os.path.getsize(path))


def growth(bench: Bench) -> Figures:
    """Ten times the input, on 2 threads: how many times as long, scaled to exactly ten"""
    corpora = bench.corpora
    for name, more, less in [("small trees, 2 GiB", corpora.huge(), corpora.plain("small")),
                             ("one path, 20 million nodes", corpora.path(20), corpora.path(2))]:
        figure = ratio(name, *bench.race(bench.solve(more), bench.solve(less)), at_most=10)
        figure.value *= 10 * os.path.getsize(less) / os.path.getsize(more)
        yield figure


def compression(bench: Bench) -> Figures:
    """`solve -o out.csv.gz` on small, on 2 threads: time as a multiple of plain output"""
    sink = Path(bench.scratch, "null.csv.gz")
    sink.unlink(missing_ok=True)
    sink.symlink_to(os.devnull)
    small = bench.corpora.plain("small")
    for container, corpus in {"gzip": gzipped(small), "plain": small}.items():
        packed, text, packed_file, text_file = bench.race(
            bench.solve(corpus, "-o", str(sink)), bench.solve(corpus),
            bench.solve_to_file(corpus, "out.csv.gz"), bench.solve_to_file(corpus, "out.csv"))
        if (gzip.decompress(Path(bench.scratch, "out.csv.gz").read_bytes())
                != Path(bench.scratch, "out.csv").read_bytes()):
            raise BenchError(f"out.csv.gz is not out.csv, for {corpus}")
        yield ratio(f"from {container}", packed, text, at_most=1.5)
        yield ratio(f"from {container}, both to real files", packed_file, text_file)


def generation(bench: Bench) -> Figures:
    """`gen -o corpus.jsonl.gz` on 2 threads: time as a multiple of solving what it wrote"""
    path = f"{bench.scratch}/corpus.jsonl.gz"
    for kind in RECIPES:
        gen = Command([*bench.corpora.recipe(kind), "-j", "2", "-o", path], writes=path)
        yield ratio(kind, *bench.race(gen, bench.solve(path)), at_most=10)


def audit(bench: Bench) -> Figures:
    """`audit` on small trees, on 2 threads, against `solve`"""
    def auditing(corpus: str) -> Command:
        return Command(bench.treecolor("audit", corpus).words, exit_codes=(0, 1))

    small = bench.corpora.plain("small")
    for container, corpus in {"plain": small, "gzip": gzipped(small)}.items():
        yield ratio(f"time, {container}", *bench.race(auditing(corpus), bench.solve(corpus)),
                    at_most=3)
    huge = bench.corpora.huge()
    extra = auditing(huge).peak_bytes() - bench.solve(huge).peak_bytes()
    yield Figure("more memory for each case, on 2 GiB", extra / count_lines(huge), " B", at_most=48)


def judging(bench: Bench) -> Figures:
    """`judge run` on the stock package: time as a multiple of its C solution alone, test by test"""
    package, program = Path(bench.scratch, "stock"), Path(bench.scratch, "solution")
    largest = max(5, bench.corpora.scaled(199999))
    Command([str(bench.build / "treecolor"), "judge", "package", str(package), "--spec", "legacy",
             "--max-n", str(largest), "--seed", "1"]).run()
    Command(["cc", "-O2", "-o", str(program),
             str(package / "submissions/accepted/largest_region.c")]).run()
    alone = Command(["sh", "-c", 'for test; do "$0" <"$test"; done', str(program),
                     *map(str, sorted(package.glob("data/*/*.in")))])
    words = ["judge", "run", str(program), "--tests", str(package)]
    both, one, unconfined, by_itself = bench.race(
        bench.treecolor(*words), bench.treecolor(*words, threads=1),
        bench.treecolor(*words, "--unconfined"), alone)
    yield ratio("2 at a time", both, by_itself, at_most=1.2)
    yield ratio("1 at a time", one, by_itself)
    yield ratio("confined, over --unconfined", both, unconfined, at_most=1.1)


def against_baseline(bench: Bench) -> Figures:
    """Time as a multiple of the program that BASELINE names"""
    def on_baseline(ours: Command) -> Command:
        return replace(ours, words=[str(bench.baseline), *ours.words[1:]])

    corpora = bench.corpora
    small = corpora.plain("small")
    inputs = {f"{kind}, {container}": corpus for kind in RECIPES
              for container, corpus in corpora.in_each_container(kind).items()}
    runs = {f"{name}, -j {threads}": bench.solve(corpus, threads=threads)
            for name, corpus in inputs.items() for threads in (1, 2)}
    others = {"large, 8 gzip files": corpora.large_in_eight(), **corpora.small_in_each_format()}
    runs |= {name: bench.solve(corpus) for name, corpus in others.items()}
    runs["gen"] = Command([*corpora.recipe("small"), "-j", "2"])
    for name, ours in runs.items():
        check_same_output(ours, on_baseline(ours))
        yield bench.no_slower(name, ours, on_baseline(ours))

    # Releases know different mistakes, so only the counts above that table can be the same.
    auditing = Command(bench.treecolor("audit", small).words, exit_codes=(0, 1))
    check_same_output(*(each.under("sh", "-c", '"$@" | sed "/^$/q"', "sh")
                        for each in (auditing, on_baseline(auditing))))
    yield bench.no_slower("audit", auditing, on_baseline(auditing))


SECTIONS: dict[str, Callable[[Bench], Figures]] = {
    "gzip": against_igzip, "inflate": inflating, "split": splitting, "peers": against_peers,
    "python": against_python, "kernels": kernels, "formats": formats, "layouts": layouts,
    "threads": speed_up, "crowding": crowding, "serial": serial_share, "wide": many_cores,
    "memory": peak_memory, "growth": growth, "compress": compression, "gen": generation,
    "audit": audit, "convert": converting, "stats": statistics, "judge": judging,
    "baseline": against_baseline,
}
