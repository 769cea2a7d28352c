"""Paths, several names for a role, outer fields, and all that `convert` carries."""
import json
import random

from support import ProgramTest, parse_csv
from support.solver import random_case
from test_keep import HOSTILE, random_value

CASE = '"root":[1,2,3],"x":2'
WRITTEN = {"root": [1, 2, 3], "n": 3, "x": 2}


class FieldTest(ProgramTest):
    def carried(self, text, *words, code=0):
        """What `convert` writes besides the case. Its messages are then in `self.said`."""
        done = self.treecolor("convert", *words, stdin=text, code=code)
        self.said = done.stderr.decode()
        return [{name: value for name, value in json.loads(line).items() if name not in WRITTEN}
                for line in done.stdout.splitlines()]


def spellings(record):
    """The record for the short way through JSON Lines, and for the general reader."""
    return [json.dumps(record, separators=(",", ":")), json.dumps(record), repr(record),
            json.dumps([record], indent=1)]


class Names(FieldTest):
    def test_a_path_finds_each_role(self):
        record = {"g": {"board": [1, 2, 3], "size": 3, "red": {"at": 2}},
                  "meta": {"other": {"label": True}, "uid": "a", "label": False}}
        names = "tree=g.board,n=g.size,x=g.red.at,id=meta.uid,expected=meta.label"
        flat = {"root": [1, 2, 3], **record}
        for text, option in [*((text, names) for text in spellings(record)),
                             *((text, names.partition(",")[2]) for text in spellings(flat))]:
            self.assertEqual(self.cells("id,x,expected,status", "--field", option, stdin=text,
                                        code=1), ["a,2,false,wrong-answer"], text)

    def test_a_key_that_has_the_dot_comes_first(self):
        for record in ({"a": {"b": False}, "a.b": True}, {"a.b": True, "a": {"b": False}},
                       {"A": {"B_": True}}):
            for text in spellings({**WRITTEN, **record}):
                self.assertEqual(self.cells("expected", "--field", "expected=a.b", "--keep", "a.b",
                                            stdin=text), ["true,true"], text)

    def test_a_path_leads_into_text_and_past_a_null(self):
        for text in [*spellings({**WRITTEN, "m": '{"label": false, "id": "\\u00e9"}'}),
                     *spellings({"m.label": None, **WRITTEN, "m": {"label": False, "id": "é"}}),
                     "root;x;m.label;m\n[1,2,3];2;;\"{'label': False, 'id': 'é'}\""]:
            words = "--field", "expected=m.label,id=m.id"
            self.assertEqual(self.cells("id,status", *words, "--keep", "m.label", stdin=text,
                                        code=1), ["é,wrong-answer,false"], text)
            for more in [], ["--keep", "m"]:
                dropped, = self.carried(text, *words, "--answers", "drop", *more, code=1)
                self.assertRegex(str(dropped["m"]), "label.: (null|None)")

    def test_paths_and_names_round_a_record(self):
        group = json.dumps({"m": {"label": False}, "cases": [WRITTEN] * 2})
        self.assertEqual(self.cells("status", "--field", "expected=m.label", stdin=group, code=1),
                         ["ok", "ok", "missing-field"])
        wrapped = json.dumps({"a": False, "case": {**WRITTEN, "b": True}})
        for names, cells in ("a,expected=b", "false,true"), ("b,expected=a", "true,true"):
            self.assertEqual(self.cells("expected", "--field", f"expected={names}", "--keep",
                                        "case.b", stdin=wrapped, code=None), [cells])

    def test_paths_in_tables(self):
        metas = [{"label": True}, {"label": False}]
        for text in [json.dumps({"root": [[1, 2, 3]] * 2, "x": [2, 1], "meta": metas}),
                     json.dumps({"columns": ["meta", "root", "x"],
                                 "data": [[metas[0], [1, 2, 3], 2], [metas[1], [1, 2, 3], 1]]}),
                     "root;x;meta.label\n[1,2,3];2;true\n[1,2,3];1;false\n"]:
            self.assertEqual(self.cells("expected", "--field", "expected=meta.label", "--keep",
                                        "meta.label", stdin=text), ["true,true", "false,false"])

    def test_a_path_leads_to_what_a_json_reader_finds_there(self):
        luck = random.Random(5)
        names = ["a", "b", "c"]

        def nest(depth):
            return {name: nest(depth - 1) if depth and luck.random() < 0.6
                    else luck.choice(["s", 7, True, None, [1, "}"], '"a":{', -0.5])
                    for name in luck.sample(names, luck.randint(0, 3))}

        def cell(value, path):
            for name in path.split("."):
                value = value.get(name) if isinstance(value, dict) else None
            is_text = isinstance(value, str) or value is None
            return value or "" if is_text else json.dumps(value, separators=(",", ":"))

        paths = ["a.b", "a.b.c", "b.a.a", "c.c"]
        records = [nest(3) for _ in range(400)]
        for form in range(3):
            text = "\n".join(spellings({**each, **WRITTEN})[form] for each in records)
            rows = self.solve("--keep", ",".join(paths), stdin=text)
            self.assertEqual([[row[path] for path in paths] for row in rows],
                             [[cell(each, path) for path in paths] for each in records])

    def test_a_role_takes_the_first_name_that_a_record_has(self):
        one, three = [1], [1, 2, 3]
        records = [{"values": one, "root": three}, {"root": three, "values": one}, {"root": three},
                   {"values": None, "root": three}, {"root": three, "values": None}]
        for text in ("\n".join(json.dumps({**each, "x": 1}) for each in records),
                     "root;values;x\n[1,2,3];[1];1\n[1,2,3];[1];1\n" + "[1,2,3];;1\n" * 3,
                     json.dumps({"x": [1] * 5, "values": [one, one, None, None, None],
                                 "root": [three] * 5})):
            self.assertEqual(self.cells("n", "--field", "tree=values,tree=root", stdin=text),
                             ["1", "1", "3", "3", "3"], text)

    def test_a_role_that_no_record_has_fails_the_run(self):
        for text in (f'{{{CASE},"meta":{{"label":true}}}}', "root,x\n[1],1\n", "[1] 1 1",
                     '{"input":"root = [1], n = 1, x = 1"}'):
            for name in ("expected=meta.lable", "id=a,id=b", "n=size"):
                for command in ("solve", "convert", "stats"):
                    done = self.treecolor(command, "-q", "--field", name, stdin=text, code=1)
                    self.assertIn(f"'{name.split('=')[-1]}'", done.stderr.decode())
        self.treecolor("solve", "--field", "expected=a,expected=b",
                       stdin=f'{{{CASE}}}\n{{{CASE},"b":true}}')

    def test_a_missing_field_row_lists_the_keys(self):
        for text in ('{"values":[1],"red":1}', '{"root":[1],"red":1}', '{"x":1,"n":1,"red":1}',
                     '{"root":null,"red":1}', '{"input":"none","red":1}',
                     f'[{{{CASE}}},{{"a":1,"red":1}}]'):
            row = self.solve(stdin=text, code=1)[-1]
            self.assertEqual(row["status"], "missing-field")
            self.assertRegex(row["message"], r"its keys are '\w+', .*'red'$")


