"""The corpora, in the current directory. Each is made when it is first needed, and then kept."""
from __future__ import annotations

import re
import shutil
from pathlib import Path
from typing import Callable, Iterable, Iterator

from commands import Command

FULL_SIZE = 200 << 20
RECIPES = {
    "small": ["--shape", "random", "--nodes", "1..99"],
    "large": ["--shape", "random", "--nodes", "1000..100000"],
    "deep": ["--shape", "path", "--nodes", "1000000"],
}

RECORD = re.compile(rb'\{"root":(.*),"n":(\d+),"x":(\d+)\}')
SPACED = [b'{"x": %(x)s, "n": %(n)s, "root": %(root)s}\r\n',
          b'{"n": %(n)s, "root": %(root)s, "x": %(x)s}\r\n',
          b'{"root": %(root)s, "x": %(x)s, "n": %(n)s}\r\n']
UTF8_ID = '{"id":"树-%(number)d-é",'.encode() + b'"root":%(root)s,"n":%(n)s,"x":%(x)s}\n'
METADATA = (b'{"source":"leetcode","problem":"binary-tree-coloring-game","difficulty":"Medium",'
            b'"license":"CC-BY-4.0","split":"train","language":"english","v":"1.0.0",'
            b'"root":%(root)s,"n":%(n)s,"x":%(x)s}\n')
FOREIGN = b'{"model":"model-7b","values":%(root)s,"size":%(n)s,"red":%(x)s,"sample":%(number)d}\n'
NESTED = (b'{"meta":{"source":"leetcode","sample":%(number)d,"tags":["tree","dfs"],'
          b'"model":{"name":"model-7b","temperature":0.7}},"root":%(root)s,"n":%(n)s,"x":%(x)s}\n')
PROMPT = (rb'Two players play a turn based game on a binary tree.\nRed has chosen the node \"x\". '
          * 6)[:500]
PROMPTED = b'{"prompt":"' + PROMPT + b'",' + NESTED[1:]
QUOTED = b'{"input": "root = %(root)s, n = %(n)s, x = %(x)s"}\n'
NAMED = b"root = %(root)s, n = %(n)s, x = %(x)s\n"


def kept(name: str, make: Callable[[Path], object]) -> str:
    """Only a whole corpus gets its name, so an interrupted run leaves nothing false behind."""
    if not Path(name).exists():
        unfinished = Path(f"unfinished-{name}")
        shutil.rmtree(unfinished, ignore_errors=True)
        make(unfinished)
        unfinished.rename(name)
    return name


def printed_by(name: str, *words: str) -> str:
    def make(path: Path) -> None:
        with path.open("wb") as file:
            Command(list(words)).run(file)
    return kept(name, make)


def joined(name: str, pieces: Iterable[bytes]) -> str:
    def make(path: Path) -> None:
        with path.open("wb") as file:
            file.writelines(pieces)
    return kept(name, make)


def gzipped(plain: str, program: str = "gzip", level: int = 6) -> str:
    return printed_by(f"{plain}.gz", program, f"-{level}", "-n", "-c", plain)


def bgzipped(plain: str) -> str:
    return printed_by(f"{Path(plain).stem}.bgzf.gz", "bgzip", "-c", plain)


def count_lines(name: str) -> int:
    with open(name, "rb") as lines:
        return sum(1 for _ in lines)


def respelled(source: str, patterns: list[bytes], comma: bytes) -> Iterator[bytes]:
    with open(source, "rb") as lines:
        for number, line in enumerate(lines):
            (root, n, x), = RECORD.findall(line)
            fields = {b"root": root.replace(b",", comma), b"n": n, b"x": x, b"number": number}
            yield patterns[number % len(patterns)] % fields


def as_one_array(source: str, size: int, around: tuple[bytes, bytes] = (b"[", b"]"),
                 comma: bytes = b",") -> Iterator[bytes]:
    separator = around[0]
    with open(source, "rb") as lines:
        while size > 0:
            line = lines.readline()
            yield separator + line.rstrip()
            separator = comma
            size -= len(line)
    yield around[1]


