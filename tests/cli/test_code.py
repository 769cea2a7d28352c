"""Cases in test code. On [1,2,3], only x = 1 is false. "?" stands for a `missing-field` row."""
import unittest

from test_inputs import FormatTest

CALL = "f([1,2,3], 3, 2)"


class CodeTest(FormatTest):
    def check(self, text, wanted, *options):
        super().check(text, wanted.replace("?", "missing-field"), *options)


class ListTest(CodeTest):
    def test_a_list_may_stand_in_any_brackets_or_quotes_under_builders(self):
        for tree in ("[1, None, 2, 3]", "(1, None, 2, 3)", "g((1, None, 2, 3,))", '"1,#,2,3"',
                     "g('[1,null,2,3]')", "new Integer[]{1, null, 2, 3}",
                     "new int?[] { 1, null, 2, 3 }", "T.of(Arrays.asList(1, null, 2, 3))",
                     "new ArrayList<>(List.of(1, null, 2, 3))",
                     "g(&[Some(1), None, Some(2), Some(3)])", "tree![1, null, 2, 3]",
                     "g(`1 N 2 3`)", "g([]int{1, kit.NULL, 2, 3})",
                     "g([]interface{}{1, nil, 2, 3})",
                     "g(vector<optional<int>>{1, std::nullopt, 2, 3})", "[1, nil, 2, 3].to_tree()",
                     "arrayOf<Int?>(1, null, 2, 3)", "g([1, None, 2, 3], 0)",
                     "g([1,\n None, # gap\n2, 3,\n])", "g((int[]){1, NULL, 2, 3}, 4)",
                     "g([1, null, 2, 3], 0, 4)", "g([1, undefined, 2, 3] as T[])"):
            with self.subTest(tree=tree):
                self.assertEqual(
                    self.cells("n,x,left_size,parent_size", stdin=f"run(f({tree}, 3, 2));"),
                    ["3,2,1,1"])

    def test_a_tree_of_one_node(self):
        for tree in ("[1]", "g(List.of(1))", "TreeNode(1)", "g(vec![Some(1)])"):
            self.check(f"assert not f({tree}, 1, 1)", "1:false")

    def test_an_unknown_entry_is_named(self):
        self.check("f(g({1, NO, 2, 3}), 3, 2);", "syntax")
        self.check("f(g({1, NO, 2, 3}), 3, 2);", "2", "--null", "NO")

    def test_the_variable_n_is_no_missing_child(self):
        self.check("n = 3\nassert f(root=[1,2,n], x=1)", "syntax:true")
        self.check("n = None\nassert f(root=[1,n,2,3], x=1)", "1:true")

    def test_a_name_that_is_updated_is_unknown(self):
        for update in ("x *= 2", "x **= 2", "x //= 2", "x >>= 1", "x <<= 1", "x >>>= 1", "++x",
                       "--x", "x++", "if (a) x++", "if a: x += 1", "for (;; x--) {}"):
            for end in ("", ";"):
                with self.subTest(update=update, end=end):
                    self.check(f"assertFalse(f([1,2,3], 3, 1)){end}\nx = 1{end}\n{update}{end}\n"
                               f"assertTrue(f([1,2,3], 3, x)){end}", "1:false ?")
        for other in ("a = x <= 2", "a += x", "a = b * x", "if x >= 2: pass", "a = 1 //== x"):
            self.check(f"x = 2\n{other}\nassert f([1,2,3], 3, x)", "2:true")

    def test_not_negates_only_as_a_word_of_its_own(self):
        self.check(f"ctx.another.assertTrue({CALL});\nctx.notes.assertTrue({CALL});",
                   "2:true 2:true")

    def test_linked_nodes_get_a_row(self):
        for tree in ("T(1, T(2), T(3))", "T(1, T(2, T(4)), T(3))", "T(T(2), 1, T(3))", "T(1)",
                     "&T{1, &T{2, nil, nil}, &T{3, nil, nil}}", "{val: 1, left: {val: 2}}", "top"):
            self.check(f"[1] 1 1\nassert f({tree}, 3, 2)", "1 ?")
        self.check("root = T(1)\nroot.left = T(2)\nassert not f(root, 1, 1)", "?")

    def test_a_list_that_no_case_uses_gets_a_row(self):
        self.check(f"spare = g([4, 5, 6])\nprint({CALL})", "? 2")
        self.check(f"print({CALL})  # or [4, 5, 6]", "2 ?")
        self.check(f"print('also [4, 5, 6]', {CALL})", "? 2")

    def test_the_rest_of_the_code_is_prose(self):
        self.check(
            "def solve(root, n, x):\n    sizes = [0, 0, 0]\n    best = [a, b, c]\n    n = 5\n\n"
            "    x = 0\n    found = False\n    dfs(root, 0, 1)\n    pair = (1, 2)\n"
            f"    if sizes[0] > n // 2:\n        return True\n    0\n\n\nassert {CALL}", "2:true")