class OuterFields(FieldTest):
    def test_the_nearest_counts(self):
        line = {"model": "m", "sets": [{"name": "a", "cases": [WRITTEN, {**WRITTEN, "name": "c"}]},
                                       {"cases": [{**WRITTEN, "id": 1}, [[1, 2, 3], 3, 2]]}],
                "name": "b", "id": "top"}
        self.assertEqual(self.carried(json.dumps(line)), [
            {"id": "top", "model": "m", "name": "a"}, {"id": "top", "model": "m", "name": "c"},
            {"id": 1, "model": "m", "name": "b"}, {"id": "top", "model": "m", "name": "b"}])
        self.assertRegex(self.said, "lost: name, id\n")
        self.assertEqual(self.cells("id", "--keep", "name,sets", stdin=json.dumps(line)),
                         ["top,a,", "top,c,", "1,b,", "top,b,"])

    def test_a_long_line_gives_those_that_follow_its_records(self):
        line = json.dumps({"cases": [WRITTEN] * 20000, "id": 7, "model": "m"}) + "\n"
        self.assertEqual(self.carried(line * 2), [{"id": 7, "model": "m"}] * 40000)

    def test_a_large_document_names_those_that_it_cannot_give(self):
        self.write("a.json", json.dumps(
            {"id": 7, "log": [{}] * 40000, "split": {"model": "m", "cases": [WRITTEN] * 40000},
             "late": 1}, indent=0))
        for threads in (1, 5):
            self.assertEqual(self.carried("", "a.json", "-j", threads, "--summary", "s"),
                             [{"id": 7, "model": "m"}] * 40000)
            self.assertEqual(json.loads(self.read("s"))["lost_fields"], ["log", "late"])
            self.assertIn("lost: log, late\n", self.said)

    def test_a_record_round_others_gives_them_no_part_of_its_case(self):
        text = json.dumps({"root": [1], "x": 1, "output": False, "a": 1, "more": [WRITTEN] * 2})
        self.assertEqual(self.carried(text), [{"a": 1}, {"a": 1}, {"expected": False, "a": 1}])

    def test_tables_carry_their_columns_and_what_holds_for_every_row(self):
        table = {"root": [[1], [1]], "x": [1, 1], "a": ["p", 2], "b": {"c": 1}, "short": [1]}
        self.assertEqual(self.carried(json.dumps(table)),
                         [{"a": "p", "b": {"c": 1}}, {"a": 2, "b": {"c": 1}}])
        self.assertIn("lost: short", self.said)
        split = {"columns": ["a", "root", "x"], "index": [5, 6], "data": [["p", [1], 1]] * 2}
        self.assertEqual(self.carried(json.dumps(split)),
                         [{"a": "p", "index": 5}, {"a": "p", "index": 6}])
        self.assertEqual(self.carried("|a|root|x|expected|\n|-|-|-|-|\n|p|[1]|1||\n"), [{"a": "p"}])


