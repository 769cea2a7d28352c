"""The options, statuses, messages and exit codes of `solve`."""
import json
import os
import re
import unittest

from support import TOP, ProgramTest, has_openmp, parse_csv
from support.corpora import CLASSIC, HEADER, gzipped, json_lines

FURTHER = ["line", "height", "leaves", "x_depth", "winning_moves", "centroid", "shape_hash"]
SOLVED = ("ok", "constraint", "n-mismatch", "wrong-answer")


class CsvTest(ProgramTest):
    def test_the_classic_case(self):
        done = self.treecolor("solve", self.write("a.jsonl.gz", gzipped(CLASSIC.encode())))
        self.assertEqual(done.stdout.decode(),
                         HEADER + "a.jsonl.gz,1,,11,3,1,1,8,parent,1,8,3,true,,ok,\n")

    def test_files_keep_their_order_and_count_their_own_cases(self):
        self.write("b", CLASSIC * 2)
        self.write("a", CLASSIC)
        self.assertEqual(self.cells("file,case_no", "b", "-", "./a", "b", stdin=CLASSIC),
                         ["b,1", "b,2", "stdin,1", "./a,1", "b,1", "b,2"])

    def test_every_row_starts_with_its_file_and_number(self):
        lines = ['{"root":[1,2],"x":%d}\n' % (3 if number % 99 == 0 else 1)
                 for number in range(1, 1102)]
        for name in ("a", 'a,"b', *("n" * length for length in (*range(59, 67), 200))):
            rows = self.solve(self.write(name, "".join(lines)), code=1)
            self.assertEqual([(row["file"], row["case_no"], row["id"]) for row in rows],
                             [(name, str(number), "") for number in range(1, 1102)])

    def test_columns_come_in_the_order_given(self):
        done = self.treecolor("solve", "--columns", "centroid,x,line,n", stdin="\n" + CLASSIC)
        self.assertEqual(done.stdout, b"centroid,x,line,n\n2,3,2,11\n")

    def test_all_columns_are_the_default_and_then_the_further_ones(self):
        self.write("a", json_lines(300) + b'{"root":[1],"x":2}\n')
        plain = self.solve("a", code=1)
        full = self.solve("a", "--columns", "all", code=1)
        self.assertEqual(list(full[0]), HEADER.strip().split(",") + FURTHER)
        self.assertEqual([{name: row[name] for name in plain[0]} for row in full], plain)
        self.assertEqual([full[-1][name] for name in FURTHER], ["301"] + [""] * 6)

    def test_the_help_and_the_manual_name_every_column(self):
        help_text = self.treecolor("solve", "--help").stdout.decode()
        manual = (TOP / "docs/solve.md").read_text()
        for name in self.solve("--columns", "all", stdin=CLASSIC)[0]:
            self.assertRegex(help_text, rf"\b{name}[,;.]")
            self.assertRegex(manual, rf"(?m)^\| [^|]*`{name}`")

    def test_a_row_of_one_empty_cell_is_not_lost(self):
        self.assertEqual(self.solve("--columns", "id", stdin=CLASSIC), [{"id": ""}])

    def test_ids_are_quoted_and_guarded(self):
        plain = ["a,b", 'say "hi"', "two\nlines", " x ", "é🌳", "-5", "+5", "-1.5", "-1e-3", "a=b",
                 "'q", "z" * 9000]
        risky = ["=1+1", "+a", "-", "-1.5+1", "@x", "\tx", "\rx", '=a,"b"']
        text = "\n".join(json.dumps({"id": id, "root": [1, 2], "x": 1}) for id in plain + risky)
        for columns in ([], ["--columns", "id,n"]):
            self.assertEqual([row["id"] for row in self.solve(*columns, stdin=text)],
                             plain + ["'" + id for id in risky])
            self.assertEqual([row["id"] for row in self.solve("--verbatim", *columns, stdin=text)],
                             plain + risky)

    def test_file_names_are_quoted_guarded_and_made_utf8(self):
        names = ["=a", 'b,"c"', os.fsdecode(b"Zo\xeb"), "-d"]
        for name in names:
            self.write(name, CLASSIC)
        self.assertEqual([row["file"] for row in self.solve("--", *names)],
                         ["'=a", 'b,"c"', r"Zo\xEB", "'-d"])
        self.assertEqual(self.cells("file", "--verbatim", "=a"), ["=a"])