class BindingTest(CodeTest):
    def test_one_tree_serves_several_calls(self):
        for binding in ("t = g([1,2,3])", "t = [1,2,3]", "TreeNode *t = g({1,2,3});",
                        "t := g(1, 2, 3)", "val t: Node? = g(1, 2, 3)", "var t *Node = g(1, 2, 3)",
                        "int t[] = {1,2,3};", "vector<int> t{1, 2, 3};", "let mut t = g([1,2,3]);",
                        "a = [1,2,3]\nt = g(a)", "self.t = g(\n    [1,2,3]\n)", "t, k = [1,2,3], 0",
                        "const k = 0, t = [1,2,3]"):
            self.check(f"{binding}\n\nassert not f(t, 3, 1)\nassert f(t.clone(), 3, 2)",
                       "1:false 2:true")

    def test_n_and_x_may_be_bound_or_named(self):
        self.check(
            "root = [1,2,3]\nn = 3\nx = 1\nf(root, n, x)\nx = 2\nf(root, n, x)\nf(root, x=3)",
            "1 2 3")
        self.check("let root = [1,2,3], n = 3, x = 2\nconsole.log(f(root, n, x))", "2")
        self.check("f(x=np.int64(2), n=Some(3), root=[1,2,3])", "2")

    def test_bindings_that_no_call_uses_are_a_record(self):
        self.check("root = g([1,2,3])\nn = 3\nx = 2\nOutput: true\nroot, n, x = [1,2,3], 3, 1",
                   "2:true 1")

    def test_a_name_that_changes_is_unknown(self):
        start = "t = g([1,2,3])\nx = 1\nf(t, 3, x)\n"
        for change in ("x += 1", "x++;", "x = x + 1", "x = 5 // 2", "x = pick()",
                       "for x in (2, 3):", "for (int x : all) {", "t.append(4)", "t[0] = 7",
                       "t.left = None", "t = t.left"):
            self.check(f"{start}{change}\nf(t, 3, x)", "1 ?")

    def test_a_name_that_a_block_binds_again_is_unknown_after_it(self):
        self.check(
            "x = 2\ndef a():\n    x = 1\n    f([1,2,3], 3, x)\ndef b():\n    f([1,2,3], 3, x)",
            "1 ?")

    def test_names_that_are_read_or_unpacked(self):
        self.check("int n = 3, x = 1;\ncin >> n >> x;\nbtreeGameWinningMove(g({1,2,3}), n, x);",
                   "?")
        self.check("let (root, n, x) = (t![1,2,3], 3, 1i32);\nassert!(!f(root, n, x));", "1:false")
        self.check("root, n, x = ([1,2,3], 3, 1)\nassert not btreeGameWinningMove(root, n, x)",
                   "1 ?")

    def test_a_builder_with_bounds_is_no_case(self):
        self.check("r = g({1,2,3}, 3, 1);\nbtreeGameWinningMove(r, 3, 2);", "2")
        self.check("assert f(g(range(1, 12)), 11, 1)", "?")

    def test_parameters_hide_names(self):
        start = "root = g([1,2,3]); n = 3; x = 2;\n"
        for function in ("def f(self, root, n, x):\n    return h(root, n, x)",
                         "bool f(Node *root, int n, int x)\n{\n    return h(root, n, x);\n}",
                         "const f = (root, n, x) => {\n    return h(root, n, x)\n}"):
            self.check(f"{start}{function}\nprint(f(root, n, x))", "2")

    def test_code_that_is_commented_out_binds_nothing_for_the_rest(self):
        self.check("t = g([1,2,3])\n# t = g([2,1])\n# f(t, 2, 2)\nf(t, 3, 3)\n", "2 3")
        self.check("x = 3;\nt = g([1,2,3]);\n/*\nx = 1;\n*/\nf(t, 3, x);\n", "3")
        self.check('t = g([1,2,3])\n"""\nt = g([2,1])\n"""\nf(t, 3, 3)', "3")
        self.check("root = g([1,2,3])\nx = 1\n# root = g([2,1])\nf(root, 3, x)", "1")

    def test_a_tree_may_serve_any_number_of_calls(self):
        text = "t = g([1,2,3])\n" + "assert f(t, 3, 2)\nassert not f([1,2,3], 3, 1)\n" * 3000
        self.assertEqual(self.cells("x,expected", stdin=text), ["2,true", "1,false"] * 3000)

    def test_the_arguments_of_another_problem_are_named(self):
        for text in ("assert f(root=[1,2,3], x=2, y=3)", "root = [1,2,3], x = 2, y = 3",
                     "root =\n[1,2,3]\nx =\n2\ny =\n3\n", "y = [1,2,3], x = 2"):
            rows = self.solve(stdin=text, code=1)
            self.assertEqual([row["status"] for row in rows], ["missing-field"], text)
            self.assertIn("'y'", rows[0]["message"])
        self.check("nums = [1,2,3], n = 3, x = 2\nnums = [1,2,3], n = 3, x = 2, k = 1", "2 ?")


