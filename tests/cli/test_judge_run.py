"""`treecolor judge run`, with real compilers and with solutions that misbehave."""
import os
import shutil
import signal
import subprocess
import time

from support import PATIENCE, ProgramTest, is_sanitized, parse_csv
from support.corpora import gzipped
from support.solutions import LEETCODE, PROGRAMS, RECURSIVE, TOOLS, kinds, spoilt

ONE = "1\n3 2\n1 2\n1 3\n"  # blue wins, with 1
HEADERS = "".join(f"#include <{name}.h>\n" for name in "stdio stdlib string unistd".split())


class JudgeTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("one.in", ONE)
        self.temporary = self.folder / "tmp"
        self.temporary.mkdir()

    def judge(self, *words, code=1, env=None, **more):
        done = self.treecolor("judge", "run", *words, code=code,
                              env={"TMPDIR": str(self.temporary), **(env or {})}, **more)
        self.assert_nothing_is_left()
        return parse_csv(done.stdout) if code in (0, 1, None) else done.stderr.decode()

    def ungraded(self, *words, env=None, **more):
        """The verdicts and messages of a run in which some solution gets no verdict."""
        done = self.treecolor("judge", "run", *words, code=2,
                              env={"TMPDIR": str(self.temporary), **(env or {})}, **more)
        return [(row["verdict"], row["message"]) for row in parse_csv(done.stdout)]

    def need(self, *languages):
        for tool in map(TOOLS.get, languages):
            if not shutil.which(tool):
                self.assertNotIn("TREECOLOR_EVERY_LANGUAGE", os.environ, f"no {tool}")
                self.skipTest(f"{tool} is not installed; scripts/setup languages")

    def wait_until(self, holds):
        deadline = time.monotonic() + PATIENCE
        while not holds():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def verdicts(self, *words, **more):
        return [row["verdict"] for row in self.judge(*words, **more)]

    def script(self, name, text):
        (self.folder / self.write(name, f"#!/bin/sh\n{text}\n")).chmod(0o755)
        return name

    def in_c(self, name, body):
        return self.write(f"{name}.c", f"{HEADERS}int main(void) {{ {body} }}\n")

    def solutions_running(self):
        found = []
        for pid in filter(str.isdigit, os.listdir("/proc")):
            try:
                found += [pid] * os.readlink(f"/proc/{pid}/cwd").startswith(str(self.temporary))
            except OSError:
                pass
        return found

    def assert_nothing_is_left(self):
        self.assertEqual((self.solutions_running(), os.listdir(self.temporary)), ([], []))


