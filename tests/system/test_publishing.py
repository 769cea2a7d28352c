"""Stops a run at each step of replacing older outputs; inject.c says how."""
import itertools
import shutil
import signal
import unittest
from pathlib import Path

from support import PROGRAM, ProgramTest, has_libarchive
from support.corpora import json_lines, tarred

FAULTY = Path(PROGRAM).parent / "tests" / "treecolor-faulty"
MARKER = "treecolor-unfinished"
CODES = {"kill": -signal.SIGKILL, "term": 2, "full": 2}


@unittest.skipUnless(FAULTY.exists(), "`make check` builds the program that this needs")
class Publishing(ProgramTest):
    program = FAULTY

    def setUp(self):
        super().setUp()
        self.write("a", json_lines(4))

    def run_with(self, fault, words, code=0):
        return self.treecolor(*words.split(), "-j1", code=code, env={"FAULT": fault})

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.glob("d/*")}

    def restore(self, files):
        shutil.rmtree(self.folder / "d", ignore_errors=True)
        (self.folder / ".fault").unlink(missing_ok=True)
        for name, data in files.items():
            self.write(f"d/{name}", data)

    def reading(self):
        done = self.treecolor("solve", "d", "-j1", code=None)
        is_refused = done.returncode == 3 and b"unfinished" in done.stdout
        return "unfinished" if is_refused else done.stdout

    def outcome_of(self, words):
        self.restore({})
        self.run_with("", words)
        return self.files(), self.reading()

    def check_each_step(self, older, newer, mending):
        old_files, old = self.outcome_of(older)
        _, new = self.outcome_of(newer)
        mended, _ = self.outcome_of(mending)
        for kind, code in CODES.items():
            seen = []
            for number in itertools.count(1):
                self.restore(old_files)
                done = self.run_with(f"{kind}:{number}", newer, code=None)
                if not (self.folder / ".fault").exists():
                    break
                self.assertEqual(done.returncode, code, (kind, number, done.stderr))
                self.assertEqual(b"No space left" in done.stderr, kind == "full")
                seen.append(self.reading())
                self.run_with("", mending)
                self.assertEqual(self.files(), mended, (kind, number))
            self.assertEqual([key for key, _ in itertools.groupby(seen)], [old, "unfinished", new])

    def test_gen_over_a_longer_run(self):
        newer = "gen --count 2 --files 2 --seed 2 -o d"
        self.check_each_step("gen --count 4 --files 4 -o d", newer, newer)

    def test_convert_over_other_names_is_mended_by_a_third_run(self):
        self.check_each_step("gen --count 3 --files 3 --format edges -o d",
                             "convert -q a --cases-per-file 2 --gzip -o d",
                             "convert -q a --cases-per-file 9 --to csv -o d")

    def test_half_of_a_first_run_is_no_corpus(self):
        for number in itertools.count(1):
            self.restore({})
            if self.run_with(f"kill:{number}", "gen --files 3 -o d", code=None).returncode == 0:
                self.assertGreater(number, 6)
                return
            self.treecolor("solve", "d", code=3)

    def test_every_reader_refuses_an_unfinished_folder(self):
        self.run_with("", "gen --files 2 --format edges -o d")
        self.write(f"d/{MARKER}", "")
        readers = ["solve d --shard 1/2", "solve d/0001.in d/0002.in", "solve d --answer-files",
                   "convert d", "audit d", "explain d", "judge answer d", "judge answer --write d"]
        if has_libarchive():
            readers += [f"solve {self.write('d.tar', tarred(self.files()))}"]
        for words in readers:
            done = self.treecolor(*words.split(), code=None)
            self.assertIn(done.returncode, (2, 3), words)
            self.assertIn(b"unfinished", done.stderr, words)

    def trace(self, words):
        return self.run_with("trace", words).stderr.decode().splitlines()

    def test_each_step_in_a_folder_is_on_disk_before_the_next(self):
        self.assertNotIn("store", str(self.trace("gen --files 3 -o d")))
        steps = self.trace("gen --files 2 -o d")
        first = steps.index(f"create {MARKER}")
        self.assertEqual(set(steps[:first]),
                         {"store 0001.jsonl.partial", "store 0002.jsonl.partial"})
        self.assertEqual(steps[first + 1:], ["store d", "name 0001.jsonl", "name 0002.jsonl",
                                             "remove 0003.jsonl", "store d", f"remove {MARKER}",
                                             "store d"])

    def test_outputs_are_on_disk_before_they_replace_older_ones(self):
        self.write("d/1.in", "1\n3 1\n1 2\n1 3\n")
        for words, names in [("solve -q a -o d/o --summary d/s", "os"), ("gen -o d/g", "g"),
                             ("convert -q a -o d/c --rejects d/r", "cr"),
                             ("judge answer -q --write d/1.in", ["1.ans"])]:
            self.assertEqual(self.trace(words), [f"name {name}" for name in names])
            stores = [f"store {name}.partial" for name in names]
            self.assertEqual(self.trace(words), stores + [
                step for name in names for step in (f"name {name}", "store d")])

    def test_a_failure_to_store_is_reported(self):
        rows = self.treecolor("solve", "a").stdout
        for number, left in [(1, b"older"), (2, rows)]:
            self.write("out", "older")
            done = self.run_with(f"store:{number}", "solve a -o out", code=2)
            self.assertRegex(done.stderr, b"cannot store .* on disk: Input/output error")
            self.assertEqual(self.read("out"), left)
