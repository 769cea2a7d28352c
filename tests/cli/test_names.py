"""Tables, JSON and edges whose fields have other names or stand in other places."""
import csv
import io
import itertools
import json
import unittest

from test_inputs import A, B, C, FormatTest

T = "[1,2,3]"


class NamesTest(FormatTest):
    def test_case_spaces_and_dashes_do_not_matter(self):
        for name in ("Expected Output", "expected_output", "expectedResult", "EXPECTED-RESULT",
                     "_answer"):
            self.check(f'{{"root":{T},"x":2,"{name}":true,"output":false}}', "2:true")
            self.check(f"root;x;output;{name}\n{T};2;false;true", "2:true")
        self.check(f'{{"root":{T},"x":2,"expected_output":false,"expected":true}}', "2:true")

    def test_an_exact_name_outranks_a_loose_one(self):
        for text in ('{"_id":"a","id":"b","root":[1],"x":1}',
                     '{"id":"b","_id":{"o":1},"root":[1],"x":1}', "_id,id,root,x\na,b,[1],1",
                     "id,_id,root,x\nb,a,[1],1", "_id,root,x\nb,[1],1"):
            self.assertEqual(self.cells("id", stdin=text), ["b"], text)

    def test_field_puts_names_in_place_of_ours(self):
        options = ("--field", "tree=values,x=Red Node", "--field", "expected=label")
        self.check(f'{{"values":{T},"red_node":2,"x":9,"label":true,"output":false}}', "2:true",
                   *options)
        self.check(f"values\tx\tred node\tlabel\n{T}\t9\t2\tYES", "2:true", *options)
        self.check(f'Title\n[\n{{"root":{T},"red_node":2}}]', "missing-field", *options)

    def test_a_string_given_as_input_may_hold_json_or_text(self):
        for inner in (json.dumps([{"input": f"{T}\n3\n2", "output": "true"}]), f"{T} 3 2 true"):
            text = json.dumps({"id": "a", "tests": inner})
            self.assertEqual(self.cells("id,x,expected", "--field", "input=tests", stdin=text),
                             ["a,2,true"])
            self.assertIn("'tests'", self.cells("message", stdin=text, code=1)[0])

    def test_one_answer_is_not_shared_among_several_cases(self):
        self.check(json.dumps({"input": f"{T} 3 2\n{T} 3 1", "output": True}), "2 1 missing-field")

    def test_a_bad_field_is_refused(self):
        for value in ("tree", "tree=", "leaf=a", "tree=a,x=a", "x=a,x=b", "x=" + "a" * 64, "x=a,"):
            self.assertIn(b"--field", self.treecolor("solve", "--field", value, code=2).stderr)

    def test_x_is_for_records_that_have_none(self):
        for text in (f'{{"root":{T}}}\n{C}', f"root,x\n{T},\n{T},3", f"{T}\n3\n\n{T} 3 3"):
            self.check(text, "2 3", "--x", "2")
        self.check(f"id,root\na,{T}", "2", "--x", "2")
        self.treecolor("solve", "--x", "two", code=2)
        self.treecolor("explain", "--x", "2", stdin=f'{{"root":{T}}}')

    def test_wrappers(self):
        tree = "[np.int64(1), Some(2), np.float64(3.0), np.nan]"
        for text in (f"{{'root': {tree}, 'n': np.int64(3), 'k': np.int64(0), 'x': Some(2)}}",
                     f'root,n,x\n"{tree}",np.int64(3),Some(2)', f"{tree}\nnp.int64(3)\nSome(2)",
                     f"root = {tree}, n = np.int64(3), x = Some(2)"):
            self.check(text, "2")

    def test_the_summary_counts_answers_and_names_unread_verdicts(self):
        for text in (
                f'{{"root":{T},"x":2,"label":true}}\n{{"root":{T},"x":2,"k":true,"answer":true}}',
                f'[{{"label":"NO","root":{T},"x":2}},{{"other":true,"root":{T},"x":2,"output":1}}]',
                f"root,x,label,fold,expected\n{T},2,0,1,\n{T},2,,True,True"):
            summary = self.treecolor("solve", stdin=text).stderr.decode()
            self.assertRegex(summary, r"; 1 had an answer;.*--field.*: label;")

    def test_the_summary_names_a_file_whose_rest_is_skipped(self):
        noisy = self.write("a.jsonl", "{}\n" * 30 + A)
        for text in (f"[{A},}},{B}]", 'root,n,x\n"[1,\n2\n', "2 1\n1 2\n7\n"):
            done = self.treecolor("solve", noisy, self.write("broken", text), code=1)
            self.assertIn("rest skipped: broken", done.stderr.decode().splitlines()[-1])