class Languages(JudgeTest):
    def check(self, language):
        self.need(language)
        self.treecolor("gen", "--format", "edges", "--verdict", "close", "-o", "t/1.in")
        self.treecolor("gen", "--shape", "path", "--nodes", 150001, "--count", 1, "-o", "t/2.json")
        sources = [LEETCODE[language], PROGRAMS[language]]
        sources[0] = {"c": RECURSIVE["C"], "cpp": RECURSIVE["C"], "py": RECURSIVE["PY"],
                      "java": f"class Solution {{ {RECURSIVE['JAVA']} }}",
                      "js": RECURSIVE["JS"]}[language]
        sources += [spoilt(LEETCODE[language]), spoilt(sources[1]), sources[1] + "\n(("]
        names = [self.write(f"-{number} $(x) ';.{language}", source)
                 for number, source in enumerate(sources)]
        rows = self.judge("--tests", "t", "--time-limit", 60, "--", *names)
        self.assertEqual([(row["solution"].removeprefix("'"), row["verdict"]) for row in rows],
                         list(zip(names, ["AC", "AC", "WA", "WA", "CE"])), rows)
        first = self.cells("blue_wins", "t/1.in").index("false")
        self.assertEqual([(row["passed"], row["cases"], row["file"], row["case_no"])
                          for row in rows],
                         [("101", "101", "", "")] * 2
                         + [(str(first), "101", "t/1.in", str(first + 1))] * 2
                         + [("0", "101", "", "")])
        self.assertRegex(rows[-1]["message"], "(?i)error")

    def setUp(self):
        super().setUp()
        (self.folder / "t").mkdir()

    def test_c(self):
        self.check("c")

    def test_cpp(self):
        self.check("cpp")

    def test_python(self):
        self.check("py")

    def test_java(self):
        self.check("java")

    def test_javascript(self):
        self.check("js")

    def test_a_solution_may_bring_its_own_node(self):
        own = "struct TreeNode { int val; struct TreeNode *left, *right; };\n"
        self.judge(self.write("a.c", own + LEETCODE["c"]), code=0)

    def test_the_form_can_be_told_and_a_doubtful_one_is_explained(self):
        tester = LEETCODE["c"] + "\nint main(void) { return !getchar(); }\n"
        name = self.write("a.c", HEADERS + "#include <math.h>\n#include <stdbool.h>\n"
                          "struct TreeNode { int val; struct TreeNode *left, *right; };" + tester)
        row, = self.judge(name, "--tests", "one.in")
        self.assertIn(f"line {tester.count(chr(10)) + 6} reads input, but --form", row["message"])
        self.judge(name, "--tests", "one.in", "--form", "leetcode", code=0)

    def test_a_script_is_a_program_only_if_it_reads(self):
        programs = [f"def btreeGameWinningMove(): pass\nimport os\n{reads}\nprint('true')\n"
                    for reads in ('open("/dev/stdin").read()', "os.read(0, 9)", "input()")]
        sources = [*programs, "def btreeGameWinningMove(stdin, n, x): return bool(stdin)\n"]
        self.judge(*(self.write(f"{number}.py", source) for number, source in enumerate(sources)),
                   "--tests", self.write("u", "[1,2,3] 3 2"), code=0)

    def test_java_classes_may_be_renamed_and_nested(self):
        self.need("java")
        source = ("public class Game { class TreeNode { int val; TreeNode left, right;"
                  "TreeNode(int v) { val = v; } } boolean btreeGameWinningMove(TreeNode root,"
                  "int n, int x) { return new Pair<>(root.right.val, 0).getKey() == x; } }")
        self.judge(self.write("a.java", source), "--tests", self.write("u", "[1,2,3] 3 3"), code=0)


class Kinds(JudgeTest):
    def check(self, folder, *words):
        """A folder gives a row for each solution, and none for their helpers."""
        names = [self.write(*each) for each in kinds(folder).items()]
        wanted = {name: verdict for name in names
                  if (verdict := os.path.basename(name).partition("_")[0]).isupper()}
        rows = self.judge(folder, *words, code=int({*wanted.values()} != {"AC"}))
        self.assertEqual({row["solution"]: row["verdict"] for row in rows}, wanted, rows)

    def test_samples_under_default_settings(self):
        self.need("cpp", "java")
        self.check("samples")

    def test_a_recursive_program_has_stack_enough(self):
        self.need("cpp")
        name = "samples/AC_deep_recursion.cpp"
        self.treecolor("gen", "--shape", "path", "--nodes", 199999, "--count", 2, "-o", "t.json")
        self.judge(self.write(name, kinds("samples")[name]), "--tests", "t.json", code=0)

    def test_further_kinds(self):
        self.treecolor("gen", "--format", "edges", "--verdict", "close", "-o", "t.in")
        for language in TOOLS:
            with self.subTest(language):
                self.need(language)
                self.check(language, "--tests", "t.in", "--time-limit", 60)

    def test_no_helper_comes_from_the_tests(self):
        self.treecolor("judge", "package", "p", "--spec", "legacy", "--max-n", 9, "--style", "bool")
        model = "p/submissions/accepted/largest_region.c"
        cheat = self.write("cheat.c", f'#include "{model}"\n')
        self.assertEqual(self.verdicts(cheat, "--tests", "p"), ["CE"])
        self.assertEqual(self.verdicts(cheat, "--tests", "one.in", code=0), ["AC"])

    def test_a_message_names_the_cause(self):
        self.need("java", "js")
        causes = {
            "a.py": ("\ndef btreeGameWiningMove(root: Optional): pass",
                     r"1: line 2, in <module>: NameError.* neither defines btreeGameWinningMove"),
            "b.java": ("class Solution { boolean btreeGameWinningMove(TreeNode root, int n, int x)"
                       " { return cout(n); } }", r"cannot find symbol method cout\(int\)$"),
            "c.js": ("const btreeGameWinningMove = () => require('nowhere').solve();",
                     "not a function; cannot find module 'nowhere'$")}
        rows = self.judge(*(self.write(name, causes[name][0]) for name in causes),
                          "--tests", "one.in")
        for row in rows:
            self.assertRegex(row["message"], causes[row["solution"]][1])

    def test_node_ignores_a_package_json_above(self):
        self.need("js")
        self.write("package.json", '{"type": "module"}')
        self.judge(self.write("a.js", PROGRAMS["js"]), "--tests", "one.in", "--unconfined", code=0)


