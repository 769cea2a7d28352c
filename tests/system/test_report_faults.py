"""Makes each allocation of `audit` and `explain` fail in turn: no report may come out short."""
import itertools
import unittest
from pathlib import Path

from support import PROGRAM, ProgramTest

FAULTY = Path(PROGRAM).parent / "tests" / "treecolor-faulty"
CASE = '{"id":"a","root":[1, 2, 3, null, 4],"x":2,"expected":false}\n'


@unittest.skipUnless(FAULTY.exists(), "`make check` builds the program that this needs")
class Allocations(ProgramTest):
    program = FAULTY

    def attempt(self, fault, words):
        for path in [*self.folder.glob("out*"), *self.folder.glob(".fault")]:
            path.unlink()
        done = self.treecolor(*words, "-j1", code=None, env={"FAULT": fault})
        return done, {path.name: path.read_bytes() for path in self.folder.glob("out*")}

    def check(self, *words):
        clean, wanted = self.attempt("", words)
        self.assertIn(clean.returncode, (0, 1), clean.stderr)
        for number in itertools.count(1):
            done, written = self.attempt(f"allocation:{number}", words)
            if done.returncode == clean.returncode:
                self.assertEqual((done.stdout, written), (clean.stdout, wanted), number)
            else:
                self.assertEqual(done.returncode, 2, (number, done.stderr))
                self.assertRegex(done.stderr, rb"treecolor: .*memory.*\n\Z", number)
                self.assertIn(done.stdout, (b"", clean.stdout), number)
                self.assertLessEqual(written.items(), wanted.items(), number)
            if not (self.folder / ".fault").exists():
                self.assertGreater(number, 5)
                return

    def test_audit(self):
        self.check("audit", "-q", self.write("a", CASE * 2), self.write("b", "2 1\n1 2\n"),
                   "--html", "out.html", "--fill", "out.jsonl")

    def test_explain_a_case_of_a_file(self):
        self.check("explain", self.write("a", CASE * 2), "--case", 2, "--y", 3)

    def test_explain_a_typed_case(self):
        self.check("explain", "--tree", "1 2 3", "--x", 2, "--dot")