class AnswerTest(CodeTest):
    def test_listed_shapes(self):
        for form in ("assertThat(%s, is(false));", "assertThat(%s, not(equalTo(true)));",
                     "assertThat(%s).isEqualTo(false);", "assertThat(%s)\n    .isFalse();",
                     "expect(%s).to.be.false", "expect(%s).to.not.equal(true)",
                     "assert.False(t, %s)", "%s.Should().BeFalse();", "%s shouldBe false",
                     "XCTAssertFalse(%s)", "refute %s", "assert_equal false, %s",
                     "assertFalse { %s }", "t('a') { %s shouldBe false }", "%s == False",
                     "print(%s == False)", "print(%s)  # False",
                     "cout << %s << endl; // expected: false", "run(%s); /* => false */",
                     "print(%s)\n# Output: false", ">>> %s\nFalse", "got = %s\nassert not got",
                     "want := false\nif got := %s; got != want {\n}",
                     "expected = False\ngot = %s\nself.assertEqual(got, expected)",
                     "ASSERT_EQ(%s, 0);", "it('a', () => {\n  assert(!%s, 'why')\n})",
                     "assert(%s) == False", "assertEquals(\n    false,\n    %s\n);",
                     "assert %s == False  # true elsewhere"):
            self.check(form % CALL, "wrong-answer:false")

    def test_any_other_shape_claims_nothing(self):
        for form in ("assert %s is not None", "assertNotNull(%s);", "assert isinstance(%s, bool)",
                     "assert %s or skip", "assert skip or %s", "assert %s == g()",
                     "if not %s:\n    fail()", 'puts(%s ? "true" : "false");',
                     "assert %s in answers", "assert type(%s) == bool"):
            self.check(form % CALL, "2")

    def test_a_verdict_that_cannot_be_placed_gets_a_row(self):
        for form in ("# False\nprint(%s)", "print(%s)\n# False", "compare(%s, false);",
                     "In [1]: %s\nOut[1]: False", "check(%s, res=False)",
                     "if (%s != false) fail();", "print(%s)  # should be false",
                     "print(not %s)  # False", "print('expected false:', %s)",
                     "assert %s in (False,)", "print(%s)\nwant = False",
                     "# Expected: false\nprint(%s)",
                     "cases = [%s]\n\n\n\n\nanswers = [False, True]"):
            self.check(form % CALL, "2 ?")

    def test_verdicts_above_their_calls_are_not_shifted(self):
        self.check("import s\n# Output: false\nf([1,2,3], 3, 1)\n# Output: true\nf([1,2,3], 3, 2)",
                   "1 ? 2 ?")

    def test_a_label_between_two_calls(self):
        text = f"print({CALL})\n# Output: true\nprint(f([1,2,3], 3, 3))\n"
        self.check(text, "2:true 3 ?")
        self.check(text + "# Output: true", "2:true 3:true")
        self.check(text + "# Output: true\n# Output: true", "2:true 3:true ?")

    def test_rows_of_a_table(self):
        for row in ("([1,2,3], 3, 2, True)", '{"name", []int{1,2,3}, 3, 2, true}',
                    "(([1,2,3], 3, 2), True)", "{para{[]int{1,2,3}, 3, 2}, ans{true}}",
                    "{args: args{root: g(1,2,3), x: 2}, want: true}",
                    "{'input': {'root': [1,2,3], 'x': 2}, 'output': 'YES'}",
                    "{`[1,2,3]`, `3`, `2`, `true`}", "Arguments.of(g(1, 2, 3), 3, 2, true)",
                    "['root' => [1,2,3], 'x' => 2, 'expected' => true]",
                    "{:root => [1,2,3], :x => 2, :expected => true}",
                    '{input: "[1,2,3]\\n3\\n2", expected: true}'):
            self.check(f"cases = [\n    {row},\n    {row},\n]\nrun(cases)", "2:true 2:true")

    def test_an_object_in_code_keeps_its_id(self):
        text = ("cases = [\n {'id': 'a', 'root': [1], 'x': 1},\n"
                " {'root': [1], 'x': 1, 'id': 7},\n]\nrun(cases)")
        self.assertEqual(self.cells("id", stdin=text), ["a", "7"])

    def test_rows_come_in_the_order_of_the_file(self):
        self.check("f([1,2,3], 3, 1);\n// Input: root = [1,2,3], x = 2\nf([1,2,3], 3, 3);", "1 2 3")


if __name__ == "__main__":
    unittest.main()