class NotItsFault(JudgeTest):
    def test_what_cannot_be_graded_gets_a_row_and_the_rest_is_graded(self):
        (self.folder / self.write("lost", "#!/nowhere\n")).chmod(0o755)
        (self.folder / "empty").mkdir()
        rows = self.ungraded(self.write("a.c", ""), "absent.py", "one.in", "lost", "empty",
                             self.write("a.md", "```go\nfunc main() {}\n```"),
                             self.script("says", "echo true"), "--tests", "one.in",
                             env={"PATH": "/none"})
        self.assertEqual([verdict for verdict, _ in rows], [""] * 6 + ["AC"])
        self.assertIn("needs cc", rows[0][1])

    def test_a_runtime_that_cannot_start_is_no_verdict(self):
        self.need("java")
        name = self.write("a.java", PROGRAMS["java"])
        for words, env in [(["--memory-limit", "2M"], {}),
                           (["--unconfined"], {"JDK_JAVA_OPTIONS": "-Xms999t"})]:
            (verdict, message), = self.ungraded(name, "--tests", "one.in", *words, env=env)
            self.assertEqual(verdict, "")
            self.assertIn("even an empty program", message)

    def test_a_full_disk_is_no_verdict(self):
        if is_sanitized() or subprocess.run(["unshare", "-rm", "true"], capture_output=True,
                                            check=False).returncode:
            self.skipTest("no small file system can be mounted")
        name = self.write("a.c", "char large[1 << 20] = {1};\n" + PROGRAMS["c"])
        done = subprocess.run(
            ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=512k none tmp && "$@"',
             "sh", "env", "TMPDIR=tmp", self.program, "judge", "run", name, "--tests", "one.in"],
            cwd=self.folder, capture_output=True, timeout=PATIENCE, check=False)
        row, = parse_csv(done.stdout)
        self.assertEqual((done.returncode, row["verdict"]), (2, ""), row)

    def test_a_run_that_the_clock_ended_is_tried_again(self):
        name = self.script("a", f"mkdir {self.folder}/once && sleep 999; echo true")
        self.judge(name, "--tests", "one.in", "--time-limit", 0.2, "--unconfined", code=0)

    def test_solutions_have_every_processor_though_openmp_binds(self):
        name = self.script("a", f"test $(nproc) = {len(os.sched_getaffinity(0))} && echo true")
        self.judge(name, "--tests", "one.in", env={"OMP_PROC_BIND": "true"}, code=0)

    def test_an_interrupted_run_keeps_its_finished_rows(self):
        process = self.start("judge", "run", self.script("a", "echo true"),
                             self.script("b", "sleep 999"), "--tests", "one.in",
                             "--time-limit", 999, "-o", "rows.csv")
        kept = self.folder / "rows.csv.partial"
        self.wait_until(lambda: kept.exists() and "a,AC" in kept.read_text())
        process.terminate()
        self.assertEqual(process.wait(PATIENCE), 2)
        self.assertEqual([row["solution"] for row in parse_csv(kept.read_text())], ["a"])