class StatusTest(ProgramTest):
    def check(self, cases, *options):
        """Each case is a record, its status, and words that the message must hold."""
        text = "".join(case[0] + "\n" + CLASSIC for case in cases)
        code = int(any(case[1] != "ok" for case in cases))
        rows = self.solve(*options, stdin=text, code=code)
        self.assertEqual([row["status"] for row in rows[1::2]], ["ok"] * len(cases))
        for index, (row, (record, status, *words)) in enumerate(zip(rows[::2], cases)):
            with self.subTest(record=record[:80]):
                self.assertEqual(row["status"], status, row["message"])
                line = 2 * index + 1
                self.assertRegex(row["message"], "^$" if status == "ok" else rf"\b{line}\b")
                for word in words:
                    self.assertIn(word, row["message"])
                if status in SOLVED:
                    self.assertEqual(int(row["blue_score"]) + int(row["red_score"]), int(row["n"]))
                else:
                    self.assertEqual(list(row.values())[3:13], [""] * 10)

    def test_syntax(self):
        self.check([(record, "syntax") for record in (
            '{"root":[1,2,3],"x":1', '{"root":[1,2,3,"x":1}', '{"root":[1,2,3] "x":1}',
            '{"root":[1,2,3],"x":1}}', '{"root":[1,2,3],"x":1} junk',
            '{"root":[1,,3],"x":1}', '{"root":[,1],"x":1}',
            '{"root":[1,[2],3],"x":1}', '{"root":[1,true],"x":1}',
            '{"root":[1,2.5],"x":1}', '{"root":[1,nulll],"x":1}', '{"root":[1,2a],"x":1}',
            '{"root":[1,9223372036854775808],"x":1}', '{"root":[1,-9223372036854775809],"x":1}',
            '{"root":[1],"x":1.5}', '{"root":[1],"x":"one"}', '{"root":[1],"x":[1]}',
            '{"root":[1],"x":18446744073709551617}', '{"root":[1],"x":1,"n":"a"}',
            '{"root":[1],"x":1,"x":1}', '{"root":[1],"x":1,"X":1}', '{"root":[1],"root":[1],"x":1}',
            '{"root":[1],"tree":[2],"x":1}', '{"root":[1],"n":1,"n":1,"x":1}',
            '{"id":1,"id":2,"root":[1],"x":1}', '{"root":[1],"x":1,"id":"open}',
            '{"root":[1\0],"x":1}', '{"root":[1],"x":1,"more":[}}',
        )])

    def test_records_that_cannot_be_solved(self):
        self.check([
            ('{"root":[1,2,3],"n":3}', "missing-field"),
            ('{"n":3,"x":1}', "missing-field"),
            ('{}', "missing-field"),
            ('{"nodes":[1,2,3],"x":1}', "missing-field"),
            ('{"root":[1,-1,3],"x":1}', "ambiguous", "--null"),
            ('{"root":[1,-1.0,3],"n":2,"x":1}', "ambiguous"),
            ('{"root":[1,-1,3],"n":3,"x":-1}', "ok"),
            ('{"root":[1,-10,-2],"x":1}', "ok"),
            ('{"root":[],"x":1}', "empty-tree"),
            ('{"root":[null,null],"x":1}', "empty-tree"),
            ('{"root":[null,1],"x":1}', "orphan"),
            ('{"root":[1,null,2,null,null,3,4],"x":1}', "orphan", "--layout heap"),
            ('{"root":[1,null,null,null,null,null],"x":1}', "ok"),
            ('{"root":[11,21,111],"x":1}', "x-absent"),
            ('{"root":[1,null,3],"x":0}', "x-absent"),
            ('{"root":[7,2,7.0],"x":7}', "x-duplicate"),
            ('{"root":[1,2,2],"x":1}', "ok"),
        ])

    def test_heap_is_named_only_where_it_would_work(self):
        row, = self.solve(stdin='{"root":[1,null,null,2],"x":1}', code=1)
        self.assertNotIn("--layout heap", row["message"])

    def test_the_first_cause_in_the_table_wins(self):
        self.check([
            ('{"root":[1,a]}', "syntax"),
            ('{"root":[1,-1]}', "missing-field"),
            ('{"root":[-1],"x":5}', "ambiguous"),
            ('{"root":[null,-1,2],"x":2}', "ambiguous"),
            ('{"root":[1,null,null,2],"x":5}', "orphan"),
            ('{"root":[1,1],"n":5,"x":1,"expected":"?"}', "x-duplicate"),
            ('{"root":[1,2],"n":77,"x":1,"expected":true}', "n-mismatch", "says true"),
            ('{"root":[1,2],"n":2,"x":1,"expected":true}', "wrong-answer", "odd"),
            ('{"root":[1,2],"n":5,"x":1,"expected":false}', "n-mismatch"),
            ('{"root":[1],"n":9223372036854775807,"x":1}', "n-mismatch"),
            ('{"root":[1],"n":4294967297,"x":1}', "n-mismatch"),
            ('{"root":[1,2],"n":2,"x":1}', "constraint"),
            ('{"root":[1,2,4],"x":1}', "constraint"),
            ('{"root":[1,0,2],"x":1}', "constraint"),
            ('{"root":[1,3,3],"x":1}', "constraint"),
            ('{"root":[3,null,1,2],"x":1}', "ok"),
        ], "--strict")

    def test_answers(self):
        answers = {"true": "true,ok", '"yEs"': "true,ok", "1": "true,ok", '"TRUE"': "true,ok",
                   "null": ",ok", '""': ",ok", '" "': ",ok", "false": "false,wrong-answer",
                   "0": "false,wrong-answer", '"maybe"': ",wrong-answer", "2": ",wrong-answer",
                   "[true,false]": ",wrong-answer"}
        text = "".join('{"root":[1,2,3],"x":2,"expected":%s}\n' % each for each in answers)
        self.assertEqual(self.cells("expected,status", stdin=text, code=1), list(answers.values()))

    def test_too_large(self):
        def of_length(length):
            return '{"root":[1],"x":1,"pad":"'.ljust(length - 2) + '"}'
        self.check([(of_length(1024), "ok"), (of_length(1025), "too-large", "--max-record"),
                    (of_length(700000), "too-large"), (of_length(2000)[:-1], "too-large")],
                   "--max-record", "1K")

    def test_too_deep(self):
        def of_depth(depth):
            return '{"root":[1],"x":1,"a":' + "[" * (depth - 1) + "]" * (depth - 1) + "}"
        self.check([(of_depth(256), "ok"), (of_depth(257), "too-large"),
                    (of_depth(200000), "too-large")])

    def test_null_adds_one_spelling(self):
        for token, array in (("-1", "1,-1,2,null,-1.0"), ("0", "1,0,2,00,0e3"), ("7", "1,7,2,+7"),
                             ("-1.0", "1,-1,2"), ("x", "1,x,2,None"), ("-", "1,-,2")):
            with self.subTest(token=token):
                text = '{"root":[%s],"x":1}' % array
                self.assertEqual(self.cells("n,right_size", "--null", token, stdin=text), ["2,1"])
        self.assertEqual(self.cells("n", "--null", "0", stdin='{"root":[1,-1,10],"x":1}'), ["3"])


