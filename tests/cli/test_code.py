"""Cases in test code. On [1,2,3], only x = 1 is false. "?" stands for a `missing-field` row."""
import json
import random
import unittest

from support import ProgramTest
from test_inputs import FormatTest

CALL = "f([1,2,3], 3, 2)"


class CodeTest(FormatTest):
    def check(self, text, wanted, *options):
        super().check(text, wanted.replace("?", "missing-field"), "--field", "call=f", *options)


class FunctionTest(CodeTest):
    def test_this_games_functions(self):
        for name in ("btreeGameWinningMove", "BtreeGameWinningMove", "btree_game_winning_move",
                     "candidate", "Solution().btreeGameWinningMove", "new S().f", "S::f", "s->f",
                     "(new S()).f", "S{}.f", "self.duel.f", "await s.f"):
            self.check(f"assertFalse({name}([1,2,3], 3, 1));", "1:false")

    def test_any_function_that_names_the_tree_and_x(self):
        for arguments in ("root=[1,2,3], x=2", "x = 2, n = 3, tree = g([1,2,3])",
                          "root: [1,2,3], n: 3, x: 2"):
            self.check(f"assert other({arguments})", "2:true")

    def test_any_other_call_of_a_tree_and_two_integers_gets_a_row(self):
        for text in ("np.clip([1,2,3], 3, 1)", "a = np.clip(\n    [1,2,3], 3, 1\n)",
                     "t = g([1,2,3])\nassert move(t, 3, 1)", "move(List.of(1, 2, 3), 3, 1);",
                     "root = [1,2,3]\nn = 3\nx = 1\nassert not move(root, n, x)",
                     "assert move [1,2,3] 3 1"):
            rows = self.solve(stdin=text, code=1)
            self.assertEqual([row["status"] for row in rows], ["missing-field"], text)
            self.assertIn("--field call", rows[0]["message"])

    def test_an_unclosed_call_is_not_taken_for_another_function(self):
        rows = self.solve(stdin="assert candidate(root = g([1,2,3],n = 3,x = 1) == False", code=1)
        self.assertIn("not closed", rows[0]["message"])

    def test_a_call_in_a_comment_is_prose(self):
        for comment in ("# assert %s", "// assertTrue(%s);", "/* %s; */", "/*\n%s;\n*/",
                        "/**\n * assert %s\n */", "go();  // %s", "# assert f(\n#     %s,\n# )",
                        "# t = g([2,1,3])\n# f(t, 3, 3) or %s",
                        "# f(\n#   root=[1,2,3],\n#   x=3,\n# ), %s"):
            self.check(f"f([1], 1, 1)\n{comment % CALL}\nf([1,2,3], 3, 3)", "1 3")

    def test_a_comment_that_is_never_closed_gets_a_row(self):
        self.check(f"f([1], 1, 1);\n/* see\n{CALL};", "1 ?")

    def test_a_call_spans_lines_until_its_brackets_close(self):
        fields = "    root=[1,2,3],\n    n=3,\n    x=1,\n"
        self.check(f"assert not h(\n{fields})\nassert h(\n{fields}) == False\n", "1:false 1:false")
        self.check("self.assertTrue(\n  S().f(\n    g(\n      [\n        1,\n        2,\n      ]\n"
                   "    ),\n\n    2,  # n\n    2,\n  )\n)\nf([1], 1, 9)",
                   "wrong-answer:true x-absent")

    def test_a_call_that_is_cut_or_lacks_an_argument_gets_a_row(self):
        for text in ("f([1,2,3], 3,", "f([1,2,3], 3, 2", "f([1,2,3], 2)", "f(None, 0, 1)",
                     "f([1,2,3], 3, 2, 1)", "f([1,2,3], 3, 5 // 2)", "f([1,2,3], 3, 1 + 1)"):
            self.check(f"[1] 1 1\n{text}", "1 ?")

    def test_the_rest_of_the_code_is_prose(self):
        self.check(
            "def f(root, n, x):\n    sizes = [0, 0, 0]\n    best = [a, b, c]\n    n = 5\n\n"
            "    x = 0\n    found = False\n    dfs(root, 0, 1)\n    pair = (1, 2)\n"
            "    if sizes[0] > n // 2:\n        return True\n    0\n\n\n"
            f"bool f(Node *root, int n, int x) {{\n    return f(root, n, x);\n}}\nassert {CALL}",
            "2:true")

    def test_rows_come_in_the_order_of_the_file(self):
        self.check("f([1,2,3], 3, 1);\n// Input: root = [1,2,3], x = 2\nf([1,2,3], 3, 3);", "1 2 3")


