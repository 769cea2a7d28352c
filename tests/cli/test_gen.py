"""treecolor gen, checked with a reader and a solver that share nothing with it."""
import csv
import gzip
import hashlib
import io
import itertools
import json
import os
import unittest

from support import ProgramTest

SHAPES = ["random", "uniform", "complete", "path", "caterpillar", "broom"]
VERDICTS = ["balanced", "true", "false", "close", "any"]

# The text is promised for every release, so these never change.
CHECKSUMS = {
    "": "e9364ed228a7f9ae",
    "--count 2000 --verdict close --nodes 1..70 --even": "61ac82419199f4e4",
    "--size 300K --seed 9 --verdict any --labels level": "63e1d45e8d1059bd",
    "--format text --verdict true --with-answers": "1054f6279b0217f2",
    "--format csv --verdict false --with-answers": "9cae55397387188c",
    "--format edges --seed 18446744073709551615": "1fbf38cabf476a14",
    "--count 2 --nodes 131071 --verdict close --shape random": "df360fda4153a273",
    "--count 2 --nodes 131071 --verdict close --shape uniform": "37a9ff7a627bc851",
    "--count 2 --nodes 131071 --verdict close --shape complete": "3b22e7d988c88595",
    "--count 2 --nodes 131071 --verdict close --shape path": "cbbf28186ecc73ac",
    "--count 2 --nodes 131071 --verdict close --shape caterpillar": "befde9e4cdfefca5",
    "--count 2 --nodes 131071 --verdict close --shape broom": "7c8ea54a6770114b",
    "--count 1 --nodes 300000 --shape uniform": "d0a4c50420529362",
}


class Case:
    """A record as each label's two children, with None for a missing one."""

    def __init__(self, record):
        self.record, self.x = record, record["x"]
        self.order = [label for label in record["root"] if label is not None]
        self.n = len(self.order)
        entries = iter(record["root"][1:])
        self.slots = {label: (next(entries, None), next(entries, None)) for label in self.order}
        self.size = {None: 0}
        for label in reversed(self.order):
            self.size[label] = 1 + sum(self.size[child] for child in self.slots[label])
        self.score = max(self.n - self.size[self.x], *map(self.size.get, self.slots[self.x]))
        self.wins = 2 * self.score > self.n

    def children(self, label):
        return [child for child in self.slots[label] if child is not None]

    def is_complete_from(self, start):
        entries = [child for label in self.order[start:] for child in self.slots[label]]
        return None not in entries[:self.n - start - 1]

    def has_shape(self, shape):
        if shape == "complete":
            return self.is_complete_from(0)
        if shape == "path":
            return all(len(self.children(label)) < 2 for label in self.order)
        if shape == "caterpillar":
            return all(min(map(self.size.get, pair)) < 2 for pair in self.slots.values())
        if shape == "broom":
            handle = list(itertools.takewhile(lambda at: len(self.children(at)) == 1, self.order))
            return self.is_complete_from(len(handle)) and len(handle) >= self.n // 3 - 1
        return True


class GenTest(ProgramTest):
    def gen(self, options, **more):
        return self.treecolor("gen", *options.split(), **more).stdout

    def cases(self, options):
        return [Case(json.loads(line)) for line in self.gen(options).splitlines()]