class RunTest(ProgramTest):
    def test_an_unreadable_file_gets_a_row_and_the_run_goes_on(self):
        names = ["absent", self.write("empty.gz", ""), self.write("prose", "No tree here.\n"),
                 self.write("binary", bytes(range(128, 256)))]
        rows = self.solve(*names, self.write("a", CLASSIC), code=3)
        self.assertEqual([(row["file"], row["case_no"], row["status"]) for row in rows],
                         [(name, "", "unreadable") for name in names] + [("a", "1", "ok")])

    def test_some_inputs_give_no_rows(self):
        for data in (b"", b" \n\r\n\t", b"\xef\xbb\xbf", b"\xff\xfe", b"root,x\n", b"0\n",
                     gzipped(b"")):
            with self.subTest(data=data):
                self.assertEqual(self.treecolor("solve", stdin=data).stdout.decode(), HEADER)

    def test_options_may_stand_anywhere_and_in_any_style(self):
        self.write("a", CLASSIC)
        wanted = self.treecolor("solve", "a").stdout
        for words in (["-j", "2", "a"], ["a", "-qj2"], ["a", "--threads=2", "--layout", "level"],
                      ["--format", "json", "a", "-o", "-", "--inflater", "zlib"]):
            self.assertEqual(self.treecolor("solve", *words).stdout, wanted)

    def test_wrong_usage_exits_2_before_any_output(self):
        for words in (["--thread-count", "1"], ["-j"], ["-j", "0"], ["-j", "-1"], ["-j", "two"],
                      ["--format", "xml"], ["--layout", "auto"], ["--columns", "n,nope"],
                      ["--columns", ""], ["--max-record", "1X"], ["--max-record", "0"],
                      ["--kernel", "abacus"], ["--inflater", "pump"], ["--strict=1"], ["-Z"],
                      ["--shard", "0/2"], ["--shard", "3/2"], ["--shard", "1"], ["--shard", "/"]):
            with self.subTest(words=words):
                done = self.treecolor("solve", "-o", "out.csv", *words, stdin=CLASSIC, code=2)
                self.assertRegex(done.stderr, rb"\Atreecolor: \S")
                self.assertEqual((done.stdout, os.listdir(self.folder)), (b"", []))

    def test_a_slip_suggests_the_nearest_word(self):
        for words, meant in ((["sovle"], b"solve"), (["solve", "--layuot", "heap"], b"--layout"),
                             (["solve", "--columns", "hieght"], b"height")):
            self.assertIn(meant, self.treecolor(*words, code=2).stderr)

    def test_help_names_every_option(self):
        text = self.treecolor("solve", "--help").stdout.decode()
        for name in ("output threads format layout null strict columns no-header quiet verbatim "
                     "keep-going max-record shard kernel inflater").split():
            self.assertIn("--" + name, text)

    def test_each_kernel_and_inflater_of_the_version_gives_the_same_bytes(self):
        lines = self.treecolor("--version").stdout.decode().splitlines()
        usable = {line.split()[0]: line.split()[1:] for line in lines}
        self.assertIn("zlib", usable["inflaters:"])
        self.assertNotEqual(usable["kernels:"], [])
        self.write("a.gz", gzipped(json_lines(5000)))
        wanted = self.treecolor("solve", "a.gz").stdout
        for option in ("kernel", "inflater"):
            for name in usable[option + "s:"]:
                self.assertTrue(self.treecolor("solve", "a.gz", f"--{option}={name}").stdout
                                == wanted, name)
        refusal = self.treecolor("solve", "--inflater", "pump", code=2).stderr.decode()
        self.assertEqual([name for name in usable["inflaters:"] if name not in refusal], [])

    def test_the_option_outranks_omp_num_threads(self):
        if not has_openmp():
            self.skipTest("this build has no OpenMP")
        env = {"OMP_NUM_THREADS": "3", "OMP_THREAD_LIMIT": "64"}
        self.assertIn(b"3 threads", self.treecolor("solve", stdin=CLASSIC, env=env).stderr)
        self.assertIn(b"5 threads", self.treecolor("solve", "-j5", stdin=CLASSIC, env=env).stderr)