class Carrying(FieldTest):
    def test_a_record_comes_out_with_every_field_and_type(self):
        luck = random.Random(6)
        names = [*HOSTILE, "prompt", "meta", "data", "columns", "_id", "answer", "output", "file"]
        records, lines = [], []
        for number in range(1500):
            case = random_case(luck, luck.randint(1, 9))
            while case.array[-1] is None:
                case.array.pop()
            fields = [(name, random_value(luck)) for name in luck.sample(names, luck.randint(0, 5))]
            fields += [("root", case.array), ("n", case.n), ("x", case.x), ("expected", case.wins),
                       ("id", luck.choice([number, f"c{number}", 0.5, [1], True]))]
            luck.shuffle(fields)
            records.append(dict(fields))
            lines.append(json.dumps(records[-1], ensure_ascii=luck.random() < 0.5,
                                    separators=luck.choice([(",", ":"), (", ", ": ")])))
        for text in ("\n".join(lines), json.dumps(records, indent=1), repr(records)):
            once = self.treecolor("convert", stdin=text).stdout
            self.assertEqual([json.dumps(json.loads(line), sort_keys=True)
                              for line in once.split(b"\n")[:-1]],
                             [json.dumps(each, sort_keys=True) for each in records])
            self.assertEqual(self.treecolor("convert", "-j3", stdin=once).stdout, once)

    def test_what_is_copied_is_json_and_cannot_drive_a_terminal(self):
        for written, value in [("007", 7), ("[1,,2]", [1, None, 2]), ("[1 2]", ["1 2"]),
                               ('"\\x41\\\'"', "A'"), ('"\t\x1b\x7f\x9b"', "\t\x1b\x7f\x9b"),
                               ('{"b":\xa01}', {"b": 1}), ('"\\ud83d\\ude00\\ud800"', "😀\ufffd"),
                               ("{1:2}", {"1": 2}), ("[1:2]", ["1:2"]), ("1e400", float("inf"))]:
            output = self.treecolor("convert", stdin=f'{{"a":{written},{CASE}}}').stdout.decode()
            self.assertEqual(json.loads(output)["a"], value)
            self.assertTrue(output[:-1].isprintable(), output)

    def test_keep_narrows_them(self):
        text = f'{{"id":1,{CASE},"a":1,"m":{{"b":[2]}}}}'
        self.assertEqual(self.carried(text, "--keep", "m.b"), [{"id": 1, "m.b": [2]}])
        self.assertEqual(self.carried(text, "--keep", "", "--to", "jsonl"), [{"id": 1}])

    def test_an_outranked_answer_is_carried_unless_it_would_be_read(self):
        text = f'{{{CASE},"output":"It is no.","expected":true}}'
        self.assertEqual(self.carried(text), [{"expected": True, "output": "It is no."}])
        self.assertEqual(self.carried(text, "--answers", "drop"), [{}])
        self.assertIn("lost: output", self.said)
        self.assertEqual(self.carried(f'{{{CASE},"output":true,"expected":null}}'),
                         [{"expected": True}])
        self.assertEqual(self.carried(f'{{{CASE},"id":"","expected":null}}'),
                         [{"id": "", "expected": None}])

    def test_dropping_answers_leaves_none_under_any_name(self):
        self.assertEqual(self.carried(f'{{{CASE},"a":true,"b":true,"expected":"","c":1}}',
                                      "--field", "expected=a,expected=b", "--answers", "drop"),
                         [{"c": 1}])

    def test_a_prompt_and_a_reply_outlive_the_case_in_them(self):
        record = {"input": "You judge. root = [1,2,3], x = 2", "output": {"text": "Blue."}}
        self.assertEqual(self.carried(json.dumps(record), "--answers", "fix", code=1),
                         [{"expected": True, **record}])
        self.assertEqual(self.carried(json.dumps(record), code=1),
                         [{"expected": record["output"], "input": record["input"]}])
        self.assertEqual(self.carried('{"input":"Input: root = [1,None,3], x = 3"}'), [{}])
        answered = json.dumps({"input": record["input"] + "\nOutput: true"})
        self.assertEqual(self.carried(answered, "--answers", "drop"), [{}])
        self.assertIn("lost: input", self.said)

    def test_a_field_with_a_name_of_ours_is_renamed(self):
        text = ('{"root":[1,2,3],"red":2,"x":9,"own_x":8,"file":"f","output":"no","label":true}\n'
                '{"root":[1,2,3],"red":2,"output":"no"}')
        self.assertEqual(self.carried(text, "--field", "x=red,expected=label", "--with", "file"), [
            {"expected": True, "own_own_x": 9, "own_x": 8, "own_file": "f", "output": "no",
             "file": "stdin"}, {"own_output": "no", "file": "stdin"}])
        self.assertRegex(self.said, "own_NAME.*: x, file, output\n")

    def test_a_nested_tree_is_moved_and_a_nested_answer_can_be_dropped(self):
        record = {"g": {"root": [1, 2, 3], "label": True, "by": "m"}, "x": 2}
        for text in spellings(record):
            words = "--field", "tree=g.root,expected=g.label"
            self.assertEqual(self.carried(text, *words),
                             [{"expected": True, "g": {"root": None, "label": True, "by": "m"}}])
            self.assertEqual(self.carried(text, *words, "--answers", "drop"),
                             [{"g": {"root": None, "label": None, "by": "m"}}])

    def test_with_adds_the_cells_of_solve(self):
        text = f'{{{CASE}}}\n{{"root":[1],"x":1,"expected":true}}'
        added = self.carried(text, "--with", "all", code=1)
        self.assertEqual((added[0]["line"], added[0]["blue_wins"], added[1]["best_move"]),
                         (1, True, None))
        for fields, row in zip(added, self.solve("--columns", "all", stdin=text, code=1)):
            self.assertEqual(len(fields), len(row) - 4 + bool(row["expected"]))
            for name, value in fields.items():
                cell = value if isinstance(value, str) else json.dumps(value).replace("null", "")
                self.assertEqual(cell, row[name])

    def test_csv_has_the_columns_of_the_first_record(self):
        text = "\n".join(f"{{{more}}}" for more in [
            '"root":[1],"x":9,"z":0', f'{CASE},"a":1,"b":{{"c":"=d"}}', f'{CASE},"b":2,"a":"=p"',
            '"root":[1],"x":1,"c":3', '"root":[1],"x":1'])
        for words, count in ([], 3), (["--unique"], 2):
            done = self.treecolor("convert", "--to", "csv", "--with", "line", "--rejects", "r",
                                  *words, stdin=text, code=1)
            rows = [list(row.values())[5:] for row in parse_csv(done.stdout)]
            self.assertEqual((len(rows), rows[0], rows[-1]),
                             (count, ["1", '{"c":"=d"}', "2"], ["", "", "5"]))
            self.assertEqual(json.loads(self.read("r").splitlines()[1])["line"], 4)
            self.assertRegex(done.stderr, b"stdin:4: .*'c'.*--keep")
        self.assertEqual(self.cells("n", "--keep", "b.c", "--verbatim", stdin=done.stdout),
                         ["3,=d", "1,"])

    def test_formats_without_fields_name_them(self):
        for form, lost in ("text", "a, id"), ("edges", "a, id, expected"):
            done = self.treecolor("convert", "--to", form,
                                  stdin=f'{{"id":1,{CASE},"a":1,"expected":true}}')
            self.assertIn(f"lost: {lost}\n", done.stderr.decode())

    def test_a_field_that_is_not_text_rejects_only_where_it_is_carried(self):
        text = b'{"root":[1],"x":1,"a":"\xe9"}'
        self.assertEqual(self.carried(text, code=1), [])
        self.assertIn("--encoding", self.said)
        self.assertEqual(self.carried(text, "--encoding", "latin1"), [{"a": "é"}])
        self.treecolor("convert", "--to", "text", stdin=text)

    def test_unique_counts_opposite_answers(self):
        text = "".join(f'{{"root":[1,2,3],"x":{x},"expected":{answer}}}\n' for x, answer in [
            (2, "true"), (2, "false"), (2, "true"), (2, "null"), (2, "false"), (1, "null"),
            (1, "true")])
        self.carried(text, "--unique", "--answers", "fix", "--summary", "s", code=1)
        summary = json.loads(self.read("s"))
        self.assertEqual((summary["duplicates"], summary["conflicting_duplicates"]), (5, 2))
        self.assertIn("2 of the duplicates", self.said)