class TableTest(FormatTest):
    def test_bars_and_markdown(self):
        self.check(f"root|n|fold|split|x\n{T}|3|1|test|2\n", "2")
        self.check(
            f"# Cases\n\n|**x**|`root`|answer|\n|---|:--|--:|\n| 2 | `{T}` | true |\n\nEnd.",
            "2:true")

    def test_a_header_may_start_with_a_hash(self):
        self.check(f"# x;tree\n2;{T}\n# x;tree\n3;{T}\n", "2 3")
        self.check(f"# root, x\nroot = {T}, n = 3, x = 2\n", "2")

    def test_a_header_may_hold_an_open_bracket(self):
        for name in ("score [0,1)", "score (0,1]", "1) score"):
            self.check(f'tree;{name};x;{"a" * 60};{"b" * 60}\n{T};0.5;2;;\n', "2")

    def test_a_foreign_header_is_listed(self):
        for text in (f'values,size,red\n"{T}",3,2', f"values\tsize\tred\n{T}\t3\t2",
                     "values;size;red\n1 2 3;3;2", f'values,size,red\n"root = {T}",3,2',
                     f"|values|size|red|\n|-|-|-|\n|{T}|3|2|"):
            self.assertRegex(
                self.cells("status,message", stdin=text, code=1)[0],
                "^missing-field.*'values', 'size', 'red'.*--field")

    def test_only_a_plain_row_is_read_by_position(self):
        self.check(f'"{T}",3,2\n{T}|3|1|false\n{T}\t3\t3\tYES\n', "2 1:false 3:true")
        for row in (f"{T},3,1,test,2", f"{T}|3|1|test", f"a,{T},3,2", f"7;{T};3;2",
                    f"{T} 3 1 test 2", f"{T},3,1,2"):
            self.assertRegex(" ".join(self.cells("status,message", stdin=row, code=1)),
                             "^syntax.*--field")

    def test_a_table_further_down_is_not_read_by_position(self):
        start = f"Input: root = {T}, x = 3\n\n"
        self.check(f"{start}| tree | n | depth |\n|-|-|-|\n| {T} | 3 | 2 |\n| {T} | 3 | 2 |",
                   "3 syntax syntax")
        self.check(f"{start}| tree | n | x |\n|-|-|-|\n| {T} | 3 | 2 |", "3 2")

    def test_a_row_that_stops_within_x_is_refused(self):
        tree = str(list(range(1, 12)))
        self.check(f"root;x;expected\n{tree};1\n{tree};1;\n{tree};2\n", "syntax 1 2")

    def test_a_cut_cell_of_several_lines_costs_that_row(self):
        self.check(f'id,input\na,"{T}\n3\nb,"{T}\n3\n2"\n', "syntax 2")

    def test_a_quote_in_markdown_is_only_text(self):
        self.check(f'|root|x|note|\n|{T}|1|"a|\n|"{T}"|2|b"|', "1 2")
        self.check(f'|root|x|note\n|-|-|-\n|{T}|1|"a\n|"{T}"|2|b"', "1 2")

    def test_markdown_escapes_a_bar(self):
        for indent in ("", "  "):
            rows = ("|id|root|x|answer|", "|-|-|-|-|", rf"| `\|a\b\|\|` | {T} | 2 | true |")
            text = "".join(f"{indent}{row}\n" for row in rows)
            self.check(text, "2:true")
            self.assertEqual(self.cells("id", stdin=text), [r"|a\b||"])

    def test_markup_between_bars_is_passed_over(self):
        for mark in ("_%s_", "__%s__", "$%s$", "'''%s'''", "<code>%s</code>", "<b>`%s`</b>",
                     "&nbsp;%s", "= %s =", "~%s~", "@%s@", "{{%s}}", "_. %s", ">. *%s*"):
            header, row = ("|".join(mark % cell for cell in cells) for cells in
                           (("x", "answer", "root", "n"), (2, "true", T, 3)))
            self.check(f"|{header}|\n|-|-|-|-|\n|{row}|\n", "2:true")
            self.check(f"{header}\n{row}\n", "2:true")

    def test_what_only_looks_like_markup_stays(self):
        self.assertEqual(self.cells("id", stdin=f"id|root|x\n__init__|{T}|2"), ["__init__"])
        for name in ("x'", "x*", "$x'$", "$x^*$", "x<sub>2</sub>", r"$\bar{x}$"):
            self.check(f"root|{name}\n{T}|2", "missing-field")
        self.check(f"root|$x$|x\n{T}|1|2", "2")
        self.check("root|x\n1,2,_|2", "2", "--null", "_")
        for x in ("~2", "<2", ">.2", "2<sup>1</sup>", "<s>1</s> 2", "<unknown>", "n = 2"):
            self.check(f"root|x\n{T}|{x}", "syntax", "--x", "1")

    def test_a_value_between_bars_may_follow_its_name(self):
        self.check(f"|root|n|x|output|\n|`root = {T}`|$n = 3$|**x**: 2|Output: true|", "2:true")

    def test_a_wiki_doubles_its_bars(self):
        header = "||root||x||note||depth||\n"
        self.check(f"{header}|{T}|2|1|1|\n||{T}||3||||1||\n{header}|{T}|1| |1|", "2 3 1")
        self.check(f"||root|x||\n|0|{T}|2|1|", "2")
        self.check(f"{header}|{T}|2|1|1|\n\n" + "||{{root}}||{{x}}||\n" + f"|{T}|3|", "2 3")

    def test_an_empty_cell_is_no_doubled_bar(self):
        self.check(f"||root||note||x||y||answer||\n|{T}||2|1|true|", "2:true")
        self.check(f"||id||root||x||\n||{T}|2|", "2")

    def test_of_a_name_between_bars_only_the_words_count(self):
        for mark in ("**%s:**", "%s:", "{*}%s{*}", "+%s+", "/%s/", r"\(%s\)", r"$\text{%s}$"):
            header = "|".join(mark % name for name in ("x", "answer", "root"))
            self.check(f"|{header}|\n|2|true|{T}|", "2:true")
        for name in ("Expected<br>Output", "Expected&nbsp;Output", r"expected\_output", "Answer?"):
            self.check(f"|root|x|{name}|\n|{T}|2|true|", "2:true")

    def test_a_glossary_is_no_header(self):
        for above in ("|Name|Meaning|\n|-|-|\n|<code>input</code>|the case|", "|$n$|$x$|$root$|"):
            self.check(f"{above}\n\nInput: root = {T}, n = 3, x = 2\nOutput: true", "2:true")

    def test_a_value_beyond_the_closing_bar_is_refused(self):
        self.check(f"|root|note|x|\n|{T}|a|1|2|\n|{T}|a|3||", "syntax 3")

    def test_what_stands_round_a_table_is_prose(self):
        self.check(f"root|x\n{T}|2\n(1 row)\n", "2")
        self.check(f"|===\n|root |x\n|{T} |2\n|===\n", "2")
        self.check(f"> |root|x|\n> |-|-|\n> |{T}|2|\n", "2")
        for below in ("|Way|Time|Space|\n|-|-|-|\n|DFS|4 ms|O(h)|", "Runtime: 0 ms | Memory: 9 MB",
                      "```python\nanswer = False\n```", "See [1], and [2]."):
            self.check(f"|root|x|\n|-|-|\n|{T}|2|\n\n{below}\n", "2")

    def test_a_bad_row_does_not_pass_for_another_table(self):
        for row in ("|TODO|TODO|", "|$1,2,3$|$1$|", "|$1,2,3$|$1$|note|"):
            self.check(f"|root|x|\n|-|-|\n{row}\n", "missing-field")
            self.check(f"|root|x|\n|-|-|\n|{T}|2|\n\n{row}\n", "2 missing-field")

    def test_a_case_or_answer_outside_a_table_is_not_lost(self):
        plain, other = f"|root|n|x|\n|-|-|-|\n|{T}|3|2|\n\n", f"|x|root|\n|-|-|\n|2|{T}|\n\n"
        case = "Input: root = [1], n = 1, x = 1\n"
        self.check(f"{plain}**Output:** true", "2:true")
        self.check(f"{plain}{case}Output: false", "2 1:false")
        self.check(f"{other}**Output:** true", "2 syntax")
        for line in (case, "assertTrue(f([1], 1, 1));", "b\t[1]\t1\t1"):
            self.check(f"{other}{line}", "2 missing-field")
        for tree in (T, "[1]", "1 2 3", "(1,2,3)"):
            self.check(f"{other}|values|red|why|\n|-|-|-|\n|{tree}|1|a|", "2 missing-field")

    def test_what_a_csv_writer_quotes_is_read_back(self):
        ids = ['a"b', '"a', "a|b", "a;b,c\td", "a\nb", "a\\", "a\\|b"]
        for delimiter, first_name, first_cell in itertools.product(",;\t|", ("c", ""), ("c", "")):
            text = io.StringIO()
            csv.writer(text, delimiter=delimiter).writerows(
                [[first_name, "root", "x", "id", "answer"],
                 *([first_cell, T, 2, each, "true"] for each in ids)])
            done = self.treecolor("solve", "--columns", "id,expected", stdin=text.getvalue())
            self.assertEqual(list(csv.reader(io.StringIO(done.stdout.decode())))[1:],
                             [[each, "true"] for each in ids], text.getvalue())

    def test_a_second_table_is_not_read_by_the_first_ones_header(self):
        self.check(f"tree;n;x\n{T};3;2\n\nvalues;red;size\n{T};1;3", "2" + " missing-field" * 2)

    def test_a_later_header_counts_whatever_stands_under_the_old_names(self):
        for other in ("id", "2nd", "0", "null", "(note)", "[note]"):
            cells = {"root": T, "n": "3", "x": "2", other: "1"}
            tables = [";".join(names) + "\n" + ";".join(map(cells.get, names)) + "\n"
                      for names in itertools.permutations(cells)]
            pairs = list(itertools.product(tables, repeat=2))
            self.check("root;x\n" + "".join(map("".join, pairs)), " ".join("22" * len(pairs)))

    def test_a_header_in_a_comment_is_not_passed_over(self):
        self.check(f"# tree;x;n\n# a note\n{T};2;3", "2")
        self.check(f"# tree;x;n\n{T};2;3;true", "syntax:true")

    def test_a_list_of_parameters_is_no_header(self):
        self.check(f"def f(self, root, n, x, more):\n    pass\nf({T}, 3, 2)", "2")