class ListTest(CodeTest):
    def test_a_list_may_stand_in_any_brackets_or_quotes_under_builders(self):
        for tree in ("[1, None, 2, 3]", "(1, None, 2, 3)", "g((1, None, 2, 3,))", '"1,#,2,3"',
                     "g('[1,null,2,3]')", "new Integer[]{1, null, 2, 3}",
                     "new int?[] { 1, null, 2, 3 }", "T.of(Arrays.asList(1, null, 2, 3))",
                     "new ArrayList<>(List.of(1, null, 2, 3))",
                     "g(&[Some(1), None, Some(2), Some(3)])", "tree![1, null, 2, 3]",
                     "g('1 N 2 3')", "g([]int{1, kit.NULL, 2, 3})",
                     "g([]interface{}{1, nil, 2, 3})",
                     "g(vector<optional<int>>{1, std::nullopt, 2, 3})", "[1, nil, 2, 3].to_tree()",
                     "arrayOf<Int?>(1, null, 2, 3)", "g([1, None, 2, 3], 0)",
                     "g([1,\n None,\n2, 3,\n])", "g((int[]){1, NULL, 2, 3}, 4)",
                     "g([1, null, 2, 3], 0, 4)", "g([1, undefined, 2, 3] as T[])"):
            with self.subTest(tree=tree):
                self.assertEqual(
                    self.cells("n,x,left_size,parent_size", stdin=f"run(candidate({tree}, 3, 2));"),
                    ["3,2,1,1"])

    def test_a_tree_of_one_node(self):
        for tree in ("[1]", "g(List.of(1))", "TreeNode(1)", "g(vec![Some(1)])"):
            self.check(f"assert not f({tree}, 1, 1)", "1:false")

    def test_an_unknown_entry_is_named(self):
        self.check("f(g({1, NO, 2, 3}), 3, 2);", "syntax")
        self.check("f(g({1, NO, 2, 3}), 3, 2);", "2", "--null", "NO")

    def test_a_tree_that_is_computed_gets_a_row(self):
        for tree in ("T(1, T(2), T(3))", "T(1, T(2, T(4)), T(3))", "T(T(2), 1, T(3))", "T(1)",
                     "{val: 1, left: {val: 2}}", "top", "g(range(1, 4))", "g([1,2,3]).left",
                     "[1,2] + [3]", "trees[2]", "[1,2,3,4][1:]", "3 * [2]"):
            self.check(f"[1] 1 1\nf({tree}, 3, 2)", "1 ?")
        self.check("root = T(1)\nroot.left = T(2)\nf(root, 1, 1)", "?")

    def test_a_tree_that_no_case_uses_gets_a_row(self):
        self.check(f"spare = g([4, 5, 6])\nprint({CALL})", "2 ?")
        self.check(f"print({CALL})  # or [4, 5, 6]", "2 ?")
        self.check(f"print([4, 5, 6], {CALL})", "2 ?")


