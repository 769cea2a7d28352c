"""treecolor judge check: the two protocols. test_judge_checker.c has the judgement itself."""
import gzip
import os

from support import ProgramTest

# On the path 4, 2, 1, 3, 5: against 4 the moves 1, 2 and 3 win, and against 1 none does.
EDGES = "2\n5 4\n1 2\n1 3\n4 2\n3 5\n5 1\n1 2\n1 3\n4 2\n3 5\n"
ARRAY = "[1,2,3,4,null,5]"


class Check(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("test.in", EDGES)
        self.write("test.ans", "YES 2\nNO\n")
        (self.folder / "feedback").mkdir()

    def kattis(self, output, code, operands=("test.in", "test.ans", "feedback")):
        return self.treecolor("judge", "check", "--protocol", "kattis", "--style", "move",
                              *operands, stdin=output, code=code)

    def by_testlib(self, output, code, *words, operands=("test.in", "out", "test.ans")):
        self.write("out", output)
        return self.treecolor("judge", "check", "--protocol", "testlib", "--style", "move",
                              *words, *operands, code=code).stderr.decode()

    def test_the_judges_own_flags_after_the_files_are_ignored(self):
        self.by_testlib("YES 1 NO", 0, operands=("test.in", "out", "test.ans", "a.xml", "-appes"))
        self.kattis("YES 1 NO", 42, ("test.in", "test.ans", "feedback", "--foo", "-j", "2"))

    def test_a_mistyped_option_is_never_the_contestants_fault(self):
        self.treecolor("judge", "check", "--styel", "move", "--protocol", "testlib", "a", code=3)

    def test_each_ruling_in_each_protocol(self):
        for output, answer, kattis, testlib, message in [
            ("yes 3 no", "YES 2\nNO\n", 42, 0, "ok 2 cases"),
            ("YES 5\nNO\n", "YES 2\nNO\n", 43, 1, "wrong answer case 1: y = 5 does not win"),
            ("YES two\nNO\n", "YES 2\nNO\n", 43, 2, "wrong output format case 1"),
            ("YES 2\nNO\n", "YES 5\nNO\n", 2, 3, "FAIL the answer file is wrong: case 1"),
        ]:
            self.write("test.ans", answer)
            self.assertEqual(self.kattis(output, kattis).stdout, b"")
            self.assertIn(message, self.read("feedback/judgemessage.txt").decode())
            self.assertIn(message, self.by_testlib(output, testlib))

    def test_the_default_style_is_that_of_answer(self):
        self.write("test.ans", self.treecolor("judge", "answer", "test.in").stdout)
        self.treecolor("judge", "check", "--protocol", "testlib", "test.in", "test.ans", "test.ans")

    def test_the_input_may_have_any_form(self):
        for test, *words in [
            [EDGES.replace("\n", "\r\n")],
            [EDGES[2:]],
            [gzip.compress(EDGES.encode())],
            [f"{ARRAY}\n5\n4\n{ARRAY}\n5\n1\n"],
            [f'{{"root":{ARRAY},"x":4,"expected":false}}\n{{"root":{ARRAY},"x":1}}\n'],
            ['root,x\n"[1,2,4,#,#,#,3,5]",4\n"[1,2,4,#,#,#,3,5]",1\n', "--layout", "preorder"],
        ]:
            with self.subTest(test):
                self.write("test.in", test)
                self.by_testlib("YES 3 NO", 0, *words)
                self.by_testlib("YES 5 NO", 1, *words)

    def test_many_batches_on_many_threads(self):
        self.treecolor("gen", "--format", "edges", "--count", 5000, "-o", "test.in")
        answers = self.treecolor("judge", "answer", "--style", "move", "test.in").stdout
        self.write("test.ans", answers)
        self.assertIn("5000 cases", self.by_testlib(answers, 0, "-j", 3))
        cut = answers[:answers.rindex(b"\n", 0, -1)]
        self.assertIn("case 5000: ", self.by_testlib(cut, 1, "-j", 3))

    def test_the_judges_own_faults_never_blame_the_contestant(self):
        self.write("bad.in", EDGES.replace("3 5\n5", "3 4\n5"))
        self.write("blank.in", "")
        for test, answer in [("bad.in", "test.ans"), ("absent", "test.ans"), ("test.in", "absent"),
                             ("test.in", "feedback"), ("blank.in", "test.ans")]:
            self.assertIn("FAIL", self.by_testlib("junk", 3, operands=(test, "out", answer)))
            self.assertIn(b"FAIL", self.kattis("junk", 2, (test, answer, "feedback")).stderr)
        self.assertIn("three arguments", self.by_testlib("", 3, operands=("test.in", "out")))
        self.by_testlib("YES 2 NO", 3, "--layout", "sideways")
        self.kattis("YES 2 NO", 2, ("test.in", "test.ans", "absent"))
        self.kattis("YES 2 NO", 2, ("-", "test.ans", "feedback"))

    def test_a_missing_output_is_the_contestants_fault(self):
        self.by_testlib("", 2, operands=("test.in", "absent", "test.ans"))

    def test_further_arguments_are_ignored(self):
        self.kattis("YES 2 NO", 42, ("test.in", "test.ans", "feedback/", "case_sensitive"))

    def test_an_endless_output_gets_a_verdict(self):
        with open("/dev/zero", "rb") as endless:
            self.kattis(endless, 43)
        self.assertLess(os.path.getsize(self.folder / "feedback/judgemessage.txt"), 200)

    def test_white_space_may_be_of_any_length(self):
        self.by_testlib("YES" + " " * 3_000_000 + "1 NO" + "\n" * 100_000, 0)
