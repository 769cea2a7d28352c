"""Makes each allocation, read, write and close fail in turn; inject.c says how.

Under AddressSanitizer every one of these runs is also checked for leaks.
"""
import itertools
import lzma
import unittest
from pathlib import Path

from support import PROGRAM, ProgramTest, has_libarchive
from support.corpora import CLASSIC, bgzipped, gzipped, json_lines, tarred, zipped

OLDER = b"the older output\n"
LINES = json_lines(30) + b'{"id":"\xe9\\n","root":[1.0,2],"x":5}\n{"args":[[1],1,1],"output":7}\n'


class FaultTest(ProgramTest):
    program = Path(PROGRAM).parent / "tests" / "treecolor-faulty"

    def setUp(self):
        super().setUp()
        if not self.program.exists():
            self.skipTest("`make check` builds the program that this needs")

    def attempt(self, fault, words, output, stdin):
        """The run, what the output's name holds after it, and whether the fault happened."""
        for name in (".fault", output, output + ".partial"):
            (self.folder / name).unlink(missing_ok=True)
        self.write(output, OLDER)
        done = self.treecolor("solve", "-q", *words, "-o", output, stdin=stdin, code=None,
                              env={"FAULT": fault})
        return done, self.read(output), (self.folder / ".fault").exists()

    def each_failure(self, fault, words, output="out.csv", stdin=b""):
        """Yields each run that the fault spoilt. One that survives must give the right rows."""
        clean, wanted, _ = self.attempt("", words, output, stdin)
        self.assertIn(clean.returncode, (0, 1), clean.stderr)
        for number in itertools.count(1):
            about = fault.format(number)
            done, rows, happened = self.attempt(about, words, output, stdin)
            if done.returncode == clean.returncode:
                self.assertTrue(rows == wanted, f"{about} changed the rows")
            else:
                self.assertTrue(happened)
                self.assertTrue(rows == OLDER, f"{about} replaced the older output")
                yield about, done
            if not happened:
                self.assertGreater(number, 1, "the program makes no such call")
                return

    def check_allocations(self, *words, fault="allocation:{}", **more):
        for about, done in self.each_failure(fault, words, **more):
            self.assertEqual(done.returncode, 2, f"{about}: {done.stderr}")
            self.assertRegex(done.stderr, rb"treecolor: .*memory.*\n\Z", about)

    def check_reads(self, *words, **more):
        """The rows of a failed read are right as far as they go, and then say why they stop."""
        wanted = set(self.treecolor("solve", *words, code=None, **more).stdout.splitlines())
        for about, done in self.each_failure("read:{}", words, **more):
            self.assertEqual(done.returncode, 3, f"{about}: {done.stderr}")
            self.assertIn(b"Input/output error", done.stderr, about)
            for row in set(self.read("out.csv.partial").splitlines()) - wanted:
                self.assertIn(b",unreadable,", row, about)

    def write_formats(self):
        self.write("d/1.jsonl", LINES)
        self.write("d/2.json", '{\n"a": [{"input": "[1,2] 2 1"},\n' + CLASSIC + "]}")
        self.write("d/3.txt", "Cases\nroot = [1,2,3], x = 1\nOutput: true\n".encode("utf-16"))
        self.write("d/4.csv", 'id,root,x\n"a""b","[1,2]",1\n')
        self.write("d/5.in", "2\n3 1\n1 2\n3 1\n3 1\n1 2\n1 2\n")
        self.write("d/6.txt", "Only prose.\n")
        self.write("d/7.md", "Left out.\n")
        return "d"

    def write_compressed(self):
        return [self.write("a.gz", gzipped(json_lines(5000))),
                self.write("b.gz", bgzipped(json_lines(5000))),
                self.write("c.gz", bgzipped(LINES[:99]) + gzipped(LINES[99:]))]

    def write_archives(self):
        if not has_libarchive():
            self.skipTest("this build has no libarchive")
        members = {"1.jsonl": LINES, "2.jsonl.gz": gzipped(LINES), "3.md": b"Left out."}
        return [self.write("a.zip", zipped(members)), self.write("b.tgz", gzipped(tarred(members))),
                self.write("c.xz", lzma.compress(LINES, preset=0))]

    def test_allocations_in_every_format(self):
        self.check_allocations(self.write_formats(), "-j1", "--columns", "all", "--strict")

    def test_allocations_when_memory_stays_short(self):
        self.check_allocations("-j1", "--layout", "preorder", stdin=LINES, fault="allocation:{}+")

    def test_allocations_in_compressed_input_and_output(self):
        self.check_allocations(*self.write_compressed(), "-j1", "--inflater", "zlib",
                               output="out.csv.gz")

    def test_allocations_on_several_threads(self):
        self.check_allocations(*self.write_compressed(), "-j3")

    def write_splittable(self):
        """Several chunks, of which the last is cut short by a header that it cannot cross."""
        text = b"".join(json_lines(2000, seed) + b" " * 900000 + b"\n" for seed in range(7))
        return self.write("a.gz", gzipped(text) + bgzipped(LINES) + gzipped(json_lines(3000)))

    def test_allocations_while_splitting(self):
        name = self.write_splittable()
        self.check_allocations(name, "--gzip-split=always", "-j1", "--inflater", "zlib")
        self.check_allocations("--gzip-split=always", "-j3", stdin=self.read(name))

    def test_reads_while_splitting(self):
        self.check_reads(self.write_splittable(), "--gzip-split=always", "-j2")

    def test_allocations_in_archives(self):
        self.check_allocations(*self.write_archives(), "-j1")

    def test_allocations_for_a_long_record(self):
        self.check_allocations("-j1", stdin=b"[" + b"7," * 300000 + b"1]\n300001\n1\n")

    def test_reads_of_files(self):
        names = [self.write("plain", json_lines(9000)), *self.write_compressed()]
        self.check_reads(*names, "-j1")

    def test_reads_of_every_format(self):
        self.check_reads(self.write_formats(), "-j3")

    def test_reads_of_a_pipe(self):
        self.check_reads("-j2", stdin=bgzipped(LINES, piece=500))

    def test_reads_of_archives(self):
        self.check_reads(*self.write_archives(), "-j1")

    def test_writes_and_closes(self):
        self.write("a", json_lines(9000))
        for fault, output in itertools.product(("write:{}", "close:{}"), ("out.csv", "out.csv.gz")):
            failures = list(self.each_failure(fault, ["a", "-j2", "--keep-going"], output))
            self.assertNotEqual(failures, [])
            for about, done in failures:
                self.assertEqual(done.returncode, 2, about)
                self.assertRegex(done.stderr, rb"out\.csv.*No space left", about)

    def test_a_run_that_is_overtaken_spares_the_finished_file(self):
        self.write("out.partial", OLDER)
        self.treecolor("solve", "absent", "-o", "out", env={"FAULT": "overtaken:1"}, code=3)
        self.assertEqual(self.read("out"), OLDER)
        self.assertIn(b"unreadable", self.read("out.partial"))

    def test_allocations_for_answer_files_and_kept_fields(self):
        files = {"1.in": b"3 2\n1 2\n1 3\n", "1.ans": b"YES 1\n", "2.out": b"NO\n",
                 "input/input3.txt": b"1 1\n", "output/output3.txt": b"NO\n"}
        for name, data in files.items():
            self.write(f"d/{name}", data)
        archives = [self.write("a.tar", tarred(files))] if has_libarchive() else []
        self.check_allocations("d", *archives, "-j1")
        self.check_allocations(self.write_formats(), "-", "-j1", "--answer-files", "--keep",
                               "a=id,b=root", "--summary", "s",
                               stdin=tarred(files) if has_libarchive() else LINES)

    def conversions(self, fault, words, names):
        """Yields each run that the fault spoilt, and what the outputs then hold."""
        wanted = None
        for number in itertools.count():
            (self.folder / ".fault").unlink(missing_ok=True)
            for name in names:
                self.write(name, OLDER)
            about = f"{fault}:{number}" if number else ""
            done = self.treecolor("convert", "-q", "-j1", "d", "--rejects", "r.gz", "--summary",
                                  "s", *words, code=None, env={"FAULT": about})
            texts = list(map(self.read, names))
            wanted = wanted or texts
            if done.returncode == 1:
                self.assertTrue(texts == wanted and OLDER not in texts, about)
            else:
                self.assertEqual(done.returncode, 2, f"{about}: {done.stderr}")
                yield about, texts
            if number and not (self.folder / ".fault").exists():
                return

    def test_a_conversion_that_fails_spares_all_its_older_outputs(self):
        self.write_formats()
        for fault in ("allocation", "write", "close"):
            for words, name in [(["-o", "out", "--unique", "--keep", "a=id"], "out"),
                                (["-o", "out", "--to", "csv", "--keep", "a=root"], "out"),
                                (["-o", "f", "--to", "edges", "--gzip", "--cases-per-file", 20],
                                 "f/00000001.in.gz")]:
                failures = list(self.conversions(fault, words, [name, "r.gz", "s"]))
                self.assertNotEqual(failures, [])
                for about, texts in failures:
                    self.assertEqual(set(texts), {OLDER}, about)

    def test_short_and_interrupted_transfers_change_nothing(self):
        words = [self.write_formats(), *self.write_compressed()[1:], "-", "-j2"]
        clean, wanted, _ = self.attempt("", words, "out.csv.gz", gzipped(LINES))
        done, rows, _ = self.attempt("stutter", words, "out.csv.gz", gzipped(LINES))
        self.assertEqual((clean.returncode, done.returncode), (1, 1))
        self.assertTrue(rows == wanted)


if __name__ == "__main__":
    unittest.main()