class BindingTest(CodeTest):
    def test_one_tree_serves_several_calls(self):
        for binding in ("t = g([1,2,3])", "t = [1,2,3]", "TreeNode *t = g({1,2,3});",
                        "t := g(1, 2, 3)", "val t: Node? = g(1, 2, 3)", "var t *Node = g(1, 2, 3)",
                        "int t[] = {1,2,3};", "vector<int> t{1, 2, 3};", "let mut t = g([1,2,3]);",
                        "a = [1,2,3]\nt = g(a)", "t = g(\n    [1,2,3]\n)", "t, k = [1,2,3], 0",
                        "const t =\n  g([1,2,3]);", "let t = T(array: [1,2,3])", "t = g(v=[1,2,3])",
                        "const k = 0, t = [1,2,3]", "t: Optional[Node] = g([1,2,3])"):
            self.check(f"{binding}\n\nassert not f(t, 3, 1)\nassert f(t.clone(), 3, 2)",
                       "1:false 2:true")

    def test_n_and_x_may_be_bound_or_named(self):
        self.check(
            "root = [1,2,3]\nn = 3\nx = 1\nf(root, n, x)\nx = 2\nf(root, n, x)\nf(root, x=3)",
            "1 2 3")
        self.check("let root = [1,2,3], n = 3, x = 2\nconsole.log(f(root, n, x))", "2")
        self.check("f(x=np.int64(2), n=Some(3), root=[1,2,3])", "2")
        self.check("n, x = 3, 2\n\na = [1,2,3]\nb = [2,1,3]\nf(a, n, x)\nf(b, n, 1)", "2 1")
        self.check("a = [1,2,3]\nn = 3\nx = 2\nb = [2,1,3]\nf(b, n, 1)\nf(a, n, x)", "1 2")

    def test_bindings_that_no_call_uses_are_a_record(self):
        self.check("root = g([1,2,3])\nn = 3\nx = 2\nOutput: true\nroot, n, x = [1,2,3], 3, 1",
                   "2:true 1")
        self.check("a = [1,2,3], n = 3, x = 1\nb = [1,2,3], n = 3, x = 2\n[1,2,3] 3 3", "1 2 3")

    def test_any_other_mention_ends_a_binding(self):
        start = "t = g([1,2,3])\nx = 1\nf(t, 3, x)\n"
        for mention in ("x += 1", "x *= 2", "x >>= 1", "x //= 2", "x++;", "--x", "x = x + 1",
                        "x = pick()", "x = randint(3)", "for x in (2, 3):", "print(x)",
                        "for (int x : all) {", "if (a) x = 2;", "if (a) { x = 2; }", "if a: x = 2",
                        "cin >> n >> x;", "t.append(4)", "t[0] = 7", "t.left = None",
                        "t->val = 4;", "t = t.left", "t = mirror(t)", "def h(t):"):
            self.check(f"{start}{mention}\nf(t, 3, x)", "1 ?")
        self.check(f"{start}x = 5 // 2\nf(t, 3, x)", "1 syntax ?")
        for prose in ("# x is red", 'print("x")', "max = 2", "/*\nx = 2;\n*/", "# t = g([2,1])"):
            self.check(f"{start}{prose}\nf(t, 3, x)", "1 1")

    def test_a_line_that_is_indented_less_ends_a_binding(self):
        self.check(
            "def a():\n    x = 1\n    f([1,2,3], 3, x)\ndef b():\n    f([1,2,3], 3, x)",
            "1 ?")
        self.check("t = [1,2,3]\ndef a():\n    x = 1\n\n# note\n    f(t, 3, x)\nf(t, 3, 2)", "1 2")

    def test_a_call_in_a_loop_gets_a_row(self):
        self.check("t = [1,2,3]\nx = 1\nfor _ in range(3):\n    f(t, 3, x)\n    x += 1", "?")
        self.check("t = [1,2,3]\nx = 1\nfor a in b:\n    print(a)\nf(t, 3, x)", "1")

    def test_what_stands_between_triple_quotes_binds_nothing_beyond_them(self):
        self.check('t = g([1,2,3])\nf(t, 3, 1)\n"""\nt = g([2,1])\n"""\nf(t, 3, 3)', "1 ?")

    def test_a_tree_may_serve_any_number_of_calls(self):
        text = "t = g([1,2,3])\n" + "assert f(t, 3, 2)\nassert not f([1,2,3], 3, 1)\n" * 30000
        self.assertEqual(self.cells("x,expected", "--field", "call=f", stdin=text),
                         ["2,true", "1,false"] * 30000)

    def test_the_arguments_of_another_problem_are_named(self):
        for text in ("assert f(root=[1,2,3], x=2, y=3)", "root = [1,2,3], x = 2, y = 3",
                     "root =\n[1,2,3]\nx =\n2\ny =\n3\n", "y = [1,2,3], x = 2"):
            rows = self.solve(stdin=text, code=1)
            self.assertEqual([row["status"] for row in rows], ["missing-field"], text)
            self.assertIn("'y'", rows[0]["message"])
        self.check("nums = [1,2,3], n = 3, x = 2\nnums = [1,2,3], n = 3, x = 2, k = 1", "2 ?")


