"""Runs treecolor beside its peers, checks their answers, and prints each figure with its target.

A missed target is reported, not an error. The exit code is 1 if a command fails or answers wrongly.
"""
from __future__ import annotations

import argparse
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from commands import BenchError
from corpora import Corpora
from figures import table_head
from sections import SECTIONS
from setting import Bench

TOOLS = ["gzip", "igzip", "libdeflate-gzip", "bgzip", "time", "taskset", "prlimit"]
FULL_ROUNDS = 15


def parse_arguments() -> argparse.Namespace:
    titles = "\n".join(f"  {name:9} {section.__doc__}" for name, section in SECTIONS.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"sections:\n{titles}",
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="default: all")
    parser.add_argument("--build", type=Path, default=Path("build"), help="as `make bench` left it")
    parser.add_argument("--corpora", type=Path, default=Path("build/corpora"),
                        help="where the corpora, about 11 GB, are kept between runs")
    parser.add_argument("--rounds", type=int, default=FULL_ROUNDS, help="the fastest counts")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the corpora's sizes")
    parser.add_argument("--baseline", type=lambda name: Path(name).resolve(),
                        help="another build of the program, for the section `baseline`")
    given = parser.parse_args()
    if "baseline" in given.sections and not given.baseline:
        parser.error("the section baseline needs BASELINE=PROGRAM")
    for name in given.sections:
        if name not in SECTIONS:
            parser.error(f"there is no section {name}; choose from {', '.join(SECTIONS)}")
    if given.rounds < 1 or given.scale <= 0:
        parser.error("--rounds and --scale must be positive")
    return given


def describe(bench: Bench) -> str:
    machine = json.loads(bench.treecolor("bench", "--json", "--size", "1").output())
    text = ("treecolor {version}, kernel {kernel}, inflater {inflater}; {cpu}, {processors} usable."
            .format(**machine) + f"\nRounds: {bench.rounds}, of which the fastest counts.")
    if bench.rounds < FULL_ROUNDS or bench.corpora.scale != 1:
        text += f"\nThis is a trial: the targets are for full corpora and {FULL_ROUNDS} rounds."
    return text


def report(bench: Bench, names: list[str]) -> None:
    print(describe(bench), flush=True)
    verdicts = []
    for name in names:
        print(table_head(f"{name}. {SECTIONS[name].__doc__}"), flush=True)
        for figure in SECTIONS[name](bench):
            print(figure, flush=True)
            verdicts.append(figure.verdict)
    print(f"\n{verdicts.count('met')} of {len(list(filter(None, verdicts)))} targets met.")


def main() -> None:
    given = parse_arguments()
    missing = [tool for tool in TOOLS if not shutil.which(tool)]
    if missing:
        raise BenchError(f"cannot find {', '.join(missing)}; run scripts/setup bench")
    build = given.build.resolve()
    folder = given.corpora if given.scale == 1 else given.corpora / f"scale-{given.scale:g}"
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)  # every row holds its file's name, whose length must not vary with the folder
    with tempfile.TemporaryDirectory(dir=".") as scratch:
        bench = Bench(build, Corpora(str(build / "treecolor"), given.scale), given.rounds, scratch,
                      given.baseline)
        report(bench, given.sections or [name for name in SECTIONS
                                         if name != "baseline" or given.baseline])


if __name__ == "__main__":
    try:
        main()
    except (BenchError, OSError) as error:
        sys.exit(f"bench: {error}")
