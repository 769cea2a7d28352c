"""treecolor judge validate"""
import itertools
import os

from support import ProgramTest

EDGES = "2\n3 2\n1 2\n3 1\n5 5\n1 2\n2 3\n4 2\n4 5\n"
TEXT = "[2,1,3]\n3\n2\n[1,null,2,3,4,null,5]\n5\n5\n"

BAD_EDGES = [
    ("", 1, "the end of the file"),
    ("0\n", 1, "at least 1"),
    ("1 1\n", 1, "expected a line end, found a space"),
    ("\ufeff1\n1 1\n", 1, "byte order mark"),
    ("1\r\n1 1\r\n", 1, "carriage return"),
    ("1\n1 1", 2, "expected a line end"),
    ("1\n1 1\n\n", 3, "expected the end of the file"),
    ("1\n1 1\n1 1\n", 3, "expected the end of the file"),
    ("2\n1 1\n", 3, "expected n, found the end of the file"),
    ("1\n1\t1\n", 2, "a tab"),
    ("1\n1  1\n", 2, "expected x, found a space"),
    ("1\n+1 1\n", 2, "found '+'"),
    ("1\n1 01\n", 2, "leading zero"),
    ("1\n1 1\0\n", 2, "0x00"),
    ("1\n3 4\n1 2\n1 3\n", 2, "x must be at most 3"),
    ("1\n3 1\n1 2\n1 0\n", 4, "at least 1"),
    ("1\n3 1\n1 2\n1 4\n", 4, "at most 3"),
    ("1\n3 1\n1 2\n1 18446744073709551619\n", 4, "at most 3"),
    ("18446744073709551617\n1 1\n", 1, "at most"),
    ("1\n4294967297 1\n", 2, "n must be at most"),
    ("1\n4000000001 1\n1 2\n", 4, "the end of the file"),
    ("1\n2 1\n1 2\n", 2, "odd"),
    ("1\n3 1\n2 2\n1 3\n", 3, "must form a tree"),
    ("1\n3 1\n1 2\n2 1\n", 4, "must form a tree"),
    ("1\n5 1\n3 4\n4 5\n5 3\n1 2\n", 5, "must form a tree"),
    ("1\n5 1\n1 2\n1 3\n4 1\n4 5\n", 5, "third child of node 1"),
    ("1\n5 1\n2 3\n2 4\n2 5\n1 2\n", 5, "third child of node 2"),
]

BAD_TEXT = [
    ("", 1, "expected '['"),
    ("1\n[1]\n1\n1\n", 1, "expected '['"),
    ("[]\n0\n1\n", 1, "expected a label"),
    ("[1, 2, 3]\n3\n1\n", 1, "a space"),
    ("[1,2,3\n3\n1\n", 1, "expected ',' or ']'"),
    ("[1,2,3,]\n3\n1\n", 1, "expected a label"),
    ("[1,02,3]\n3\n1\n", 1, "leading zero"),
    ("[1,nul,2,3]\n3\n1\n", 1, "null"),
    ("[1,None,2,3]\n3\n1\n", 1, "found 'N'"),
    ("[1,2,3,null]\n3\n1\n", 1, "end in null"),
    ("[null,1]\n1\n1\n", 1, "no parent"),
    ("[1,2,null,null,null,3]\n3\n1\n", 1, "no parent"),
    ("[1,2,2]\n3\n1\n", 1, "2 repeats"),
    ("[1,2,4]\n3\n1\n", 1, "4 exceeds"),
    ("[1,2,3]\n5\n1\n", 2, "which is 3"),
    ("[1,2]\n2\n1\n", 2, "odd"),
    ("[1,2,3]\n3\n4\n", 3, "x must be at most 3"),
    ("[1,2,3]\n3\n1", 3, "line end"),
    ("[1]\n1\n1\n\n[1]\n1\n1\n", 4, "a line end"),
    ("[1]\n1\n1\nfalse\n", 4, "expected '['"),
]


def is_binary_tree(n, edges):
    level, seen = [1], {1}
    for node in level:
        children = {u + v - node for u, v in edges if node in (u, v)} - seen
        if len(children) > 2:
            return False
        seen |= children
        level.extend(children)
    return len(seen) == n


class Validate(ProgramTest):
    def validate(self, test, *words, code=42):
        done = self.treecolor("judge", "validate", "--protocol", "kattis", *words, stdin=test,
                              code=code)
        self.assertEqual(done.stdout, b"")
        return done.stderr.decode()

    def test_exit_codes_of_each_protocol(self):
        for protocol, valid, invalid in [("kattis", 42, 43), ("testlib", 0, 3)]:
            words = ["judge", "validate", "--protocol", protocol]
            self.assertEqual(self.treecolor(*words, stdin=EDGES, code=valid).stderr, b"")
            self.treecolor(*words, stdin=EDGES + " ", code=invalid)
            self.treecolor(*words, "--format", "text", stdin=TEXT, code=valid)
            self.treecolor(*words, "--format", "text", stdin=EDGES, code=invalid)

    def test_a_refusal_names_the_line_and_the_rule(self):
        for form, trials in [("edges", BAD_EDGES), ("text", BAD_TEXT)]:
            for test, line, rule in trials:
                with self.subTest(test):
                    message = self.validate(test, "--format", form, code=43)
                    self.assertIn(f"line {line}: ", message)
                    self.assertIn(rule, message)

    def test_limits_are_inclusive(self):
        for form, test in [("edges", EDGES), ("text", TEXT)]:
            for option, reached in [("--max-n", 5), ("--max-cases", 2), ("--max-total-n", 8)]:
                self.validate(test, "--format", form, option, reached)
                message = self.validate(test, "--format", form, option, reached - 1, code=43)
                self.assertIn(f"at most {reached - 1}", message)

    def test_no_cut_test_is_valid(self):
        for length in range(len(EDGES)):
            self.validate(EDGES[:length], code=43)

    def test_every_set_of_four_edges_on_five_nodes(self):
        valid = 0
        for edges in itertools.combinations(itertools.combinations(range(1, 6), 2), 4):
            lines = "".join(f"{u} {v}\n" if (u + v) % 2 else f"{v} {u}\n" for u, v in edges)
            valid += is_binary_tree(5, edges)
            self.validate("1\n5 1\n" + lines, code=42 if is_binary_tree(5, edges) else 43)
        self.assertEqual(valid, 108)

    def test_what_gen_writes_is_valid(self):
        for form in ["edges", "text"]:
            for nodes, count in [("1..99", 2000), ("100001", 3)]:
                test = self.treecolor("gen", "--format", form, "--nodes", nodes, "--count", count)
                self.validate(test.stdout, "--format", form)

    def test_its_own_failure_is_no_verdict(self):
        self.assertIn(b"--protocol", self.treecolor("judge", "validate", code=2).stderr)
        self.validate(EDGES, "--format", "json", code=2)
        self.validate(EDGES, "--max-n", "0", code=2)
        unreadable = os.open(self.folder, os.O_RDONLY)
        self.addCleanup(os.close, unreadable)
        self.assertIn("cannot read", self.validate(unreadable, code=2))