class AnswerTest(CodeTest):
    def test_claims_that_the_call_is_false(self):
        for form in ("assert False == %s", "assert False is %s", "assert(false == %s);",
                     "assertTrue(!%s);", "self.assertNotEqual(%s, True)", "assert_ne!(%s, true);",
                     "assert.notEqual(%s, true)", "assertEquals(false, s.%s);", "assert!(!%s);",
                     "expect(%s).toBe(false)", "expect(%s).not.toBe(true)", "assert %s == 0",
                     "assertThat(%s).isFalse();", "Assert.IsFalse(%s);", "REQUIRE_FALSE(%s);",
                     "Assert.That(%s, Is.False);", "assert %s is not True", "assert %s != True",
                     'assertFalse("true for leaves", %s);', "assert not %s  # true for leaves",
                     "assertThat(%s, is(false));", "assertThat(%s, not(equalTo(true)));",
                     "assertThat(%s).isEqualTo(false);", "expect(%s).to.be.false",
                     "expect(%s).to.not.equal(true)", "assert.False(t, %s)", "t.false(%s)",
                     "%s.Should().BeFalse();", "%s shouldBe false", "XCTAssertFalse(%s)",
                     "refute %s", "assert_equal false, %s", "assertFalse { %s }",
                     "t('a') { %s shouldBe false }", "ASSERT_EQ(%s, 0);", "#expect(!%s)",
                     "it('a', () => {\n  assert(!%s, 'why')\n})", "assert(%s) == False",
                     "it('a', () => expect(%s).toBeFalsy())", "assertEquals(\n  false,\n  %s\n);",
                     "assert (\n    %s\n    == False\n)", "self.assertIs(%s, False)",
                     "assert %s\n    == false;", "%s\n  .Should()\n  .BeFalse();",
                     "assert !new S()\n    .%s;", "assertThat(%s)\n    .isFalse();",
                     "print(%s)  # False", "cout << %s << endl; // expected: false",
                     "run(%s); /* => false */", "bool won = %s;  // false",
                     "print(\n    %s\n)  # Output: False"):
            self.check(form % CALL, "wrong-answer:false")

    def test_claims_that_the_call_is_true(self):
        for form in ("assert %s", "assert!(%s);", "assert not %s == False", "EXPECT_TRUE(%s);",
                     'assert %s == True, "should not be false"', "assert %s  # false for the root",
                     "assertEquals(true, %s);", "expect(%s).toBeTruthy()", "REQUIRE(%s);",
                     "ctx.another.assertTrue(%s);", "ctx.notes.assertTrue(%s);"):
            self.check(form % CALL, "2:true")

    def test_each_assertion_on_a_line_has_its_own_claim(self):
        self.check(f"assert not f([1,2,3], 3, 1); assert {CALL}", "1:false 2:true")

    def test_a_call_alone_has_no_answer(self):
        for form in ("%s", "print(%s)  # the classic", "got = %s\nprint(got)", "return %s;",
                     "print(%s)\n\ndef h():\n    return False"):
            self.check(form % CALL, "2")

    def test_a_call_in_any_other_assertion_or_condition_gets_a_row(self):
        for form in ("assert %s is not None", "assertNotNull(%s);", "assert isinstance(%s, bool)",
                     "assert %s or skip", "assert skip or %s", "assert %s == g()",
                     "if not %s:\n    fail()", 'puts(%s ? "true" : "false");', "check(%s)",
                     "assert %s in answers", "assert type(%s) == bool", "assert %s == wanted",
                     "self.assertEqual(%s, wanted)", "compare(%s, false);", "print(%s == False)",
                     "if (%s != false) fail();", "print('expected false:', %s)",
                     "assertThat(%s)\n    .toString();", "assertFalse(equals(%s, true))",
                     "if got := %s; got != want {\n}", "assertTrue(other(%s))",
                     "assert all([\n    %s,\n])", "expect(%s).toBeDefined()"):
            self.check(form % CALL, "?")
        self.check(f"assert {CALL} and {CALL}", "? ?")

    def test_a_line_may_be_wrapped_wherever_the_text_is_cut(self):
        text = f"expect({CALL})\n  .toBe(true)\nassert not f([1,2,3], 3, 1)\n" * 20000
        rows = self.cells("x,expected", "--field", "call=f", "-j4", self.write("a", text))
        self.assertEqual(rows, ["2,true", "1,false"] * 20000)

    def test_a_verdict_outside_the_statement_gets_a_row(self):
        for form in ("print(%s)\n# False", "print(%s)\n# Output: false", ">>> %s\nFalse",
                     "In [1]: %s\nOut[1]: False", "print(%s)  # should be false", "%s  // 0",
                     "print(not %s)  # False", "got = %s\nprint(got)\nassert not got",
                     "let got =\n    %s;\nassert!(!got);", "print(%s)  # should return False",
                     "bool got = %s;\nif (got) fail();", "print(%s)\n\n\n\n\nwant = False",
                     "cases = [%s]\nanswers = [False, True]"):
            self.check(form % CALL, "2 ?")
        self.check(f"# Expected: false\nprint({CALL})", "? 2")
        self.check("root = [1,2,3]\nn = 3\nx = 2\nexpected = False\nprint(f(root, n, x))", "?")

    def test_each_row_of_a_table_of_tuples_gets_a_row(self):
        for row in ("([1,2,3], 3, 2, True)", '{"name", []int{1,2,3}, 3, 2, true}',
                    "(([1,2,3], 3, 2), True)", "{para{[]int{1,2,3}, 3, 2}, ans{true}}",
                    "{`[1,2,3]`, `3`, `2`, `true`}", "Arguments.of(g(1, 2, 3), 3, 2, true)",
                    "(\n      [1,2,3],\n      3,\n      2,\n      True,\n    )",
                    "(big(), 3, 2, True)", "Case(root=[1,2,3], x=2, expected=True)"):
            with self.subTest(row=row):
                rows = self.solve(stdin=f"cases = [\n    {row},\n    {row},\n]\nrun(cases)", code=1)
                self.assertEqual([each["blue_wins"] for each in rows], ["", ""])

    def test_named_fields_in_braces_are_read_as_text(self):
        for row in ("{'input': {'root': [1,2,3], 'x': 2}, 'output': 'YES'}",
                    "{expected: true, root: [1,2,3], x: 2}",
                    '{input: "[1,2,3]\\n3\\n2", expected: true}'):
            self.check(f"cases = [\n    {row},\n    {row},\n]\nrun(cases)", "2:true 2:true")