class Corpora:
    """Every method returns a name. `scale` shrinks the sizes, for a quick look."""

    def __init__(self, program: str, scale: float) -> None:
        self.program, self.scale = program, scale

    def scaled(self, amount: int) -> int:
        return max(1, round(amount * self.scale))

    def recipe(self, kind: str, size: int = FULL_SIZE) -> list[str]:
        return [self.program, "gen", *RECIPES[kind], "--size", str(self.scaled(size))]

    def plain(self, kind: str) -> str:
        return printed_by(f"{kind}.jsonl", *self.recipe(kind))

    def in_each_container(self, kind: str) -> dict[str, str]:
        plain = self.plain(kind)
        return {"plain": plain, "gzip": gzipped(plain), "BGZF": bgzipped(plain)}

    def as_datasets(self) -> dict[str, str]:
        small = self.plain("small")
        return {"a UTF-8 id": gzipped(joined("utf8.jsonl", respelled(small, [UTF8_ID], b","))),
                "150 bytes of metadata": gzipped(joined("metadata.jsonl",
                                                        respelled(small, [METADATA], b",")))}

    def with_own_names(self) -> str:
        return joined("foreign.jsonl", respelled(self.plain("small"), [FOREIGN], b","))

    def with_nested_metadata(self) -> str:
        return joined("nested.jsonl", respelled(self.plain("small"), [NESTED], b","))

    def with_prompts(self) -> str:
        return joined("prompted.jsonl", respelled(self.plain("small"), [PROMPTED], b","))

    def large_in_eight(self) -> str:
        def make(folder: Path) -> None:
            Command([*self.recipe("large"), "--files", "8", "-o", str(folder)]).run()
            Command(["gzip", "-6", "-n", "-r", str(folder)]).run()
        return kept("large-8", make)

    def large_in_many(self) -> str:
        """One tree in each file, as in a problem's tests."""
        def make(folder: Path) -> None:
            count = str(count_lines(self.plain("large")))
            Command([self.program, "gen", *RECIPES["large"], "--count", count, "--files", count,
                     "-o", str(folder)]).run()
        return kept("large-many", make)

    def huge(self) -> str:
        return printed_by("huge.jsonl", *self.recipe("small", 2 << 30))

    def one_line(self) -> str:
        return joined("one-line.json", as_one_array(self.huge(), self.scaled(1 << 30)))

    def path(self, millions: int) -> str:
        """It carries its answer, so that a wrong one fails the run."""
        nodes = max(3, self.scaled(millions * 10 ** 6))
        return printed_by(f"path-{millions}m.jsonl", self.program, "gen", "--shape", "path",
                          "--count", "1", "--nodes", str(nodes), "--with-answers")

    def small_in_each_format(self) -> dict[str, str]:
        small = self.plain("small")
        return {
            "spaced JSON": joined("spaced.jsonl", respelled(small, SPACED, b", ")),
            "nested metadata": self.with_nested_metadata(),
            "quoted in input": joined("quoted.jsonl", respelled(small, [QUOTED], b",")),
            "root = ... text": joined("named.txt", respelled(small, [NAMED], b",")),
            **self.in_other_formats("small"),
        }

    def in_other_formats(self, kind: str) -> dict[str, str]:
        """Those in which a record's end depends on all that came before."""
        plain = self.plain(kind)
        size = Path(plain).stat().st_size
        same = [self.program, "gen", *RECIPES[kind], "--count", str(count_lines(plain))]
        return {
            "three-line text": printed_by(f"{kind}.txt", *same, "--format", "text"),
            "CSV": printed_by(f"{kind}.csv", *same, "--format", "csv"),
            "edges": printed_by(f"{kind}.in", *same, "--format", "edges"),
            "a JSON list": joined(f"{kind}.json", as_one_array(plain, size, comma=b",\n")),
            "a JSON object on one line": joined(
                f"{kind}-object.json", as_one_array(plain, size, (b'{"cases":[', b"]}\n"))),
        }
