"""--keep, in solve and convert: every format's fields arrive, and hostile text stays text."""
import csv
import io
import json
import random
import re

from support import ProgramTest, parse_csv
from support.corpora import json_lines

HOSTILE = ["=1+1", "@a", "-b", "+5", "\t=c", "a,b", 'a"b', "a\nb\r\n", "\\", '"},"x":9', " a ",
           "\x1b[2J", "\x9b1m", "\0", "[1,2", "{", "]", "}", "é树😀", "\u2028", "# a", "//", "null",
           "'", "", "true", "model-7.b_c", "-", "-a-b", "007", "a-b,", "-0.5", "-1e-3", "-1+1"]


def guarded(text):
    is_number = re.fullmatch(r"[-+](\d+\.?\d*|\.\d+)(e[-+]?\d+)?", text)
    return "'" + text if text.startswith(tuple("=+-@\t\r")) and not is_number else text


def random_value(luck, depth=0):
    kind = luck.randrange(6 if depth < 3 else 4)
    if kind < 4:
        return luck.choice([HOSTILE, [True, False, None], [0, -7, 10 ** 30], [0.5, -1e-9]][kind])
    values = [random_value(luck, depth + 1) for _ in range(luck.randrange(4))]
    return values if kind == 4 else dict(zip(luck.sample(HOSTILE, 4), values))


class Keep(ProgramTest):
    def kept(self, text, names="a,b", code=0):
        lines = self.treecolor("convert", "--keep", names, stdin=text, code=code).stdout
        return [{name: value for name, value in json.loads(line).items()
                 if name not in ("root", "n", "x")} for line in lines.splitlines()]

    def test_every_shape_of_record(self):
        for text in ['{"a":"p","root":[1],"x":1,"b":2}\n{"root":[1],"x":1,"b":3,"a":"q"}',
                     '[{"a":"p","root":[1],"x":1,"b":2}, // it\'s\n'
                     '{"root":[1],"x":1, # one, two\n"b":3,"a":"q",}]',
                     "{'a':'p','input':{'root':[1],'x':1,'b':2}}\n"
                     "{'a':'q','b':3,'input':'root = [1], x = 1'}",
                     '{"a":"p","case":{"root":[1],"x":1,"b":2}}\n'
                     '{"b":9,"a":"q","case":{"root":[1],"x":1,"b":3}}',
                     '{"root":[[1],[1]],"x":[1,1],"a":["p","q"],"b":[2,3]}',
                     '{"root":{"0":[1],"1":[1]},"x":{"0":1,"1":1},"a":{"0":"p","1":"q"},'
                     '"b":{"0":2,"1":3}}',
                     '{"columns":["b","root","x","a"],"data":[[2,[1],1,"p"],[3,[1],1,"q"]]}',
                     '{"_A":"z","a":"p","root":[1],"x":1,"B":2}\n'
                     '{"\\u0061":"q","A":"z","root":[1],"x":1,"b":3}']:
            with self.subTest(text=text):
                self.assertEqual(self.kept(text), [{"a": "p", "b": 2}, {"a": "q", "b": 3}])

    def test_columns_follow_each_header(self):
        self.assertEqual(self.kept('a,root,x,b\n"p""",[1],1,\nroot,b,x\n[1],3,1\n'),
                         [{"a": 'p"', "b": ""}, {"b": "3"}])

    def test_a_kept_column_of_another_length_shifts_nothing(self):
        self.assertEqual(self.kept('{"root":[[1],[1]],"x":[1,1],"a":["p"]}', code=1), [])

    def test_a_long_document_keeps_its_fields_wherever_it_is_cut(self):
        cases = [{"a": "p" * (i % 999), "root": [1], "x": 1, "b": [i]} for i in range(3000)]
        self.assertEqual(self.kept(json.dumps({"cases": cases}, indent=1)),
                         [{"a": case["a"], "b": case["b"]} for case in cases])

    def test_python_becomes_json(self):
        self.assertEqual(
            self.kept("{'root':[1],'x':1,'a':{1:(True,None,nan,np.int64(4),+5,inf,'\\'')}}", "a"),
            [{"a": {"1": [True, None, None, 4, 5, "inf", "'"]}}])
        self.assertEqual(self.kept(b'{"root":[1,#,2],"x":1,"a":"\xc3\xa9\\ud800"}', "a,was=root"),
                         [{"a": "é\ufffd", "was": [1, "#", 2]}])

    def test_any_value_stays_what_it_was(self):
        luck = random.Random(1)
        values = HOSTILE + [random_value(luck) for _ in range(500)]
        text = "".join(json.dumps({"root": [1], "a": value, "x": 1}, ensure_ascii=i % 2) + "\n"
                       for i, value in enumerate(values))
        self.assertEqual(self.kept(text, "a"), [{"a": value} for value in values])
        for words in (["solve"], ["solve", "--columns", "n"], ["convert", "--to", "csv"]):
            output = self.treecolor(*words, "--keep", "a", stdin=text).stdout
            rows = parse_csv(output.replace(b"\0", b"<NUL>"))
            self.assertEqual(len(rows), len(values))
            for row, value in zip(rows, values):
                cell = row["a"].replace("<NUL>", "\0")
                if isinstance(value, str) or value is None:
                    self.assertEqual(cell, guarded(value or ""))
                else:
                    self.assertEqual(json.loads(cell), value)

    def test_a_number_loses_its_leading_zeros_and_a_string_keeps_them(self):
        done = self.treecolor("solve", "--no-header", "--columns", "n", "--keep", "a,b,c",
                              stdin='{"root":[1],"x":1,"a":007,"b":"007","c":0}')
        self.assertEqual(done.stdout, b"1,7,007,0\n")

    def test_our_csv_reads_back_as_it_was_written(self):
        texts = [text for text in HOSTILE if text and "\0" not in text]
        table = io.StringIO()
        csv.writer(table, quoting=csv.QUOTE_ALL).writerows(
            [("id", "root", "x", "a"), *((text, [1], 1, text) for text in texts)])
        again = self.treecolor("convert", "--to", "csv", "--keep", "a", "--verbatim",
                               stdin=table.getvalue()).stdout
        self.assertEqual(self.kept(again, "a"), [{"id": text, "a": text} for text in texts])

    def test_solve_writes_them_last_also_for_problems(self):
        done = self.treecolor("solve", "--columns", "status", "--keep", "own=status,a", "--keep",
                              "typo", stdin='{"root":[1],"x":2,"status":"=s","a":{"b":[1]}}',
                              code=1)
        self.assertEqual(done.stdout, b'status,own,a,typo\nx-absent,\'=s,"{""b"":[1]}",\n')
        self.assertRegex(done.stderr, b"warning: .*'typo'")
        self.assertEqual(done.stderr.count(b"warning"), 1)
        self.assertIn(b"=Status", self.treecolor("solve", "--keep", "Status", code=2).stderr)

    def test_a_kept_value_that_holds_a_case_draws_a_warning(self):
        done = self.treecolor("convert", "--keep", "a=input", stdin='{"input":{"root":[1],"x":1}}')
        self.assertIn(b"further case", done.stderr)

    def test_results_with_kept_columns_are_still_no_input(self):
        self.write("d/a.jsonl", json_lines(3))
        for _ in range(2):
            self.treecolor("solve", "d", "--keep", "a=id", "-o", "d/out.csv")
        self.assertEqual(len(self.solve("d")), 3)