class JsonTest(FormatTest):
    def test_an_object_lends_its_only_record_an_id_and_an_answer(self):
        text = f'{{"id":7,"case":{B},"expected":true}}\n{{"expected":false,"id":8,"case":{A}}}'
        self.assertEqual(self.cells("id,x,expected", stdin=text), ["7,2,true", "8,1,false"])
        self.assertEqual(self.cells("id", stdin=f'{{"id":7,"a":{A},"b":{B}}}'), ['""', '""'])

    def test_an_answer_beside_several_records_gets_a_row(self):
        self.check(f'{{"cases":[{A},{B}],"expected":[false,true]}}', "1 2 missing-field")
        self.check(f'{{"cases":[{A},{B}],"output":"out.csv"}}', "1 2")

    def test_an_object_among_records_gets_a_row(self):
        self.check(f'[{{"a":1}},{A},{{}},{{"b":[{{"c":1}}]}}]',
                   "missing-field 1 missing-field missing-field")
        self.check(f'{{"about":[{{"a":1}},{{"b":2}}],"cases":[{A}]}}', "1")
        self.check(f'{{"about":[{",".join(["{}"] * 5000)}],"cases":[{A}]}}', "1")

    def test_no_answer_or_case_is_lost_beside_a_record(self):
        for text in (f"[[{B},false]]", f"[[[{T},3,2],false]]", f'[{B},"{T} 3 1"]',
                     f'{{"input":{{"0":{B}}},"output":{{"0":false}}}}'):
            self.check(text, "2 missing-field")
        self.check(f'{{"train":[{B}],"test":[[{T},3,1]],"pairs":[[1,2],[3,4]]}}', "2 1")
        self.check(f'{{"head":["root","n","fold"],"rows":[[{T},3,1]]}}', "missing-field")
        self.check(f'{{"steps":[[{T},3,1]],"root":{T},"x":2}}', "2")
        self.check(f'{{"case":{{"root":{T},"x":2,"output":1}},"output":0}}', "syntax:true")

    def test_tables_by_column(self):
        trees, xs, answers = [[1, 2, 3], "[1,2,3]"], [2, 1], [True, None]
        lists = {"x": xs, "root": trees, "note": ["a", "b"], "expected": answers}
        indexed = {name: dict(enumerate(column)) for name, column in lists.items()}
        split = {"columns": list(lists), "index": [0, 1], "data": list(zip(*lists.values()))}
        quoted = {"input": [f"{T} 3 2", f"{T} 3 1"], "output": answers}
        for table in (lists, indexed, split, quoted, {"tests": lists}):
            for indent in (None, 1):
                self.check(json.dumps(table, indent=indent), "2:true 1")
                self.check(json.dumps(table, indent=indent), "too-large", "--max-record", "30")

    def test_each_row_of_a_long_table_is_read_once(self):
        table = {"columns": ["input", "output"], "data": [[[[1, 2, 3], 3, 2], True]] * 1500}
        self.assertEqual(self.cells("x,expected", stdin=json.dumps(table)), ["2,true"] * 1500)

    def test_columns_that_do_not_go_together_give_no_verdict(self):
        for xs in ([2], [2, 1, 3], {"1": 2, "0": 1}):
            self.check(json.dumps({"root": [[1, 2, 3]] * 2, "x": xs}), "syntax")
        self.check(json.dumps({"root": [1, 2, 3], "x": [1, 2, 3]}), "syntax")
        self.check(json.dumps({"data": [[[1, 2, 3], 2]], "columns": ["root", "x"]}), "syntax")

    def test_a_list_of_tree_n_and_x(self):
        self.check(f"[['{T}',3,2],[{T},3,1,false],[{T},3],[[],0,1],[{T},3,1,1]]",
                   "2 1:false missing-field missing-field syntax:true")


class EdgesTest(FormatTest):
    def test_cases_without_x(self):
        path = "".join(f"{v} {v + 1}\n" for v in range(1, 20000))
        for text, rows in (("3\n1 2\n1 3\n", "2"), ("2\n3\n1 2\n1 3\n2\n2 1\n", "2 2"),
                           ("2\n1 2\n2\n1 2\n", "2 2"), (f"20000\n{path}", "2")):
            self.assertRegex("\n".join(self.cells("status,message", stdin=text, code=1)),
                             r"\Amissing-field.*--x.*\Z")
            self.check(text, rows, "--x", "2")

    def test_one_bad_case_does_not_make_t_an_n(self):
        self.check("9000\n2 7\n1 2\n" + "3 2\n1 2\n1 3\n" * 8999, "x-absent" + " 2" * 8999)


if __name__ == "__main__":
    unittest.main()
