"""`treecolor convert`: what it writes, against the tests' own solver, and what it accounts for."""
import gzip
import itertools
import json
import os
import random
import resource

from support import ProgramTest, is_sanitized, parse_csv
from support.corpora import BGZF_END, CLASSIC, gzipped, json_lines
from support.solver import Case, as_edges, random_case

FORMATS = ("json", "text", "csv", "edges")
STAR = "4 1\n1 2\n1 3\n1 4\n"


def records(data):
    return [json.loads(line) for line in data.splitlines()]


def trimmed(array):
    while array[-1] is None:
        array = array[:-1]
    return array


def as_heap(case):
    places, array = {id(case.nodes[0]): 0}, {}
    for node in case.nodes:
        array[places[id(node)]] = node.label
        for side, child in enumerate((node.left, node.right), 1):
            places[id(child)] = 2 * places[id(node)] + side
    return [array.get(place) for place in range(max(array) + 1)]


def as_preorder(case):
    array, stack = [], [case.nodes[0]]
    while stack:
        node = stack.pop()
        array.append(node and node.label)
        stack += [node.right, node.left] if node else []
    return array


def scores(case):
    return case.n, sorted(case.regions[:2]), case.regions[2]


def edge_cases(text):
    """Reads `edges` as arrays, by the manual's rules."""
    lines = iter(text.decode().splitlines())
    cases = []
    for _ in range(int(next(lines))):
        n, x = map(int, next(lines).split())
        neighbours = {label: set() for label in range(1, n + 1)}
        for u, v in (map(int, next(lines).split()) for _ in range(n - 1)):
            neighbours[u].add(v)
            neighbours[v].add(u)
        array = [1]
        for label in filter(None, array):
            array += (sorted(neighbours[label] - set(array)) + [None, None])[:2]
        cases.append(Case(array, x))
    assert next(lines, None) is None
    return cases


def cases_in(text, form):
    if form == "edges":
        return edge_cases(text)
    if form == "text":
        lines = text.splitlines()
        fields = zip(map(json.loads, lines[::3]), map(int, lines[1::3]), map(int, lines[2::3]))
    elif form == "csv":
        fields = [(json.loads(row["root"]), int(row["n"]), int(row["x"]))
                  for row in parse_csv(text)]
    else:
        fields = [(each["root"], each["n"], each["x"]) for each in records(text)]
    cases = [(Case(array, x), n) for array, n, x in fields]
    assert all(case.n == n for case, n in cases)
    return [case for case, _ in cases]


class ConvertTest(ProgramTest):
    def convert(self, *words, **more):
        return self.treecolor("convert", *words, **more).stdout

    def files(self, folder):
        return {name: self.read(f"{folder}/{name}")
                for name in sorted(os.listdir(self.folder / folder))}


