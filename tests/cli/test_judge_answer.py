"""treecolor judge answer"""
import gzip
import os

from support import ProgramTest

WIN = '{"root":[1,2,3,4,5,6,7,8,9,10,11],"n":11,"x":3}\n'
LOSS = '{"root":[1,2,3],"n":3,"x":1}\n'
BAD = '{"root":[1,2,3],"n":3,"x":9}\n'


class Answer(ProgramTest):
    def answer(self, *words, **more):
        return self.treecolor("judge", "answer", *words, **more)

    def names(self):
        return sorted(str(path.relative_to(self.folder)) for path in self.folder.rglob("*")
                      if path.is_file())

    def test_each_style(self):
        for words, wanted in [([], b"true\nfalse\n"), (["--style", "bool"], b"true\nfalse\n"),
                              (["--style", "yesno"], b"YES\nNO\n"),
                              (["--style", "move"], b"YES 1\nNO\n")]:
            done = self.answer(*words, stdin=WIN + LOSS)
            self.assertEqual((done.stdout, done.stderr), (wanted, b""))

    def test_a_move_whose_label_is_repeated_is_refused(self):
        twice = '{"root":[1,2,2,3,4],"x":1}\n'
        done = self.answer("--style", "move", stdin=WIN + twice, code=1)
        self.assertEqual(done.stdout, b"YES 1\n")
        self.assertIn(b"stdin:2: blue's move is 2, but several nodes", done.stderr)
        self.assertEqual(self.answer(stdin=twice).stdout, b"true\n")

    def test_a_test_without_a_case_is_a_gap_in_a_directory_too(self):
        for name, text in [("1", WIN), ("2", "hello\n"), ("3", LOSS)]:
            self.write(f"tests/{name}.in", text)
        self.assertEqual(self.answer("tests", code=3).stdout, b"true\n")

    def test_a_file_that_is_left_out_is_named(self):
        self.write("tests/1.in", WIN)
        self.write("tests/2.inn", LOSS)
        done = self.answer("tests")
        self.assertEqual(done.stdout, b"true\n")
        self.assertRegex(done.stderr, b"^treecolor: 1 file left out: tests/2.inn")

    def test_a_missing_file_has_no_rest_to_skip(self):
        said = self.treecolor("judge", "answer", "absent", code=3).stderr
        self.assertIn(b"absent: cannot open", said)
        self.assertNotIn(b"skipped", said)

    def test_write_names_a_compressed_test_that_it_leaves_out(self):
        self.write("tests/1.in", WIN)
        self.write("tests/2.in.gz", gzip.compress(WIN.encode()))
        self.assertIn(b"2.in.gz (compressed)", self.answer("--write", "tests").stderr)

    def test_agrees_with_solve_on_any_number_of_threads(self):
        self.treecolor("gen", "--count", 5000, "-o", "a.jsonl.gz")
        self.treecolor("gen", "--count", 2000, "--format", "edges", "-o", "b.in")
        wanted = "".join(f"YES {row['best_move']}\n" if row["blue_wins"] == "true" else "NO\n"
                         for row in self.solve("a.jsonl.gz", "b.in"))
        for threads in [1, 3]:
            done = self.answer("--style", "move", "-j", threads, "a.jsonl.gz", "b.in")
            self.assertEqual(done.stdout.decode(), wanted)

    def test_an_answer_in_the_input_is_ignored_but_hides_nothing(self):
        for answer in ["true", '"maybe"']:
            claimed = LOSS.replace("}", f',"expected":{answer}}}')
            self.assertEqual(self.answer(stdin=claimed).stdout, b"false\n")
            done = self.answer(stdin=claimed.replace('"n":3', '"n":5'), code=1)
            self.assertEqual(done.stdout, b"")

    def test_standard_output_stops_at_the_first_gap(self):
        self.write("a.jsonl", WIN * 20000 + BAD + LOSS * 20000 + BAD)
        self.write("b.jsonl", WIN)
        done = self.answer("-j", 3, "a.jsonl", "b.jsonl", code=1)
        self.assertEqual(done.stdout, b"true\n" * 20000)
        self.assertEqual(done.stderr.count(b"a.jsonl:"), 1)
        self.assertIn(b"a.jsonl:20001: ", done.stderr)
        self.assertEqual(self.answer("b.jsonl", "absent", "b.jsonl", code=3).stdout, b"true\n")

    def test_a_failed_output_is_a_failed_run(self):
        with open("/dev/full", "wb") as full:
            self.assertIn(b"cannot write", self.answer(stdin=WIN + BAD, stdout=full, code=2).stderr)

    def test_write_answers_each_test_and_nothing_else(self):
        self.write("t/1.in", WIN * 20000 + LOSS)
        self.write("t/blank.in", "")
        self.write("t/deep/2.in", "1\n3 2\n1 2\n1 3\n")
        self.write("t/notes.txt", BAD)
        self.write("named.in", LOSS)
        before = self.names()
        for _ in range(2):
            self.assertEqual(self.answer("--write", "--style=move", "t", "named.in").stdout, b"")
        answers = {"t/1.ans": b"YES 1\n" * 20000 + b"NO\n", "t/blank.ans": b"",
                   "t/deep/2.ans": b"YES 1\n", "named.ans": b"NO\n"}
        self.assertEqual({name: self.read(name) for name in self.names() if name not in before},
                         answers)

    def test_write_many_small_tests_with_another_ending(self):
        for number in range(300):
            self.write(f"t/{number}.in", WIN * (number % 4) + LOSS)
        self.assertEqual(self.answer("--write", "--ext", "out", "-q", "-j", 3, "t").stderr, b"")
        for number in range(300):
            self.assertEqual(self.read(f"t/{number}.out"), b"true\n" * (number % 4) + b"false\n")

    def test_a_bad_test_gets_no_answer_file_and_costs_no_other(self):
        self.write("t/1.in", WIN * 20000 + BAD + WIN * 20000)
        self.write("t/2.in", LOSS)
        self.write("t/3.in", BAD)
        self.write("t/3.ans", "older\n")
        message = self.answer("--write", "t", code=1).stderr.decode()
        self.assertEqual(self.names(), ["t/1.in", "t/2.ans", "t/2.in", "t/3.ans", "t/3.in"])
        self.assertEqual(self.read("t/3.ans"), b"older\n")
        self.assertIn("t/1.in:20001: ", message)
        self.assertIn("t/3.in gets no answer file; the one beside it is from an earlier", message)

    def test_an_unreadable_test_gets_no_answer_file(self):
        self.write("t/cut.in", gzip.compress(WIN.encode() * 100)[:-4])
        self.write("t/prose.in", "to be written\n")
        self.answer("--write", "t", "absent.in", code=3)
        self.assertEqual(self.names(), ["t/cut.in", "t/prose.in"])

    def test_write_never_overwrites_a_test(self):
        self.write("1.in", WIN)
        for ending in ["in", ".IN", "x.in", "", "a/b"]:
            self.answer("--write", "--ext", ending, "1.in", code=2)
        os.symlink("1.in", self.folder / "1.ans")
        self.answer("--write", "1.in", code=2)
        self.assertEqual(self.read("1.in").decode(), WIN)

    def test_wrong_usage(self):
        self.write("t/cases.txt", WIN)
        for words in [["--write"], ["--write", "t"], ["--write", "t/cases.txt"], ["--ext", "out"],
                      ["--style", "maybe"]]:
            self.answer(*words, code=2)
        self.assertEqual(self.names(), ["t/cases.txt"])
