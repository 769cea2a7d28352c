"""treecolor judge package, with the programs compiled and run as a judge does it."""
import itertools
import json
import os
import random
import re
import resource
import shutil
import signal
import subprocess
import uuid
from xml.etree import ElementTree

from support import PROGRAM, TOP, ProgramTest, parse_csv

CHECKER_FOLDERS = {"legacy": "output_validators/checker", "2025-09": "output_validator"}
STATEMENTS = {"legacy": "problem_statement/problem.en.tex", "2025-09": "statement/problem.en.tex"}
SHAPES = ["random", "uniform", "complete", "path", "caterpillar", "broom"]
VERDICTS = {"accepted": "AC", "wrong_answer": "WA", "run_time_error": "RTE",
            "time_limit_exceeded": "TLE", "partially_accepted": "TLE"}


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


def tests_of(package):
    return sorted(package.glob("data/sample/*.in")) + sorted(package.glob("data/secret/**/*.in"))


def run(command, stdin):
    return subprocess.run(command, input=stdin, capture_output=True, check=False)


def cases_of(test):
    """Each is n, x and the edges."""
    lines = iter([tuple(map(int, line.split())) for line in test.read_text().splitlines()[1:]])
    return [(n, x, list(itertools.islice(lines, n - 1))) for n, x in lines]


def is_natural(edges):
    """Labels in level order, and edges by child."""
    return edges == sorted(edges) and all(u < v == at for at, (u, v) in enumerate(edges, 2))


def shape_of(n, edges):
    """Told by the height and the leaves, for an n of about 500."""
    neighbours = {node: set() for node in range(1, n + 1)}
    for u, v in edges:
        neighbours[u].add(v)
        neighbours[v].add(u)
    level, seen, widths = {1}, set(), []
    while level:
        widths.append(len(level))
        seen |= level
        level = {other for node in level for other in neighbours[node]} - seen
    if len(widths) == n.bit_length():
        return "complete"
    if max(widths) <= 2:
        return ["path", "caterpillar"][max(widths) - 1]
    if widths.count(1) >= n // 3:
        return "broom"
    leaves = sum(len(others) == 1 for others in neighbours.values())
    return "random" if leaves > 0.292 * n else "uniform"  # n / 3 and n / 4 on average


def union_find_steps(n, x, edges):
    """With neither ranks nor compression, hanging the set of the first end below the second's."""
    parent, steps = list(range(n + 1)), 0
    for edge in edges:
        roots = []
        for node in edge if x not in edge else ():
            while parent[node] != node:
                node, steps = parent[node], steps + 1
            roots.append(node)
        if roots:
            parent[roots[0]] = roots[1]
    return steps


