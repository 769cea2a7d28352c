"""treecolor judge package, with the programs compiled and run as a judge does it."""
import json
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import uuid

from support import TOP, ProgramTest

CHECKER_FOLDERS = {"legacy": "output_validators/checker", "2025-09": "output_validator"}
STATEMENTS = {"legacy": "problem_statement/problem.en.tex", "2025-09": "statement/problem.en.tex"}


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


def tests_of(package):
    return sorted(package.glob("data/sample/*.in")) + sorted(package.glob("data/secret/*.in"))


def run(command, stdin):
    return subprocess.run(command, input=stdin, capture_output=True, check=False)


class Package(ProgramTest):
    def package(self, name, *words, spec="legacy", max_n=5):
        limit = ["--max-n", max_n] if max_n else []
        done = self.treecolor("judge", "package", name, "--spec", spec, *limit, *words)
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

    def judge(self, checker, solution, test):
        ran = run(solution, test.read_bytes())
        self.assertEqual(ran.returncode, 0, f"{solution} on {test}")
        code = run([*checker, test, test.with_suffix(".ans"), self.folder], ran.stdout).returncode
        self.assertIn(code, [42, 43], self.read("judgemessage.txt"))
        return code == 42

    def test_an_interrupted_run_leaves_nothing(self):
        def interrupt():
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
            os.kill(os.getpid(), signal.SIGTERM)

        done = self.treecolor("judge", "package", "p", "--spec", "legacy", code=2,
                              preexec_fn=interrupt)
        self.assertIn(b"interrupted", done.stderr)
        self.assertFalse((self.folder / "p").exists())

    def test_every_solution_on_every_test(self):
        package = self.package("big", spec="2025-09", max_n=2001)
        least = self.package("least", "--seed", 7)
        validator = self.compile("validator", *package.glob("input_validators/*/*.c"))
        checker = self.compile("checker", *package.glob("output_validator/*.c"))
        for test in tests_of(package):
            self.assertEqual(run(validator, test.read_bytes()).returncode, 42, test)
        for test in tests_of(least):
            self.treecolor("judge", "validate", "--protocol=testlib", "--max-n=5",
                           stdin=test.read_bytes())
        too_large = self.treecolor("gen", "--format", "edges", "--count", 1, "--nodes", 2003).stdout
        invalid = [path.read_bytes() for path in package.glob("data/invalid_input/*.in")]
        self.assertGreater(len(invalid), 5)
        for test in [*invalid, too_large, b"10001\n" + b"1 1\n" * 10001]:
            self.assertEqual(run(validator, test).returncode, 43, test[:50])

        accepted = sorted(package.glob("submissions/accepted/*"))
        wrong = sorted(package.glob("submissions/wrong_answer/*"))
        self.assertEqual({path.suffix for path in accepted}, {".c", ".py"})
        self.assertGreaterEqual(len(wrong), 5)
        for source in accepted + wrong:
            is_c = source.suffix == ".c"
            solution = self.compile(source.stem, source) if is_c else [sys.executable, source]
            passed = [self.judge(checker, solution, test) for test in tests_of(package)]
            self.assertEqual(all(passed), source in accepted, source.name)
            if source in wrong:
                secret = sorted(least.glob("data/secret/*.in"))
                self.assertFalse(all(self.judge(checker, solution, test) for test in secret))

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
            for piece in re.split(r'#include ".*\n', source.read_text()):
                self.assertTrue(piece in shipped, source)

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

    def test_refusals_change_nothing(self):
        self.write("used/.keep", "mine")
        for words in [["used", "--spec=legacy"], ["used/.keep", "--spec=legacy"], ["p"],
                      ["--spec=legacy"], ["", "--spec=legacy"], ["p", "--spec=2023"],
                      ["p", "--spec=legacy", "--max-n=3"]]:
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