class FirstStepsTest(ProgramTest):
    def test_a_path_in_place_of_a_command_suggests_solve(self):
        self.write("solutions/a", CLASSIC)
        for path in (self.write("cases", CLASSIC), "solutions", "-", "generated.jsonl"):
            done = self.treecolor(path, "-q", code=2)
            self.assertIn(f"'treecolor solve {path}'", done.stderr.decode())
        for words in (["nonsense"], ["judge", "cases"]):
            self.assertNotIn(b"solve", self.treecolor(*words, code=2).stderr)

    def test_a_command_of_judge_suggests_its_whole_name(self):
        self.assertIn(b"did you mean 'judge run'?", self.treecolor("run", "a.py", code=2).stderr)

    def test_help_is_also_a_command(self):
        for words in ([], ["solve"], ["judge"], ["judge", "run"]):
            wanted = self.treecolor(*words, "--help").stdout
            self.assertEqual(self.treecolor("help", *words).stdout, wanted)
        self.assertEqual(self.treecolor("judge", "help", "run").stdout, wanted)
        self.assertIn(b"'solve'", self.treecolor("help", "sovle", code=2).stderr)

    def test_a_missing_last_input_that_looks_like_an_output_names_the_option(self):
        self.write("in.gz", gzipped(CLASSIC.encode()))
        for name in ("out.csv", "a.csv.gz", "results"):
            done = self.treecolor("solve", "in.gz", name, code=3)
            self.assertIn(f"use -o {name}\n", done.stderr.decode())
            self.assertEqual([row["status"] for row in parse_csv(done.stdout)],
                             ["ok", "unreadable"])
        self.assertIn(b"-o a.jsonl", self.treecolor("convert", "in.gz", "a.jsonl", code=3).stderr)
        self.assertEqual(os.listdir(self.folder), ["in.gz"])

    def test_so_do_earlier_results_which_stay_as_they_are(self):
        self.treecolor("solve", self.write("a", CLASSIC), "-o", "earlier")
        before = self.read("earlier")
        self.assertIn(b"use -o earlier", self.treecolor("solve", "a", "earlier", code=3).stderr)
        self.assertEqual(self.read("earlier"), before)

    def test_other_inputs_do_not(self):
        self.write("a", CLASSIC)
        self.write("cases.csv", "root,x\n[1],2\n")
        for words, code in ((["a", "b.jsonl"], 3), (["out.csv"], 3), (["out.csv", "a"], 3),
                            (["a", "b.csv", "-o", "-"], 3), (["a", "cases.csv"], 1)):
            self.assertNotIn(b"use -o", self.treecolor("solve", *words, code=code).stderr)