class Package(ProgramTest):
    def package(self, name, *words, spec="legacy", max_n=5):
        limit = ["--max-n", max_n] if max_n else []
        if max_n and "--max-total-n" not in words:  # tests fill this, so it sets their cost
            limit += ["--max-total-n", max(200, 2 * max_n)]
        done = self.treecolor("judge", "package", name, "--spec", spec, *limit, *words,
                              *([] if "--seed" in words else ["--seed", 1]))
        self.assertEqual(done.stdout + done.stderr, b"")
        return self.folder / name

    def compile(self, name, *sources):
        """With Kattis's own command line."""
        compiler = shutil.which("gcc") or "cc"
        program = self.folder / f"{name}.exe"
        done = run([compiler, "-g", "-O2", "-std=gnu17", "-static", "-o", program, *sources, "-lm"],
                   b"")
        self.assertEqual((done.returncode, done.stderr.decode()), (0, ""))
        return [program]

    def check_submissions(self, package, tests, *words):
        sources = sorted(package.glob("submissions/*/*"))
        quick = [source for source in sources if VERDICTS[source.parent.name] != "TLE"]
        for chosen, seconds in [(quick, 60), ([s for s in sources if s not in quick], 0.5)]:
            done = self.treecolor("judge", "run", *chosen, "--tests", package / tests,
                                  "--time-limit", seconds, "-j2", *words, code=1)
            self.assertEqual([row["verdict"] for row in parse_csv(done.stdout)],
                             [VERDICTS[source.parent.name] for source in chosen], done.stdout)

    def test_an_interrupted_run_leaves_nothing(self):
        def interrupt():
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
            os.kill(os.getpid(), signal.SIGTERM)

        done = self.treecolor("judge", "package", "p", "--spec", "legacy", code=2,
                              preexec_fn=interrupt)
        self.assertIn(b"interrupted", done.stderr)
        self.assertFalse((self.folder / "p").exists())

    def test_every_solution_gets_the_verdict_of_its_folder(self):
        stock = self.package("stock", max_n=None)
        self.assertTrue((stock / "submissions/time_limit_exceeded/quadratic.c").exists())
        self.check_submissions(stock, "data", "--style", "move")
        for style in ("bool", "yesno"):
            least = self.package(style, "--style", style, "--max-cases", 1, "--max-total-n", 5)
            self.check_submissions(least, "data/secret", "--style", style)

    def test_the_programs_accept_every_test_and_no_invalid_one(self):
        package = self.package("big", spec="2025-09", max_n=2001)
        validator = self.compile("validator", *package.glob("input_validators/*/*.c"))
        checker = self.compile("checker", *package.glob("output_validator/*.c"))
        for test in tests_of(package):
            answer = test.with_suffix(".ans")
            self.assertEqual(run(validator, test.read_bytes()).returncode, 42, test)
            self.assertEqual(run([*checker, test, answer, self.folder],
                                 answer.read_bytes()).returncode, 42, test)
        too_large = self.treecolor("gen", "--format", "edges", "--count", 1, "--nodes", 2003).stdout
        invalid = [path.read_bytes() for path in package.glob("data/invalid_input/*.in")]
        self.assertGreater(len(invalid), 5)
        for test in [*invalid, too_large, b"10001\n" + b"1 1\n" * 10001]:
            self.assertEqual(run(validator, test).returncode, 43, test[:50])
        sample = (package / "data/sample/1.in").read_bytes()
        for words, code in [("--max-n 5 --max-cases=3 --max-total-n 9", 42), ("--max-n=3", 43),
                            ("--max-cases 2", 43), ("--max-total-n 8", 43), ("--max-n", 2),
                            ("--max-n 5x", 2), ("--maxn 3", 2), ("max_n=3", 2)]:
            self.assertEqual(run([*validator, *words.split()], sample).returncode, code, words)

    def test_the_packaged_checker_knows_every_winning_move(self):
        checker = self.compile("checker", *self.package("p").glob("output_validators/*/*.c"))
        for seed in range(25):
            self.treecolor("gen", "--format", "edges", "--nodes", 9, "--count", 1, "--seed", seed,
                           "-o", "t.in")
            self.treecolor("judge", "answer", "--write", "--style", "move", "t.in")
            codes = [run([*checker, self.folder / "t.in", self.folder / "t.ans", self.folder],
                         f"YES {y}".encode()).returncode for y in range(11)]
            winning = int(*self.cells("winning_moves", "t.in"))
            self.assertEqual(sorted(codes), [42] * winning + [43] * (11 - winning))

    def test_the_gen_lines_make_the_tests_again(self):
        package = self.package("p", "--subtask", "1:9", "--subtask", "1:99", "--style", "yesno",
                               "--max-total-n", 300, max_n=None)
        for package, secret in [(package, "data/secret/*/*.*n*"),
                                (self.package("q", spec="polygon", max_n=11), "tests/[1-9]*")]:
            before = contents(package)
            for test in package.glob(secret):
                test.unlink()
            self.assertLess(len(contents(package)), len(before) - 50)
            subprocess.run(["sh", package / "generators/secret.sh"], check=True,
                           env={**os.environ, "PATH": f"{os.path.dirname(PROGRAM)}:/usr/bin:/bin"})
            self.assertTrue(contents(package) == before)

    def test_each_group_is_hard_at_its_own_limit_for_any_seed(self):
        dice = random.Random(1145)
        for seed in [dice.getrandbits(64) for _ in range(4)]:
            limits = [dice.randrange(401, 500, 2), dice.randrange(601, 800, 2)]
            total = dice.randrange(1600, 2400)
            package = self.package(f"p{seed}", "--seed", seed, "--max-total-n", total,
                                   *(f"--subtask=1:{n}" for n in limits), max_n=None)
            for group, n in zip(sorted(package.glob("data/secret/group*")), limits):
                tests = {test: cases_of(test) for test in group.glob("*.in")}
                full = {test: cases for test, cases in tests.items()
                        if [case[0] for case in cases] == [n] * (total // n)}
                kinds = [{(shape_of(n, edges), is_natural(edges)) for _, _, edges in cases}
                         for cases in full.values()]
                for kind in itertools.product(SHAPES, (True, False)):
                    self.assertIn({kind}, kinds, seed)
                at_root = {line[:2] for test, cases in full.items() for case, line in zip(
                    cases, test.with_suffix(".ans").read_text().splitlines()) if case[1] == 1}
                self.assertEqual(at_root, {"YE", "NO"}, seed)
                for turn in (1, -1):
                    steps = [sum(union_find_steps(n, x, [edge[::turn] for edge in edges])
                                 for _, x, edges in cases) for cases in full.values()]
                    self.assertGreater(max(steps), total // n * n * n / 12, seed)

    def test_tests_obey_and_reach_any_limits(self):
        for number, (n, cases, total) in enumerate(itertools.product((5, 7, 301), (1, 2, 900),
                                                                     (0, 3, 5000))):
            limits = ["--max-n", n, "--max-cases", cases, "--max-total-n", n + total]
            package = self.package(f"p{number}", "--seed", number, *limits, max_n=None)
            self.assertIn(b"\n5 4\n", (package / "data/sample/1.in").read_bytes())
            sizes = {}
            for row in self.solve("--strict", "--answer-files", "--require", "answers", "--columns",
                                  "file,n", package / "data"):
                sizes.setdefault(row["file"], []).append(int(row["n"]))
            self.assertEqual((max(map(max, sizes.values())), max(map(len, sizes.values()))),
                             (n, min(cases, n + total)))
            self.assertLessEqual(max(map(sum, sizes.values())), n + total)
            self.treecolor("audit", "--max-n", n, package / "data/secret")

    def test_subtasks(self):
        for spec, name, keys in [("legacy", "testdata.yaml", "accept_score: {}\n.*--max-n {}\n"),
                                 ("2025-09", "test_group.yaml", 'max_score: {}\n.*"{}"]')]:
            package = self.package(spec.replace("-", ""), "--subtask", "30:8", "--subtask",
                                   "45:301", "--max-total-n", 999, spec=spec, max_n=None)
            groups = sorted(path for path in package.glob("data/secret/*") if path.is_dir())
            self.assertEqual([max(map(int, self.cells("n", group))) for group in groups], [7, 301])
            for group, values in zip(groups, [(30, 7), (45, 301)]):
                self.assertRegex((group / name).read_text(), "(?s)" + keys.format(*values))
            self.assertIn(" 75\n", (package / "data/secret" / name).read_text())
            self.assertIn("type: scoring\n", (package / "problem.yaml").read_text())
            self.assertIn(r"1 & 30 & $n \le 7$", (package / STATEMENTS[spec]).read_text())
        validator = self.compile("validator", *package.glob("input_validators/*/*.c"))
        self.assertEqual([run([*validator, "--testset", "tests", "--group", group],
                              (package / "data/sample/2.in").read_bytes()).returncode
                          for group in ("samples", "1", "2")], [42, 43, 42])
        self.check_submissions(package, groups[0], "--style", "move")

    def test_the_name_the_author_and_the_statement_are_the_setters(self):
        self.write("own.tex", "\ufeffMail a@b.c:\r\n$n \\le @MAX_N@$ @")
        files = contents(self.package("p", "--name", 'R&D: "#1"', "--author", "A: É", "--statement",
                                      "own.tex", "--time-limit", 1.5))
        self.assertEqual(files[STATEMENTS["legacy"]],
                         b'\\problemname{R\\&D: "\\#1"}\n\nMail a@b.c:\n$n \\le 5$ @\n')
        self.assertRegex(files["problem.yaml"].decode(),
                         r'(?s)name: "R&D: \\"#1\\""\n.*author: "A: É"\n')
        self.assertEqual(files[".timelimit"], b"1.5\n")
        package = self.package("q", "--statement", self.write("a.md", "a"), spec="2025-09")
        self.assertEqual(os.listdir(package / "statement"), ["problem.en.md"])

    def test_the_limits_are_in_the_package_and_its_statement(self):
        words = ["--time-limit", 1.5, "--memory-limit", "256M", "--max-cases", 1234567]
        for spec, timing in [("legacy", ""),
                             ("2025-09", "  time_limit: 1.5\n  time_resolution: 1.5\n")]:
            files = contents(self.package(spec.replace("-", ""), *words, spec=spec, max_n=1001))
            self.assertIn(f"limits:\n{timing}  memory: 256\n  output: 8\n",
                          files["problem.yaml"].decode())
            for text in ("Memory limit: 256 MiB", r"T \le 1\,234\,567$", r"n \le 1\,001$",
                         "{sample.png}"):
                self.assertIn(text, files[STATEMENTS[spec]].decode())
            self.assertEqual(files[STATEMENTS[spec].replace("problem.en.tex", "sample.png")],
                             (TOP / "data/package/figure/sample.png").read_bytes())

    def test_polygon_has_the_same_problem(self):
        words = ["--subtask=30:9", "--subtask=70:21", "--max-total-n", 99, "--time-limit", 1.5,
                 "--memory-limit", "2G", "--name", 'R&D "<1>"']
        package = self.package("p", *words, spec="polygon", max_n=None)
        kattis = self.package("k", *words, max_n=None)
        problem = ElementTree.parse(package / "problem.xml").getroot()
        self.assertEqual((problem.get("short-name"), problem.find("names/name").get("value")),
                         ("rd1", 'R&D "<1>"'))
        for element in problem.iterfind(".//*[@path]"):
            self.assertTrue((package / element.get("path")).is_file(), element.attrib)
        testset = problem.find("judging/testset")
        tests, originals = testset.findall("tests/test"), tests_of(kattis)
        self.assertEqual([int(testset.findtext(name))
                          for name in ("time-limit", "memory-limit", "test-count")],
                         [1500, 2 << 30, len(originals)])
        self.assertEqual([(test.get("group"), test.get("sample")) for test in tests],
                         [("0", "true") if test.parent.name == "sample"
                          else (test.parent.name[-1], None) for test in originals])
        for number, original in enumerate(originals, 1):
            for kind, ending in [("input", ".in"), ("answer", ".ans")]:
                path = package / (testset.findtext(f"{kind}-path-pattern") % number)
                self.assertEqual(path.read_bytes(), original.with_suffix(ending).read_bytes())
        points = [[int(test.get("points")) for test in tests if test.get("group") == group]
                  for group in "012"]
        self.assertEqual([*map(sum, points)], [0, 30, 70])
        self.assertEqual([group.get("points") for group in testset.iter("group")],
                         ["0", "30", "70"])
        self.assertIn(str([[sum(group), len(group)] for group in points]),
                      (package / "files/cms_conf.py").read_text())
        tags = {"accepted": "accepted", "wrong_answer": "wrong-answer",
                "run_time_error": "rejected", "time_limit_exceeded": "time-limit-exceeded"}
        self.assertEqual({solution[0].get("path"): solution.get("tag")
                          for solution in problem.iter("solution")},
                         {**{f"solutions/{source.name}": tags[source.parent.name]
                             for source in kattis.glob("submissions/*/*")},
                          "solutions/largest_region.c": "main"})
        properties = json.loads(contents(package)["statements/english/problem-properties.json"])
        for name in ("legend", "input", "output", "scoring", "notes"):
            text = (package / f"statement-sections/english/{name}.tex").read_text()
            self.assertEqual(properties[name], text)
            self.assertIn(text.strip(), (kattis / STATEMENTS["legacy"]).read_text())
            self.assertIn(text, (package / "statements/english/problem.tex").read_text())
        self.assertEqual([(sample["input"], sample["output"])
                          for sample in properties["sampleTests"]],
                         [(test.read_text(), test.with_suffix(".ans").read_text())
                          for test in originals[:2]])

    def test_polygon_splits_the_setters_statement_at_its_headings(self):
        self.write("own.tex", "\\problemname{A}\na\n\\section{Input}\nb\n\\section*{Hint}\nc\n")
        files = contents(self.package("p", "--statement", "own.tex", spec="polygon"))
        properties = json.loads(files["statements/english/problem-properties.json"])
        self.assertEqual([properties[name] for name in ("legend", "input", "output", "scoring")],
                         ["a\n", "b\n\\section*{Hint}\nc\n", "", None])

    def test_the_programs_are_short_and_are_c_and_cpp(self):
        for source in self.package("p").glob("*_validators/*/*.c"):
            self.assertLessEqual(len(source.read_text().splitlines()), 700)
            for compiler, language, standard in [("cc", "c", "c99"), ("c++", "c++", "c++11")]:
                if not shutil.which(compiler):
                    self.skipTest(f"{compiler} is not installed; scripts/setup languages")
                done = run([compiler, "-x", language, f"-std={standard}", "-Wall", "-Wextra",
                            "-pedantic", "-fsyntax-only", source], b"")
                self.assertEqual((done.returncode, done.stderr.decode()), (0, ""))

    def test_the_programs_speak_each_judges_protocol(self):
        package = self.package("p", spec="polygon")
        validator = self.compile("validator", "-xc", package / "files/validator.cpp")
        checker = self.compile("checker", "-xc", package / "files/check.cpp")
        for_cms = self.compile("cms", "-xc", "-DCMS", package / "files/check.cpp")
        source, = (self.package("k") / CHECKER_FOLDERS["legacy"]).iterdir()  # DOMjudge wants one
        self.assertEqual(source.read_bytes(), (package / "check.cpp").read_bytes())
        test, answer = package / "tests/01", package / "tests/01.a"
        self.assertEqual(run(validator, test.read_bytes()).returncode, 0)
        self.assertEqual(run(validator, b"1\n").returncode, 3)
        # As the statement's note has it.
        for y, code in [(1, 0), (2, 0), (3, 0), (4, 1), (5, 1), ("y", 2)]:
            output = self.folder / self.write("out", f"YES {y}\nNO\nNO\n")
            self.assertEqual(run([*checker, test, output, answer], b"").returncode, code)
            self.assertEqual(run([*checker, test, answer, self.folder],
                                 output.read_bytes()).returncode, 43 if code else 42)
            done = run([*for_cms, test, answer, output], b"")
            self.assertEqual((done.returncode, done.stdout, done.stderr),
                             (0, b"0.0\n", b"translate:wrong\n") if code
                             else (0, b"1.0\n", b"translate:success\n"))
        for words in [[answer] * 3, [test, answer, self.folder / "absent"], [test, answer]]:
            self.assertEqual(run([*checker, *words], answer.read_bytes()).returncode, 3)
        done = run([*for_cms, answer, answer, answer], b"")
        self.assertEqual((done.returncode, done.stdout), (1, b""))

        report = self.folder / "report"
        extras = ["--testset", "tests", "--group", "1", "--testOverviewLogFileName", report]
        self.assertEqual(run([*validator, *extras], test.read_bytes()).returncode, 0)
        self.assertEqual(report.read_bytes(), b"")
        self.assertEqual(run([*checker, *extras, test, answer, answer, report], b"").stderr,
                         b"ok 3 cases\n")
        self.assertEqual(report.read_bytes(), b"ok 3 cases\n")
        output.write_bytes(b"<&\xff")
        for command in (checker, [PROGRAM, "judge", "check", "--protocol=testlib", "--style=move"]):
            report.unlink()
            done = run([*command, *extras, test, output, answer, report, "-appes"], b"")
            self.assertTrue(done.stderr.startswith(b"wrong output format case 1"))
            result = ElementTree.parse(report).getroot()
            self.assertEqual((result.get("outcome"), result.text[-5:]),
                             ("presentation-error", "'<&?'"))

    def test_the_rules_of_each_specification(self):
        for spec, checker_folder in CHECKER_FOLDERS.items():
            files = contents(self.package(spec.replace("-", ""), spec=spec, max_n=100))
            for name, data in files.items():
                self.assertRegex(name, r"^(\.timelimit|(/?[a-zA-Z0-9][a-zA-Z0-9_.-]*)+)$")
                if not name.endswith(".png"):
                    self.assertTrue(data.isascii() and data.endswith(b"\n"), name)
                    self.assertNotRegex(data, rb"@\w+@|\r")
            tests = [data for name, data in files.items() if name.endswith(".in")]
            self.assertEqual(len(set(tests)), len(tests))
            self.assertIn(f"{checker_folder}/checker.c", files)
            statement = files[STATEMENTS[spec]].decode()
            self.assertIn(r"\problemname{Red and Blue}", statement)
            self.assertIn(r"n \le 99$", statement)
            yaml = dict(re.findall(r"(?m)^(\w+): (.*)$", files["problem.yaml"].decode()))
            self.assertEqual((yaml["name"], uuid.UUID(yaml["uuid"]).version), ("Red and Blue", 4))
            if spec == "legacy":
                self.assertEqual((yaml["validation"], files[".timelimit"]), ("custom", b"2\n"))
                self.assertFalse(any("invalid_input" in name for name in files))
            else:
                self.assertEqual(yaml["problem_format_version"], spec)

    def test_the_programs_are_our_own_sources(self):
        package = self.package("p")
        shipped = "".join(path.read_text() for path in package.glob("*_validators/*/*"))
        sources = sorted(TOP.glob("src/judge/kit/*.[ch]"))
        self.assertGreater(len(sources), 5)
        for source in sources:
            for piece in re.split(r"(?m)^#.*\n", source.read_text()):
                self.assertTrue(piece.strip() in shipped, source)

    def test_wrong_solutions_have_the_names_of_the_audits_mistakes(self):
        wrong = {path.stem: path.read_text()
                 for path in self.package("p").glob("submissions/wrong_answer/*")}
        mistakes = json.loads(self.treecolor("audit", "--json", code=1).stdout)["mistakes"]
        self.assertEqual(wrong.keys() - mistakes.keys(), {"any-neighbour"})  # a wrong move
        self.assertTrue(wrong["always-true"].startswith("/* Wrong: always answers true. */\n"))
        self.assertTrue(all(text.startswith("/* Wrong: ") for text in wrong.values()))

    def test_the_default_tests_reach_every_limit_and_region(self):
        package = self.package("p", max_n=None)
        columns = "file,n,best_region,blue_score,blue_wins,height"
        rows = self.solve("--strict", "--columns", columns, "p/data/secret")
        by_file = {}
        for row in rows:
            by_file.setdefault(row["file"], []).append(int(row["n"]))
        self.assertGreaterEqual(len(by_file), 20)
        self.assertIn([1], by_file.values())
        self.assertEqual((package / ".timelimit").read_text(), "3\n")
        self.assertIn("memory: 1024\n", (package / "problem.yaml").read_text())
        self.assertEqual(max(map(max, by_file.values())), 199999)
        self.assertEqual(max(map(len, by_file.values())), 10000)
        self.assertEqual(max(map(sum, by_file.values())), 200000)
        self.assertEqual(max(int(row["height"]) for row in rows), 199999)
        close = {(row["best_region"], row["blue_wins"]) for row in rows
                 if int(row["n"]) > 100 and int(row["blue_score"]) - int(row["n"]) // 2 in (0, 1)}
        self.assertEqual(len(close), 3 * 2)
        self.treecolor("audit", "--max-n", 199999, "p/data/secret")
        self.treecolor("judge", "answer", "--write", "--style=move", "--ext=ours", "p/data")
        for test in tests_of(package):
            self.assertEqual(test.with_suffix(".ans").read_bytes(),
                             test.with_suffix(".ours").read_bytes())

    def test_audit_finds_no_survivor(self):
        for seed, max_n in enumerate([5, 5, 7, 99, 1001]):
            self.package(f"p{seed}", "--seed", seed, max_n=max_n)
            report = json.loads(self.treecolor("audit", "--json", f"p{seed}/data/secret").stdout)
            self.assertEqual(report["survivors"], [])

    def test_the_seed_decides_the_package(self):
        (self.folder / "empty").mkdir()
        first = contents(self.package("a/b/first", "--seed", 5))
        self.assertEqual(contents(self.package("empty", "--seed", 5)), first)
        other = contents(self.package("other", "--seed", 6))
        for name in ["problem.yaml", "data/secret/02-tiny.in"]:
            self.assertNotEqual(other[name], first[name])

    def test_the_default_seed_is_random_shown_and_recorded(self):
        words = ["--max-n", 5, "--max-cases", 3]
        said = [self.treecolor("judge", "package", name, "--spec=legacy", *words).stderr.decode()
                for name in "ab"]
        seeds = [re.search(r"--seed (\d+)", text)[1] for text in said]
        self.assertNotEqual(*seeds)
        files = contents(self.folder / "a")
        self.assertEqual([name for name, data in files.items() if seeds[0].encode() in data],
                         ["generators/secret.sh"])
        self.assertEqual(contents(self.package("c", "--seed", seeds[0], *words, max_n=None)), files)

    def test_refusals_change_nothing(self):
        self.write("used/.keep", "mine")
        for words in [["used", "--spec=legacy"], ["used/.keep", "--spec=legacy"], ["p"],
                      ["--spec=legacy"], ["", "--spec=legacy"], ["p", "--spec=2023"],
                      ["p", "--spec=legacy", "--max-n=3"],
                      *(["p", "--spec=legacy", *more.split()] for more in [
                          "--max-n=9 --max-total-n=7", "--subtask=1:9 --subtask=1:10",
                          "--subtask=1:9 --max-n=11", "--subtask=9", "--subtask=0:9", "--name=",
                          "--time-limit=0", "--max-cases=0", "--statement=absent.tex",
                          "--memory-limit=0", "--memory-limit=256", "--memory-limit=1500K"])]:
            self.treecolor("judge", "package", *words, code=2)
        self.assertEqual(contents(self.folder), {"used/.keep": b"mine"})

    def test_a_failed_write_leaves_the_folder_as_it_was(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

        (self.folder / "empty").mkdir()
        for name in ["empty", "new/p"]:
            done = self.treecolor("judge", "package", name, "--spec=legacy", code=2,
                                  preexec_fn=limit_files)
            self.assertIn(b"cannot write", done.stderr)
        self.assertEqual([path.name for path in self.folder.rglob("*")], ["empty"])

    def test_warns_of_a_name_that_judges_refuse(self):
        done = self.treecolor("judge", "package", "Red-Blue/", "--spec=legacy", "--max-n=5",
                              "--max-cases=9")
        self.assertIn(b"'Red-Blue'", done.stderr)
