"""Records whose fields have other names or stand in other places."""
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
        for value in ("tree", "tree=", "leaf=a", "tree=a,x=a", "call=a,call=b", "x=" + "a" * 64,
                      "x=a,", ",".join(f"x=a{i}" for i in range(25))):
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
            self.assertRegex(summary, r"--field.*: label\n.*; 1 had an answer;")

    def test_the_summary_names_a_file_whose_rest_is_skipped(self):
        noisy = self.write("a.jsonl", "{}\n" * 30 + A)
        for text in (f"[{A},}},{B}]", "2 1\n1 2\n7\n"):
            done = self.treecolor("solve", noisy, self.write("broken", text), code=1)
            self.assertIn("rest skipped: broken", done.stderr.decode())


class JsonTest(FormatTest):
    def test_an_object_lends_its_only_record_an_id_and_an_answer(self):
        text = f'{{"id":7,"case":{B},"expected":true}}\n{{"expected":false,"id":8,"case":{A}}}'
        self.assertEqual(self.cells("id,x,expected", stdin=text), ["7,2,true", "8,1,false"])
        self.assertEqual(self.cells("id", stdin=f'{{"id":7,"a":{A},"b":{B}}}'), ["7", "7"])

    def test_an_answer_beside_several_records_gets_a_row(self):
        self.check(f'{{"cases":[{A},{B}],"expected":[false,true]}}', "1 2 missing-field")
        self.check(f'{{"cases":[{A},{B}],"output":"out.csv"}}', "1 2")

    def test_an_object_among_records_gets_a_row(self):
        self.check(f'[{{"a":1}},{A},{{}},{{"b":[{{"c":1}}]}}]',
                   "missing-field 1 missing-field missing-field")
        self.check(f'{{"about":[{{"a":1}},{{"b":2}}],"cases":[{A}]}}', "1")
        self.check(f'{{"about":[{",".join(["{}"] * 5000)}],"cases":[{A}]}}', "1")

    def test_no_answer_or_case_is_lost_beside_a_record(self):
        for text in (f"[[{B},false]]", f"[[[{T},3,2],false]]",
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

    def test_inputs_beside_outputs(self):
        trees = [[1, 2, 3]] * 2
        for inputs in ([[tree, 3, x] for tree, x in zip(trees, (2, 1))],
                       [{"root": tree, "x": x} for tree, x in zip(trees, (2, 1))],
                       [[T, "3", "2"], [T, "3", "1"]], [f"{T}\n3\n2\n", f"{T}\n3\n1\n"]):
            for outputs in ([True, True], [[True], [True]], ["true\n", "true\n"], [["true"], [1]]):
                table = json.dumps({"outputs": outputs, "fn_name": "f", "inputs": inputs})
                self.check(table, "2:true wrong-answer:true")
                self.check(json.dumps({"io": table}), "2:true wrong-answer:true",
                           "--field", "input=io")
            for outputs in ([True], [True] * 3, True):
                self.check(json.dumps({"inputs": inputs, "outputs": outputs}), "syntax")
        self.check(f'{{"inputs":{B},"outputs":true}}', "2:true")
        self.check(f'{{"public":{B},"private":{{"input":[],"output":[]}}}}', "2")
        self.check(f'{{"inputs":["a.txt"],"outputs":["b.txt"],"case":{B}}}', "2")

    def test_x_and_an_answer_get_a_row_inside_a_record_too(self):
        for more in ('[{"x":3,"expected":true}]', '{"x":3,"output":"YES"}'):
            self.check(f'{{"root":{T},"x":2,"more":{more}}}', "missing-field:true 2")
        self.check(f'{{"root":{T},"x":2,"plot":{{"x":3,"output":"a.png"}}}}', "2")

    def test_a_string_with_cases_gets_a_row_only_where_there_is_no_record(self):
        self.check(f'{{"about":"{T} 3 1","cases":[{B},"{T} 3 1"]}}', "2")
        self.check(f'{B}\n{{"about":"{T} 3 1"}}', "2 missing-field")

    def test_a_large_document_gives_the_rows_of_a_small_one(self):
        for count in (3, 30000):
            many, junk = ",".join([A] * count), ",".join(['{"k":1}'] * count)
            for text, before, after in [
                    (f'{{"expected":true,"cases":[{many}]}}', "", " missing-field"),
                    (f'{{"junk":[{junk}],"cases":[{{}},{many}]}}', "missing-field ", ""),
                    (f'{{"x":2,"variants":[{many}],"root":{T},"output":1}}', "", " 2:true"),
                    (f'{{"cases":[{many},{{"root":[1,', "", " syntax")]:
                self.check(text, before + " ".join("1" * count) + after)
            self.check(f'{{"case":{B},"junk":[{junk}],"expected":true}}', "2:true")

    def test_each_row_of_a_long_table_is_read_once(self):
        table = {"columns": ["input", "output"], "data": [[[[1, 2, 3], 3, 2], True]] * 1500}
        self.assertEqual(self.cells("x,expected", stdin=json.dumps(table)), ["2,true"] * 1500)

    def test_columns_that_do_not_go_together_give_no_verdict(self):
        for xs in ([2], [2, 1, 3], {"1": 2, "0": 1}):
            self.check(json.dumps({"root": [[1, 2, 3]] * 2, "x": xs}), "syntax")
        self.check(json.dumps({"root": [1, 2, 3], "x": [1, 2, 3]}), "syntax")
        self.check(json.dumps({"data": [[[1, 2, 3], 2]], "columns": ["root", "x"]}), "2")

    def test_a_list_of_tree_n_and_x(self):
        self.check(f"[['{T}',3,2],[{T},3,1,false],[{T},3],[[],0,1],[{T},3,1,1]]",
                   "2 1:false missing-field missing-field syntax:true")


if __name__ == "__main__":
    unittest.main()