class TemplateTest(ProgramTest):
    SHAPES = ["    assert candidate(root = tree_node([@]),n = #,x = #) == True",
              "    assert candidate(root = tree_node([@]),n = #,x = #) == False",
              "assertFalse(s.btreeGameWinningMove(of(new Integer[]{@}), #, #));",
              "EXPECT_TRUE(btreeGameWinningMove(build({@}), #, #))",
              "print(candidate([@], #, #))  # true", "candidate([@], #, #)",
              'assert candidate("[@]", #, #)', "won = candidate([@], #, #)"]
    TREES = ["1,2,3", "1, 2, 3, None, 4, 5", "1", "1,1,1", "1,2,3,", "1,2,3,f(4)", "1,2,3,'", "1,a"]
    OTHERS = ["", "        == False", "  .not()", "Output: true", "x = 2", "/*", "*/", "[1,2,3]"]

    def test_a_line_like_the_last_is_read_as_if_it_stood_alone(self):
        luck = random.Random(1)
        lines = []
        for _ in range(300):
            shapes = luck.sample(self.SHAPES, 2)
            for _ in range(12):
                line = luck.choice(shapes)
                line = line.replace("@", luck.choice(self.TREES[:2] * 6 + self.TREES))
                for number in "3", luck.choice(["1", "2", "2", "02", "2L"]):
                    line = line.replace("#", number, 1)
                lines.append(luck.choice(self.OTHERS) if luck.random() < 0.08 else line)
            lines += ["*/", "0 bindings are left of won and x"]

        def outcome(ending):
            """A line that ends in very many blanks is too long for a template."""
            text = "".join(f"{line}{ending}\n" for line in lines)
            self.treecolor("convert", "--format", "text", "--rejects", "r", stdin=text, code=1)
            rejects = [json.loads(line)["text"].split() for line in self.read("r").splitlines()]
            return self.solve("--columns", "all", "--format", "text", stdin=text, code=1), rejects

        self.assertEqual(outcome(""), outcome(" " * 300))


if __name__ == "__main__":
    unittest.main()
