"""treecolor judge package, with the programs compiled and run as a judge does it."""
import itertools
import json
import os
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


VERDICTS = {"accepted": "AC", "wrong_answer": "WA", "run_time_error": "RTE",
            "time_limit_exceeded": "TLE", "partially_accepted": "TLE"}


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


def tests_of(package):
    return sorted(package.glob("data/sample/*.in")) + sorted(package.glob("data/secret/**/*.in"))


def run(command, stdin):
    return subprocess.run(command, input=stdin, capture_output=True, check=False)


class Package(ProgramTest):
    def package(self, name, *words, spec="legacy", max_n=5):
        limit = ["--max-n", max_n] if max_n else []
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
                               max_n=None)
        before = contents(package)
        for test in [*package.glob("data/secret/*/*.in"), *package.glob("data/secret/*/*.ans")]:
            test.unlink()
        subprocess.run(["sh", package / "generators/secret.sh"], check=True, capture_output=True,
                       env={**os.environ, "PATH": f"{os.path.dirname(PROGRAM)}:/usr/bin:/bin"})
        self.assertTrue(contents(package) == before)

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
                                   "45:301", spec=spec, max_n=None)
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
        self.write("own.tex", "Mail a@b.c: $n \\le @MAX_N@$ @\n")
        files = contents(self.package("p", "--name", 'R&D: "#1"', "--author", "A: É", "--statement",
                                      "own.tex", "--time-limit", 1.5))
        self.assertEqual(files[STATEMENTS["legacy"]],
                         b'\\problemname{R\\&D: "\\#1"}\n\nMail a@b.c: $n \\le 5$ @\n')
        self.assertRegex(files["problem.yaml"].decode(),
                         r'(?s)name: "R&D: \\"#1\\""\n.*author: "A: É"\n')
        self.assertEqual(files[".timelimit"], b"1.5\n")
        package = self.package("q", "--statement", self.write("a.md", "a"), spec="2025-09")
        self.assertEqual(os.listdir(package / "statement"), ["problem.en.md"])

    def test_the_programs_are_short_and_are_c_and_cpp(self):
        for source in self.package("p").glob("*_validators/*/*.c"):
            self.assertLessEqual(len(source.read_text().splitlines()), 700)
            for compiler, language, standard in [("cc", "c", "c99"), ("c++", "c++", "c++11")]:
                if not shutil.which(compiler):
                    self.skipTest(f"{compiler} is not installed; scripts/setup languages")
                done = run([compiler, "-x", language, f"-std={standard}", "-Wall", "-Wextra",
                            "-pedantic", "-fsyntax-only", source], b"")
                self.assertEqual((done.returncode, done.stderr.decode()), (0, ""))

    def test_the_programs_can_speak_testlib(self):
        package = self.package("p")
        programs = []
        for folder in ["input_validators/validator", CHECKER_FOLDERS["legacy"]]:
            source, = (package / folder).iterdir()  # DOMjudge would compile only one
            source.write_text(source.read_text().replace("#define PROTOCOL PROTOCOL_KATTIS",
                                                         "#define PROTOCOL PROTOCOL_TESTLIB"))
            programs.append(self.compile(source.stem, source))
        validator, checker = programs
        test, answer = package / "data/sample/1.in", package / "data/sample/1.ans"
        self.assertEqual(run(validator, test.read_bytes()).returncode, 0)
        self.assertEqual(run(validator, b"1\n").returncode, 3)
        # As the statement's note has it.
        for y, code in [(1, 0), (2, 0), (3, 0), (4, 1), (5, 1), ("y", 2)]:
            output = self.folder / self.write("out", f"YES {y}\nNO\nNO\n")
            self.assertEqual(run([*checker, test, output, answer], b"").returncode, code)
        self.assertEqual(run([*checker, answer, answer, answer], b"").returncode, 3)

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
                self.assertTrue(data.isascii() and data.endswith(b"\n") and b"\r" not in data, name)
                self.assertNotRegex(data, rb"@\w+@")
            tests = [data for name, data in files.items() if name.endswith(".in")]
            self.assertEqual(len(set(tests)), len(tests))
            self.assertIn(f"{checker_folder}/checker.c", files)
            statement = files[STATEMENTS[spec]].decode()
            self.assertIn(r"\problemname{Red and Blue}", statement)
            self.assertIn(r"n \le 99$", statement)
            yaml = dict(re.findall(r"(?m)^(\w+): (.*)$", files["problem.yaml"].decode()))
            self.assertEqual((yaml["name"], uuid.UUID(yaml["uuid"]).version), ("Red and Blue", 4))
            if spec == "legacy":
                self.assertEqual((yaml["validation"], files[".timelimit"]), ("custom", b"3\n"))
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
                          "--time-limit=0", "--max-cases=0", "--statement=absent.tex"])]:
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
        done = self.treecolor("judge", "package", "Red-Blue/", "--spec=legacy", "--max-n=5")
        self.assertIn(b"'Red-Blue'", done.stderr)