class Cases(GenTest):
    def test_text_is_fixed(self):
        for options, checksum in CHECKSUMS.items():
            with self.subTest(options):
                self.assertEqual(hashlib.sha256(self.gen(options)).hexdigest()[:16], checksum)

    def test_defaults(self):
        self.assertEqual(self.gen(""), self.gen(
            "--count 100 --nodes 3..99 --shape mixed --verdict balanced --labels shuffled"
            " --format json --seed 1"))
        self.assertRegex(self.gen("--count 1"), rb'\A\{"root":\[[0-9nul,]+\],"n":\d+,"x":\d+\}\n\Z')

    def check_verdicts(self, cases, verdict):
        wins = [case.wins for case in cases]
        if verdict in ("true", "false"):
            self.assertEqual(set(wins), {verdict == "true"})
        elif verdict != "any":
            self.assertEqual({a + b for a, b in zip(wins[::2], wins[1::2])}, {1})
            self.assertEqual(set(wins[::2]), {True, False})
        if verdict == "close":
            self.assertEqual({case.score - case.n // 2 for case in cases}, {0, 1})

    def test_every_shape_with_every_verdict(self):
        for shape, verdict in itertools.product(["mixed", *SHAPES], VERDICTS):
            with self.subTest(shape=shape, verdict=verdict):
                cases = self.cases(f"--count 200 --nodes 1..40 --even --with-answers"
                                   f" --shape {shape} --verdict {verdict}")
                self.assertEqual(len(cases), 200)
                self.check_verdicts(cases, verdict)
                for case in cases:
                    self.assertEqual(sorted(case.order), list(range(1, case.record["n"] + 1)))
                    self.assertIsNotNone(case.record["root"][-1])
                    self.assertIs(case.record["expected"], case.wins)
                    self.assertTrue(case.has_shape(shape), case.record)

    def test_large_trees_can_be_close(self):
        for shape in SHAPES:
            with self.subTest(shape):
                cases = self.cases(f"--count 2 --nodes 9000..20000 --verdict close --shape {shape}")
                self.assertEqual(sorted(case.score - case.n // 2 for case in cases), [0, 1])

    def test_mixed_has_each_shape_as_often(self):
        cases = self.cases("--count 600 --nodes 41")
        kinds = [next((shape for shape in SHAPES[2:] if case.has_shape(shape)), "bushy")
                 for case in cases]
        for kind, share in {"bushy": 200, **dict.fromkeys(SHAPES[2:], 100)}.items():
            self.assertAlmostEqual(kinds.count(kind), share, delta=40, msg=kind)

    def test_a_path_turns_both_ways(self):
        case, = self.cases("--count 1 --nodes 1001 --shape path")
        self.assertAlmostEqual(sum(left is not None for left, _ in case.slots.values()), 500,
                               delta=60)

    def test_sizes(self):
        for options, sizes in [("2..8", {3, 5, 7}), ("3..6 --even", {3, 4, 5, 6}), ("4", {4}),
                               ("1..5 --verdict true", {3, 5}), ("1..3", {1, 3}),
                               ("1 --verdict any", {1}), ("2 --verdict false", {2}),
                               ("20..62 --shape complete --verdict close", {29, 31, 33, 61})]:
            with self.subTest(options):
                self.assertEqual({case.n for case in self.cases(f"--nodes {options}")}, sizes)

    def test_any_takes_each_x_and_each_labelling_as_often(self):
        cases = self.cases("--count 3600 --nodes 3 --shape complete --verdict any")
        draws = [(*case.order, case.x) for case in cases]
        self.assertEqual(len(set(draws)), 18)
        for draw in set(draws):
            self.assertAlmostEqual(draws.count(draw), 200, delta=55)

    def test_level_labels_change_only_the_labels(self):
        for shuffled, level in zip(self.cases(""), self.cases("--labels level")):
            rank = {label: at for at, label in enumerate(shuffled.order, 1)}
            self.assertEqual(level.record["root"], list(map(rank.get, shuffled.record["root"])))
            self.assertEqual(level.x, rank[shuffled.x])

    def test_seeds_share_no_cases(self):
        texts = [self.gen(f"--nodes 31 --seed {seed}") for seed in (0, 1, 2, 2 ** 64 - 1)]
        self.assertEqual(len(set(b"".join(texts).splitlines())), 400)


class Formats(GenTest):
    def setUp(self):
        super().setUp()
        self.twins = self.cases("--with-answers")
        self.fields = [[json.dumps(value, separators=(",", ":")) for value in twin.record.values()]
                       for twin in self.twins]

    def test_text(self):
        for flag, width in [("", 3), ("--with-answers", 4)]:
            self.assertEqual(self.gen(f"--format text {flag}").decode().split("\n"),
                             [field for row in self.fields for field in row[:width]] + [""])

    def test_csv(self):
        for flag, width in [("", 3), ("--with-answers", 4)]:
            rows = csv.reader(io.StringIO(self.gen(f"--format csv {flag}").decode()), strict=True)
            self.assertEqual(list(rows), [row[:width] for row in
                                          [["root", "n", "x", "expected"], *self.fields]])

    def test_edges(self):
        wanted = ["100"]
        for twin in self.twins:
            name = {**{label: label for label in twin.order}, 1: twin.order[0], twin.order[0]: 1}
            edges = sorted((name[child], name[label])
                           for label in twin.order for child in twin.children(label))
            wanted += [f"{twin.n} {name[twin.x]}", *(f"{min(e)} {max(e)}" for e in edges)]
        self.assertEqual(self.gen("--format edges").decode().split("\n"), [*wanted, ""])

    def test_no_cases(self):
        for name, text in [("json", b""), ("csv", b"root,n,x\n"), ("edges", b"0\n")]:
            self.assertEqual(self.gen(f"--count 0 --format {name}"), text)
        self.assertEqual(self.gen("--size 0"), b"")

    def test_solve_reads_each_format_back(self):
        for options in ["json", "text --with-answers", "csv --with-answers", "edges"]:
            with self.subTest(options):
                rows = self.solve(stdin=self.gen(f"--format {options}"))
                self.assertEqual([int(row["blue_score"]) for row in rows],
                                 [twin.score for twin in self.twins])


class Output(GenTest):
    def files(self, folder):
        return {path.name: path.read_bytes() for path in sorted((self.folder / folder).iterdir())}

    def test_threads_and_compression_do_not_change_the_text(self):
        for options in ["--count 9000", "--size 2M --format csv", "--size 1M --nodes 1..60000"]:
            with self.subTest(options):
                text = self.gen(f"{options} -j 1")
                self.assertTrue(self.gen(f"{options} -j 2") == text)
                self.assertTrue(self.gen(f"{options} -j 7", env={"OMP_THREAD_LIMIT": "1"}) == text)
                self.gen(f"{options} -j 7 -o corpus.gz")
                self.assertTrue(gzip.decompress(self.read("corpus.gz")) == text)
                self.assertEqual(self.read("corpus.gz")[12:14], b"BC")

    def test_size_ends_with_the_record_that_reaches_it(self):
        lines = self.gen("--count 3000").splitlines(keepends=True)
        for count in (1, 700, 2999):
            exact = len(b"".join(lines[:count]))
            for size, kept in [(exact - 1, count), (exact, count), (exact + 1, count + 1)]:
                self.assertTrue(self.gen(f"--size {size}") == b"".join(lines[:kept]), size)

    def test_files_divide_a_count(self):
        self.gen("--count 2003 --files 4 -o new/folder/")
        files = self.files("new/folder")
        self.assertEqual({name: text.count(b"\n") for name, text in files.items()},
                         {"0001.jsonl": 501, "0002.jsonl": 501, "0003.jsonl": 501,
                          "0004.jsonl": 500})
        self.assertTrue(b"".join(files.values()) == self.gen("--count 2003"))

    def test_files_replace_those_of_any_earlier_run_and_no_others(self):
        mine = ["0007.md", "0101.txt", "1.csv", "2024.csv", "20240101.csv", "2024.out", "notes.txt"]
        for name in mine:
            self.write(f"out/{name}", "mine")
        for words, names in [
                ("gen --files 3", ["0001.jsonl", "0002.jsonl", "0003.jsonl"]),
                ("gen --files 2", ["0001.jsonl", "0002.jsonl"]),
                ("convert --cases-per-file 1 --gzip", ["00000001.jsonl.gz"]),
                ("gen --files 1001 --format csv", [f"{n:04}.csv" for n in range(1, 1002)]),
                ("gen --files 1 --format edges", ["0001.in"])]:
            self.treecolor(*words.split(), "-o", "out")
            self.assertEqual(sorted(self.files("out")), sorted(mine + names))

    def test_a_deleted_file_hides_no_later_one(self):
        for deleted, form in [("0001.jsonl", "json"), ("0003.jsonl", "csv")]:
            self.gen("--files 5 -o out")
            (self.folder / "out" / deleted).unlink()
            self.gen(f"--files 1 --format {form} -o out")
            self.assertEqual(len(self.files("out")), 1)

    def test_a_folder_is_refused_where_answer_files_would_go_stale(self):
        self.gen("--files 2 --format edges -o out")
        gen = ["gen", "--files", 1]
        for name, words in [("0002.ans", gen), ("0009.out", gen), ("0001.ANS.gz", gen),
                            ("0002.ans", ["convert", "--cases-per-file", 1])]:
            self.write(f"out/{name}", "YES 1")
            older = self.files("out")
            done = self.treecolor(*words, "-o", "out", code=2)
            self.assertIn(f"out/{name} would go stale", done.stderr.decode())
            self.assertEqual(self.files("out"), older)
            (self.folder / "out" / name).unlink()

    def test_files_divide_a_size(self):
        self.gen("--size 900K --files 3 --format text -o out")
        files = self.files("out")
        self.assertEqual(list(files), ["0001.txt", "0002.txt", "0003.txt"])
        for text in files.values():
            self.assertAlmostEqual(len(text), 300 << 10, delta=1000)
        self.assertTrue(b"".join(files.values()) == self.gen("--size 900K --format text"))

    def test_each_file_has_its_heading(self):
        self.gen("--count 5 --files 2 --format csv -o csv")
        self.assertEqual([text[:9] for text in self.files("csv").values()], [b"root,n,x\n"] * 2)
        done = self.treecolor(*"gen --count 2 --files 3 --format edges -o edges".split())
        self.assertEqual({name: text[:2] for name, text in self.files("edges").items()},
                         {"0001.in": b"1\n", "0002.in": b"1\n", "0003.in": b"0\n"})
        self.assertIn(b"1 of the files got no case", done.stderr)

    def test_a_bad_request_names_its_cure_and_writes_nothing(self):
        self.write("old", "kept")
        for options, cure in [
                ("--nodes 1", "--verdict false"), ("--nodes 2 --verdict close", "--verdict false"),
                ("--nodes 1..2 --even --verdict true", "--verdict false"),
                ("--nodes 4..4", "--even"), ("--nodes 0", "--nodes"), ("--nodes 9..3", "--nodes"),
                ("--nodes 3..", "--nodes"), ("--nodes 3-9", "--nodes"),
                ("--nodes 4294967299", "--nodes"),
                ("--nodes 11 --shape complete --verdict close", "--shape"),
                ("--nodes 1100000000..2100000000 --shape complete --verdict close", "--shape"),
                ("--count 1 --size 1K", "not both"), ("--count -1", "--count"),
                ("--size 1X", "--size"), ("--shape star", "caterpillar"), ("-j 0", "--threads"),
                ("--format edges --size 1K", "--count"), ("--format auto", "edges"),
                ("--format edges --with-answers", "judge answer"), ("--files 0", "--files"),
                ("--files 2", "not a directory"), ("--files 2 -o -", "-o DIRECTORY")]:
            with self.subTest(options):
                done = self.treecolor("gen", "-o", "old", *options.split(), code=2)
                self.assertIn(cure, done.stderr.decode())
                self.assertEqual(self.files("."), {"old": b"kept"})

    def test_a_full_disk_ends_an_endless_run(self):
        done = self.treecolor("gen", "--size", "100T", "-o", "/dev/full", code=2)
        self.assertIn(b"No space left", done.stderr)

    def test_a_closed_pipe_ends_it_without_a_message(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        done = self.treecolor("gen", "--count", 2 ** 64 - 1, stdout=writer, code=2)
        self.assertEqual(done.stderr, b"")


if __name__ == "__main__":
    unittest.main()