class Packages(JudgeTest):
    def test_style_limits_and_groups_are_the_packages(self):
        right = PROGRAMS["c"].replace('"true" : "false"', '"YES" : "NO"')
        names = [self.write(f"{number}.c", right.replace("int best = 0;", "int best = 0;" + change))
                 for number, change in enumerate([
                     "", "if (n > 7) return 1;", "if (n > 9) while (clock() < 2500000);", "(",
                     "if (n == 9) memset(kept = malloc(99 << 20), 1, 99 << 20);"])]
        for name in names:
            self.write(name, "#include <time.h>\n#include <string.h>\nvoid *volatile kept;\n"
                       + self.read(name).decode())
        for spec in ("legacy", "2025-09", "polygon"):
            self.treecolor("judge", "package", spec, "--spec", spec, "--style=yesno", "--seed", 1,
                           "--max-cases", 3, "--time-limit", 0.4, "--memory-limit", "64M",
                           "--subtask", "15:7", "--subtask", "25:9", "--subtask", "60:11")
            rows = self.judge(*names, "--tests", spec)
            self.assertEqual([(row["verdict"], row["score"]) for row in rows[:4]],
                             [("AC", "100"), ("RTE", "15"), ("TLE", "40"), ("CE", "0")], rows)
            self.assertEqual(rows[4]["verdict"], "MLE")
        self.assertEqual(self.verdicts(names[0], "--tests", "legacy", "--style", "bool"), ["WA"])

    def test_a_later_group_scores_after_a_failure(self):
        self.write("p/problem.yaml", "type: scoring\n")
        for group, test in [("a", "1\n1 1\n"), ("b", ONE)]:
            self.write(f"p/data/secret/{group}/1.in", test)
            self.write(f"p/data/secret/{group}/test_group.yaml", "max_score: 2.5\n")
        row, = self.judge(self.script("a", "echo true"), "--tests", "p/")
        self.assertEqual((row["verdict"], row["score"]), ("WA", "2.5"))
        self.write("p/data/secret/b/test_group.yaml", "max_score: 2\nscore_aggregation: sum\n")
        self.assertIn("all or nothing", self.judge("a", "--tests", "p", code=2))