class SummaryTest(ProgramTest):
    def summary(self, *words, **more):
        lines = self.treecolor("solve", *words, **more).stderr.decode().splitlines()
        lines = [line for line in lines if line.startswith("treecolor: ")]
        self.assertLessEqual(max(map(len, lines)), 100, lines)
        return [re.sub(r"^treecolor: |; [\d.]+ s on \d+ threads?$", "", line) for line in lines]

    def test_a_clean_run_has_one_line(self):
        self.assertEqual(self.summary(stdin=CLASSIC * 2),
                         ["2 ok rows from 1 file; blue wins 2; 0 had an answer"])

    def test_quiet_drops_it(self):
        self.assertEqual(self.treecolor("solve", "-q", stdin=CLASSIC).stderr, b"")

    def test_it_follows_the_first_twenty_problems(self):
        self.write("a", (CLASSIC + '{"root":[1],"x":2}\n') * 30)
        lines = self.treecolor("solve", "a", code=1).stderr.decode().splitlines()
        self.assertEqual([line.split(" ")[0] for line in lines[:20]],
                         [f"a:{line}:" for line in range(2, 42, 2)])
        self.assertEqual(lines[20:22], ["treecolor: 30 bad rows: 30 x-absent",
                                        "treecolor: 20 of the 30 problems are shown above"])

    def test_a_rare_status_is_shown_however_late_it_comes(self):
        absent = '{"root":[1],"x":2}\n'
        self.write("a", absent * 30000 + '{"root":[1],"x":1,"expected":true}\n' * 2 + absent)
        self.write("b", absent * 25 + '{"root":[1,1],"x":1}\n')
        for threads in ("1", "8"):
            lines = self.treecolor("solve", "-j", threads, "a", "b", "c", code=3).stderr.decode()
            places = [line.split(" ")[0] for line in lines.splitlines()]
            self.assertEqual(places[:24], [f"a:{line}:" for line in range(1, 21)]
                             + ["a:30001:", "b:26:", "c:", "treecolor:"])

    def test_the_most_serious_comes_first(self):
        self.write("d/.hidden", "")
        self.write("d/a.jsonl", '{"root":[1],"x":1,"expected":true}\n{"root":[1],"x":2}\n'
                                '{"root":[1],"x":1,"won":true}\n')
        self.write("d/b.json", f"[\n{CLASSIC}, oops, {CLASSIC}]")
        self.write("d/c.gz", gzipped(CLASSIC.encode())[:-1])
        self.write("d/notes.md", "")
        self.assertEqual(self.summary("d", code=3), [
            "1 file unreadable: d/c.gz",
            "1 file with the rest skipped: d/b.json (after a broken record)",
            "2 bad rows: 1 syntax, 1 x-absent",
            "1 wrong answer",
            "not read as an answer without --field expected=NAME: won",
            "1 file left out: d/.hidden (hidden)",
            "1 file left out: d/notes.md (not named like an input)",
            "7 rows from 3 files, 3 ok; blue wins 2; 1 had an answer"])

    def test_answer_files_and_archives_hide_no_misnamed_test(self):
        for name in ("1.ans", "2.out", "all.tar.gz", "more.zip", "real.dat"):
            self.write(f"d/{name}", "")
        self.write("d/3.in", CLASSIC)
        self.assertEqual(self.summary("d")[:3], [
            "2 files left out: d/all.tar.gz, d/more.zip (an archive; give it by name)",
            "2 files left out: d/1.ans, d/2.out (named like an answer file)",
            "1 file left out: d/real.dat (not named like an input)"])

    def test_a_long_list_gives_the_names_that_fit_and_counts_the_rest(self):
        for number in range(30):
            self.write(f"d/{number:02}.md", "")
        self.write("d/a.jsonl", CLASSIC)
        self.assertEqual(self.summary("d")[0], "30 files left out: d/00.md, d/01.md, d/02.md "
                                               "and 27 more (not named like an input)")

    def test_a_long_name_keeps_its_end_and_cannot_drive_the_terminal(self):
        for padding in ("", "a", "aa"):
            first, _ = self.summary("树" * 70 + padding + "\033.gz", code=3)
            self.assertRegex(first, rf"^1 file unreadable: \.\.\.树+{padding}\?\.gz$")

    def test_many_statuses_go_on_in_a_further_line(self):
        records = ['{"root":[1],"x":2}', '{"root":[1,1],"x":1}', '{"root":[],"x":1}', '{"x":1,',
                   '{"root":[1]}', '{"root":[1,null,null,2],"x":1}', '{"root":[1],"n":3,"x":1}']
        first, second, *_ = self.summary(stdin="\n".join(records * 10), code=1)
        self.assertEqual(first + second, "70 bad rows: 10 syntax, 10 missing-field, 10 empty-tree, "
                                         "10 orphan, 10 x-absent,  10 x-duplicate, 10 n-mismatch")


if __name__ == "__main__":
    unittest.main()