class RoundTrips(ConvertTest):
    def check(self, text, form, wanted, is_relabelled):
        got = cases_in(text, form)
        self.assertEqual(list(map(scores, got)), list(map(scores, wanted)))
        if not is_relabelled:
            self.assertEqual([(case.array, case.x) for case in got],
                             [(trimmed(case.array), case.x) for case in wanted])

    def test_every_pair_of_formats(self):
        luck = random.Random(1)
        wanted = [random_case(luck, n, labels) for n in [1, 2, *luck.choices(range(1, 60), k=60)]
                  for labels in (None, luck.sample(range(-2 ** 61, 2 ** 61), n),
                                 range(-1, n - 1))]
        source = "".join(case.as_json(n=case.n) for case in wanted)
        for first, second in itertools.product(FORMATS, repeat=2):
            with self.subTest(first=first, second=second):
                text = self.convert("--to", second, stdin=self.convert("--to", first, stdin=source))
                self.check(text, second, wanted, "edges" in (first, second))

    def test_every_layout(self):
        luck = random.Random(2)
        wanted = [random_case(luck, luck.randint(1, 12)) for _ in range(100)]
        for layout, spell in {"heap": as_heap, "preorder": as_preorder}.items():
            source = "".join(f"{spell(case)} {case.n} {case.x}\n" for case in wanted)
            for form in FORMATS:
                with self.subTest(layout=layout, form=form):
                    self.check(self.convert("--layout", layout, "--to", form, stdin=source),
                               form, wanted, form == "edges")
        for form in FORMATS:
            filled = self.convert("--layout", "filled", "--to", form, code=None,
                                  stdin='{"root":[1,null,2,3,null],"x":2}')
            self.check(filled, form, [Case([1, 0, 2, 3, 0], 2)], form == "edges")

    def test_edges_in_any_order_become_arrays(self):
        luck = random.Random(3)
        texts, wanted = zip(*(as_edges(luck, random_case(luck, n)) for n in range(1, 40)))
        self.check(self.convert(stdin=f"{len(texts)}\n" + "".join(texts)), "json", wanted, False)

    def test_what_gen_writes_stays_as_it_is(self):
        for words in ([], ["--with-answers"]):
            corpus = self.treecolor("gen", "--count", 3000, *words).stdout
            self.assertEqual(self.convert(stdin=corpus), corpus)
            self.assertEqual(self.convert("--to", "text", stdin=corpus),
                             self.treecolor("gen", "--count", 3000, "--format", "text",
                                            *words).stdout)
        for order in ("child", "shuffled"):
            self.assertEqual(self.convert("--to", "edges", "--edge-order", order, stdin=corpus),
                             self.treecolor("gen", "--count", 3000, "--format", "edges",
                                            "--edge-order", order).stdout)

    def test_any_spelling_becomes_the_plainest(self):
        for text in ("[1, None, 2, 3, None, None] 3 2", "root = {1,#,+2,3.0}, x = 2",
                     '{"root":[1,null,2,3,null],"n":3,"x":2}', '{"root":[1,None,2,3],"x":2}'):
            self.assertEqual(self.convert(stdin=text, code=None),
                             b'{"root":[1,null,2,3],"n":3,"x":2}\n')

    def test_shuffled_edges_mix_lines_and_ends_and_keep_the_tree(self):
        plain, mixed = (self.treecolor("gen", "--format", "edges", "--nodes", 401, "--count", 1,
                                       "--edge-order", order).stdout
                        for order in ("child", "shuffled"))
        self.assertEqual(edge_cases(plain)[0].array, edge_cases(mixed)[0].array)
        pairs = [[list(map(int, line.split())) for line in text.splitlines()[2:]]
                 for text in (plain, mixed)]
        self.assertIn(sum(u < v for u, v in pairs[1]), range(150, 250))
        self.assertLess(sum(a == sorted(b) for a, b in zip(*pairs)), 10)

    def test_a_long_path_needs_no_stack(self):
        self.treecolor("gen", "--shape", "path", "--nodes", 300001, "--count", 1, "-o", "a")
        small = {} if is_sanitized() else {
            "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_STACK, (256 << 10,) * 2)}
        for form in FORMATS:
            text = self.convert("--to", form, "--unique", "a", **small)
            self.assertEqual(self.cells("n,blue_score", stdin=self.convert(stdin=text, **small)),
                             self.cells("n,blue_score", "a"))


class Choosing(ConvertTest):
    LINES = ['{"id":1,"root":[1,2,3],"x":2,"expected":false}',
             '{"id":"2","root":[1, 2, 3, null],"x":2,"expected":true}',
             '{"id":3,"root":[1,2,3],"x":9}',
             '{"id":4,"root":[1,2,3],"n":4,"x":1}',
             '{"id":5,"root":[1,2,3],"x":3,"expected":"maybe"}',
             '{"id":6,"root":[1,2',
             '{"id":7,"root":[1,3,2],"x":2}']

    def chosen(self, *words):
        text = self.convert(*words, "--summary", "s.json", stdin="\n".join(self.LINES), code=1)
        summary = json.loads(self.read("s.json"))
        totals = [summary[key] for key in ("written", "filtered", "duplicates", "rejected")]
        self.assertEqual((sum(totals), totals[0]), (len(self.LINES), len(text.splitlines())))
        return [(each["id"], each.get("expected")) for each in records(text)], totals

    def test_answers(self):
        for choice, answers in {"keep": [False, True, "maybe", None], "drop": [None] * 4,
                                "fix": [True] * 4}.items():
            self.assertEqual(self.chosen("--answers", choice),
                             (list(zip([1, "2", 5, 7], answers)), [4, 0, 0, 3]))

    def test_only_and_unique(self):
        for words, ids, tally in [(["--unique"], [1, 5, 7], [3, 0, 1, 3]),
                                  (["--only", "ok", "--unique"], ["2", 7], [2, 2, 0, 3]),
                                  (["--only", "n-mismatch,wrong-answer"], [1, 4, 5], [3, 2, 0, 2])]:
            written, counts = self.chosen(*words)
            self.assertEqual(([each[0] for each in written], counts), (ids, tally))

    def test_rejects_are_the_unsolved_and_the_unrepresentable(self):
        self.write("a", "\r\n".join(self.LINES))
        done = self.treecolor("convert", "a", self.write("b", "2\n" + STAR * 2), "absent",
                              "--unique", "--to", "text", "--rejects", "r", code=3)
        self.assertIn(b"2 written, 0 filtered, 2 duplicates, 6 rejected", done.stderr)
        rejects = records(self.read("r"))
        self.assertTrue(all(each.pop("message") for each in rejects))
        self.assertEqual([tuple(each.values()) for each in rejects], [
            ("a", 3, 3, "x-absent", self.LINES[2]), ("a", 4, 4, "n-mismatch", self.LINES[3]),
            ("a", 5, 5, "constraint", self.LINES[4]),
            ("a", 6, 6, "syntax", self.LINES[5]), ("b", 2, 1, "constraint", STAR.strip()),
            ("absent", None, None, "unreadable", "")])

    def test_a_case_with_an_unwritable_answer_hides_no_later_copy(self):
        text = '{"root":[1],"x":1,"answer":"maybe"}\n{"root":[1],"x":1,"answer":false}\n'
        self.assertEqual(self.convert("--unique", "--to", "text", stdin=text, code=1),
                         b"[1]\n1\n1\nfalse\n")

    def test_rejects_can_share_a_file_with_the_messages(self):
        with open(self.folder / "log", "wb") as log:
            self.convert("--rejects", "/dev/stderr", stdin='{"root":[1],"x":2}', stderr=log, code=1)
        self.assertRegex(self.read("log"), rb'(?s)\{"file":"stdin".*\}\n.*1 rejected')

    def test_an_unrepresentable_case_alone_exits_1_and_names_its_cure(self):
        self.assertIn(b"--to edges", self.treecolor("convert", "-q", stdin=STAR, code=1).stderr)
        self.assertEqual(self.convert("--to", "edges", stdin=STAR).decode(), "1\n" + STAR)

    def test_a_reject_has_its_own_text_in_every_format(self):
        for before, bad, after in [("[1]\n1\n1\n\n", "[1,2]\n2\n7\ntrue", "\n\n[1]\n1\n1\n"),
                                   ("", "root = [1,2], n = 2, x = 7", "\n"),
                                   ("id,root,x\n", '"a\nb","[1,2]",7', '\nc,[1],1\n'),
                                   ("id,root,x\n", 'a,"[1,2', '\nc,"[1]",1\n'),
                                   ("2\n", "3 1\n1 2\n2 1", "\n1 1\n"),
                                   ("2\n1 1\n", "3 1\n1 2", "\n"),
                                   ('{"cases": [\n', '{"a": "b",\n "root": [1], "x": 7}', "]}"),
                                   ("[\n", '{"id": 1,\n"case": {"root": [1], "x": 7}}', "]"),
                                   ("[[[1],1,1],\n", "[[1,2],2,7]", "]"),
                                   ("", '{"input": "root = [1,2], x = 7"}', "\n")]:
            with self.subTest(bad=bad):
                self.convert("--rejects", "r", stdin=before + bad + after, code=1)
                self.assertEqual([each["text"] for each in records(self.read("r"))], [bad])

    def test_unique_agrees_with_a_set_and_with_audit_on_any_threads(self):
        luck = random.Random(4)
        pool = [random_case(luck, luck.randint(1, 7)) for _ in range(20000)]
        cases = luck.choices(pool, k=60000)
        for part in range(6):
            text = "".join(case.as_json() for case in cases[part * 10000:][:10000]).encode()
            self.write(f"d/{part}.jsonl", gzipped(text) if part % 2 else text)
        wanted = list(dict.fromkeys((tuple(trimmed(case.array)), case.x) for case in cases))
        for threads in (1, 2, 7, 32):
            got = records(self.convert("d", "--unique", "-j", threads))
            self.assertTrue([(tuple(each["root"]), each["x"]) for each in got] == wanted, threads)
        audit = json.loads(self.treecolor("audit", "d", "--json", code=None).stdout)
        self.assertEqual(audit["duplicates"], len(cases) - len(wanted))

    def test_the_bytes_do_not_depend_on_the_threads(self):
        for part in range(4):
            self.write(f"d/{part}.gz", gzipped((json_lines(900, part) + b"{broken\n") * 9))
        for form in FORMATS:
            outputs = {(self.convert("d", "--to", form, "--rejects", "r", "-j", threads, code=1),
                        self.read("r")) for threads in (1, 3, 32)}
            self.assertEqual(len(outputs), 1)

    def test_wrong_usage_writes_nothing(self):
        self.write("a", CLASSIC)
        for words in (["--only", "syntax"], ["--to", "xml"], ["--to", "text", "--keep", "a"],
                      ["--to", "edges", "--answers", "fix"], ["--edge-order", "shuffled"],
                      ["--cases-per-file", 2], ["--cases-per-file", 0, "-o", "d"],
                      ["--with", "n"], ["--with", "line", "--keep", "line"], ["--with", "typo"],
                      ["--to", "text", "--with", "line"],
                      ["--keep", "output"], ["--keep", "a,A"], ["--keep", "a="], ["-o", "a"],
                      ["--rejects", "a"], ["--summary", "a"], ["--rejects", "-"],
                      ["-o", "b", "--rejects", "b"], ["--rejects", "b", "--summary", "b"],
                      ["--gzip", "-o", "b.xz"], ["-o", "b.partial", "--rejects", "b"]):
            with self.subTest(words=words):
                self.assertEqual(self.convert("a", *words, code=2), b"")
                self.assertEqual(self.files("."), {"a": CLASSIC.encode()})


class NumberedFiles(ConvertTest):
    def test_files_hold_so_many_cases_each_under_its_heading(self):
        self.write("a", json_lines(7000))
        for form, words in itertools.product(FORMATS, ([], ["--gzip"])):
            with self.subTest(form=form, words=words):
                self.convert("a", "--to", form, "--cases-per-file", 3000, "-o", "d", "-j3", *words)
                texts = list(self.files("d").values())
                if words:
                    self.assertTrue(all(text.endswith(BGZF_END) for text in texts))
                    texts = list(map(gzip.decompress, texts))
                self.assertEqual([len(cases_in(text, form)) for text in texts], [3000, 3000, 1000])
                self.assertEqual(self.cells("n,blue_score", "d"), self.cells("n,blue_score", "a"))

    def test_a_run_replaces_the_numbered_files_and_no_others(self):
        self.write("d/20240101.csv", "mine")
        self.convert("--cases-per-file", 1, "-o", "d", stdin=json_lines(12))
        self.convert("--cases-per-file", 2, "-o", "d", stdin=json_lines(4))
        self.assertEqual(list(self.files("d")),
                         ["00000001.jsonl", "00000002.jsonl", "20240101.csv"])
        self.convert("--cases-per-file", 2, "-o", "d")
        self.assertEqual(self.files("d"), {"00000001.jsonl": b"", "20240101.csv": b"mine"})

    def test_older_files_outlast_a_run_that_is_not_whole(self):
        self.convert("--cases-per-file", 1, "-o", "d", stdin=json_lines(3))
        older = self.files("d")
        self.convert("d", "--cases-per-file", 2, "-o", "d", code=2)
        self.convert("-", "absent", "--cases-per-file", 1, "-o", "d", stdin=CLASSIC * 5, code=3)
        self.assertEqual({name: text for name, text in self.files("d").items()
                          if not name.endswith(".partial")}, older)