class Limits(JudgeTest):
    def test_each_verdict(self):
        bodies = {
            "reads_nothing": ("AC", 'puts("true");'),
            "says_more": ("WA", 'puts("true true");'),
            "silent": ("WA", ""),
            "spins": ("TLE", "for (;;);"),
            "sleeps": ("TLE", "close(1); close(2); pause();"),
            "spins_in_a_child": ("TLE", "if (fork()) pause(); setsid(); for (;;);"),
            "floods": ("OLE", 'for (;;) puts("true true true true true true true true");'),
            "floods_a_file": ("OLE", 'static char b[99999]; FILE *f = fopen("f", "w");'
                                     "for (;;) fwrite(b, 1, sizeof b, f);"),
            "floods_errors": ("TLE", 'for (;;) fputs("x", stderr);'),
            "hoards": ("MLE", "for (;;) { volatile char *p = malloc(4096); *p = 1; }"),
            "hoards_briefly": ("MLE", "volatile char *p = malloc(40 << 20); for (int i = 0;"
                                      'i < 40 << 20; i += 999) p[i] = 1; puts("true");'),
            "crashes": ("RTE", 'puts("true"); fflush(stdout); abort();'),
            "exits_1": ("RTE", 'puts("true"); return 1;'),
            "forks_many": ("RTE", "for (int i = 0; i < 300 && fork(); i++); pause();"),
            "leaves_a_daemon": ("AC", 'if (!fork()) { setsid(); pause(); } puts("true");'),
            "locks_its_folder": ("AC", 'system("mkdir -p a/b; chmod 0 a/b a ."); puts("true");'),
        }
        for memory, chosen in [("32M", ["hoards", "hoards_briefly"]),
                               ("1G", [name for name in bodies if "hoards" not in name])]:
            rows = self.judge("--tests", "one.in", "--time-limit", 0.7, "--memory-limit", memory,
                              "-j3", *(self.in_c(name, bodies[name][1]) for name in chosen))
            self.assertEqual({row["solution"]: row["verdict"] for row in rows},
                             {f"{name}.c": bodies[name][0] for name in chosen}, rows)

    def test_each_run_has_its_own_folder_and_process_group(self):
        log = self.folder / "log"
        name = self.script("a", f"test ! -e mark && touch mark && echo true\n"
                                f"echo $PWD $(cut -d' ' -f1,5 /proc/$$/stat) >>{log}")
        self.judge(name, "--tests", "one.in", "--tests", "one.in", "--unconfined", code=0)
        runs = [line.split() for line in log.read_text().splitlines()]
        self.assertTrue(runs[0][0] != runs[1][0] and all(run[1] == run[2] for run in runs))

    def test_nothing_outlives_a_signal(self):
        name = self.script("a", "setsid sleep 999 & sleep 999")
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL):
            process = self.start("judge", "run", name, "--time-limit", 999, "-j1",
                                 env={**os.environ, "TMPDIR": str(self.temporary)},
                                 preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
            self.wait_until(lambda: len(self.solutions_running()) >= 2)
            process.send_signal(number)
            if number == signal.SIGKILL:
                self.wait_until(lambda: not self.solutions_running())
            else:
                self.assertEqual(process.wait(PATIENCE), 2)
                self.assert_nothing_is_left()

    def test_a_wrapper_goes_before_each_command(self):
        log = self.folder / "log"
        self.script("my wrapper", f'test "$1" = "$PWD" && shift && echo $1 >>{log} && exec "$@"')
        name = self.write("a.c", PROGRAMS["c"])
        self.judge(name, "--tests", "one.in", "--wrapper", "'./my wrapper' {folder}", code=0)
        self.assertEqual(log.read_text().split(), ["true", "cc", "./solution"])
        for wrapper in ("false", "absent", "'env", ""):
            self.judge(name, "--wrapper", wrapper, code=2)

    def test_the_sandbox_of_the_help_works(self):
        wrapper = self.treecolor("judge", "run", "-h").stdout.decode().split("--wrapper '")[1]
        wrapper = wrapper.partition("'")[0]
        if subprocess.run(wrapper.replace("{folder}", str(self.folder)).replace("\n", " ")
                          + " true", shell=True, capture_output=True, check=False).returncode:
            self.skipTest("bubblewrap is not installed, or may not run here")
        escape = f'puts(fopen("{self.folder}/one.in", "r") ? "false" : "true");'
        self.judge(self.in_c("a", escape), "--tests", "one.in", "--wrapper", wrapper, code=0)


class Feeding(JudgeTest):
    def fed(self, test, *words):
        self.judge(self.script("a", f"cat >{self.folder}/fed"), "--tests", self.write("t", test),
                   "--unconfined", *words)
        return self.read("fed").decode()

    def test_a_test_in_the_layout_keeps_its_bytes_and_others_get_it(self):
        test = self.treecolor("gen", "--format", "edges", "--edge-order", "shuffled").stdout
        text = test.decode()
        for spelling in (test, gzipped(test), text.replace("\n", "\r\n"), text[:-1],
                         text.replace(" 1", " 01"), text.replace(" ", "\t"),
                         text.replace("7\n", "7 \n# a\n")):
            self.assertTrue(self.fed(spelling) == text)

    def test_no_answer_is_fed(self):
        test = '{"id":"true","root":[7, null, 8, 9],"x":9,"expected":false}'
        self.assertEqual(self.fed(test, "--feed", "text"), "[7,null,8,9]\n3\n9\n")
        self.assertRegex(self.fed(test), r"\A1\n3 3\n(\d \d\n){2}\Z")

    def test_moves_are_judged_on_the_labels_that_were_fed(self):
        self.write("t", "[2,1,3] 3 3")  # fed with the root as 1, which is then the only move
        names = [self.script(f"{y}", f"echo YES {y}") for y in (1, 2)]
        self.assertEqual(self.verdicts(*names, "--tests", "t", "--style", "move"), ["AC", "WA"])
        self.assertEqual(self.verdicts(*names, "--tests", "t", "--style", "move", "--feed", "text"),
                         ["WA", "AC"])

    def test_a_driver_also_gets_other_roots_and_lone_right_children(self):
        names = [self.write(f"{number}.c", LEETCODE["c"].replace("all[0] = root;", change))
                 for number, change in enumerate([
                     "all[0] = root; root->val = 1;",
                     "all[0] = root; if (!root->left) return false;"])]
        for row in self.judge(*names):
            self.assertEqual(row["verdict"], "WA")
            self.assertIn("other labels", row["message"])

    def test_cases_outside_the_rules_draw_a_warning(self):
        name = self.write("a.c", LEETCODE["c"])
        for test, warns in [("[1,2] 2 1", True), ("[5,9,7] 3 9", True), ("[2,3,1] 3 1", False)]:
            done = self.treecolor("judge", "run", name, "--tests", self.write("t", test))
            self.assertEqual(b"a right solution may fail" in done.stderr, warns)

    def test_a_node_with_three_children_draws_a_warning(self):
        name = self.script("says", "echo true")
        for last_edge, warns in [("1 4", True), ("3 4", False)]:
            self.write("t.in", f"1\n5 5\n1 2\n1 3\n2 5\n{last_edge}\n")
            done = self.treecolor("judge", "run", name, "--tests", "t.in")
            self.assertEqual(b"a right solution may fail" in done.stderr, warns)

    def test_a_test_that_is_left_out_is_named(self):
        self.write("t/1.in", ONE)
        self.write("t/1.ans", "true\n")
        self.write("t/2.inn", ONE)
        done = self.treecolor("judge", "run", self.script("says", "echo true"), "--tests", "t")
        self.assertIn(b"1 file left out: t/2.inn", done.stderr)

    def test_the_invalid_inputs_of_a_package_are_no_tests(self):
        self.treecolor("judge", "package", "p", "--spec", "2025-09", "--max-cases", 2,
                       "--subtask", "1:5", "--subtask", "1:7")
        self.judge("p/submissions/accepted/largest_region.c", "--style=move", "--tests", "p/data",
                   code=0)
        self.assertEqual(self.read("p/data/secret/group02/01-one-node.in"), b"2\n1 1\n1 1\n")

    def test_bad_tests_exit_3_and_bad_usage_2(self):
        name = self.write("a.c", LEETCODE["c"])
        for test in ("", "[1,2] 2 7", "4 1\n1 2\n1 3\n1 4\n", "[9999999999] 1 9999999999"):
            self.judge(name, "--tests", self.write("t", test), code=3)
        self.judge(name, "--tests", "absent", code=3)
        for words in ([], ["absent.c"], ["one.in"], [name, "-o", name], [name, "--time-limit", 0],
                      [name, "--tests", "one.in", "-o", "one.in"], [name, "--memory-limit", 256],
                      [name, "--tests", "one.in", "--max-n", 9], [name, name, "--shrink", "s"]):
            self.judge(*words, code=2)

    def test_the_rows_do_not_depend_on_the_width(self):
        names = [self.write("a.c", PROGRAMS["c"]), self.write("b.c", spoilt(PROGRAMS["c"]))]
        rows = [[{**row, "seconds": ""} for row in self.judge(*names, "-j", width)]
                for width in (1, 7)]
        self.assertEqual(*rows)


class Shrinking(JudgeTest):
    def shrunk(self, source, verdict, *words, form="edges"):
        """The sizes of the cases that are found, which must be valid and fail in the same way."""
        name = self.write("a.c", source)
        row, = self.judge(name, "--shrink", "s", "--shrink-time", PATIENCE, "--max-n", 2001, *words)
        self.assertEqual(row["verdict"], verdict)
        self.assertIn("treecolor explain s/a.c.in", row["message"])
        self.treecolor("judge", "validate", "--protocol=testlib", "--format", form,
                       stdin=self.read("s/a.c.in"))
        self.assertEqual(self.verdicts(name, "--tests", "s/a.c.in", *words), [verdict])
        return list(map(int, self.cells("n", "s/a.c.in")))

    def changed(self, text):
        return PROGRAMS["c"].replace("int best = 0;", "int best = 0;" + text)

    def test_small_cases_come_first(self):
        self.assertEqual(self.shrunk(self.changed("best = n * (n > 5 && x == 7);"), "WA"), [7])
        self.assertEqual(self.shrunk(spoilt(LEETCODE["c"]), "WA", form="text"), [1])

    def test_solutions_of_one_name_get_a_file_each(self):
        for name in ("class/ann/a.c", "class/bo/a.c"):
            self.write(name, spoilt(PROGRAMS["c"]))
        self.judge("class", "--shrink", "s", "--tests", self.write("t", "[1] 1 1"))
        self.assertEqual([self.read(f"s/{name}/a.c.in") for name in ("ann", "bo")],
                         [b"1\n1 1\n"] * 2)

    def test_a_crash_is_found_though_the_output_was_held_back(self):
        self.assertEqual(self.shrunk(self.changed("if (n == 5 && x == 4) abort();"), "RTE"), [5])

    def test_a_crash_or_a_timeout_gets_its_least_size(self):
        self.assertEqual(self.shrunk(self.changed("if (n > 300) abort();"), "RTE"), [301])
        self.assertEqual(self.shrunk(self.changed("if (n > 20) for (;;);"), "TLE",
                                     "--time-limit", 0.3), [21])

    def test_a_wrong_answer_on_a_large_tree_is_cut_down(self):
        self.assertEqual(self.shrunk(self.changed("best = n * (n > 100);"), "WA"), [101])
        source = LEETCODE["c"].replace("return best", "return n < 200 && best")
        self.assertEqual(self.shrunk(source, "WA", form="text"), [201])

    def test_a_failure_that_needs_an_earlier_case_keeps_both(self):
        source = self.changed("static int seen; best = n * seen++;")
        self.assertEqual(len(self.shrunk(source, "WA")), 2)
