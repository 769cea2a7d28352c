"""treecolor bench: that its figures agree with each other and with `solve`, not how fast it is."""
import gzip
import itertools
import json
import os
import re
import threading
import time
import unittest
import zlib
from datetime import datetime
from pathlib import Path
from xml.etree import ElementTree

from support import ProgramTest

SERIAL_STEPS = ["plan", "cut", "number", "deliver", "schedule"]
PARALLEL_STEPS = ["fetch", "solve", "format"]
CASE = '{"root":[1,2,3],"n":3,"x":2}\n'


class BenchTest(ProgramTest):
    def bench(self, *words, **more):
        return json.loads(self.treecolor("bench", "--json", "--repeats", 2, *words, **more).stdout)

    def assert_close(self, value, wanted):
        self.assertAlmostEqual(value / wanted, 1, places=3)

    def test_figures_agree_with_each_other(self):
        found = self.bench("--size", "1M", "-j", 3)
        for run in found["runs"]:
            median, steps = run["median_seconds"], run["step_seconds"]
            self.assertEqual(set(steps), {*SERIAL_STEPS, *PARALLEL_STEPS, "idle"})
            self.assertLessEqual(run["fastest_seconds"], run["slowest_seconds"])
            self.assert_close(median, (run["fastest_seconds"] + run["slowest_seconds"]) / 2)
            self.assert_close(run["mb_per_second"], found["text_bytes"] / 1e6 / median)
            self.assert_close(run["instances_per_second"], found["instances"] / median)
            self.assert_close(run["speedup"], found["runs"][0]["median_seconds"] / median)
            self.assert_close(run["efficiency"], run["speedup"] / run["threads"])
            serial = sum(map(steps.get, SERIAL_STEPS))
            parallel = sum(map(steps.get, PARALLEL_STEPS))
            self.assert_close(run["serial_share"], serial / (serial + parallel))
            self.assert_close(run["ceiling"], 1 / run["serial_share"])
            self.assertGreater(run["peak_memory_bytes"], 500_000)
        self.assertEqual(found["serial_share"], found["runs"][-1]["serial_share"])

    def test_threads_double_up_to_those_granted(self):
        def ladder(*words, **more):
            return [run["threads"] for run in self.bench("--size", "9K", *words, **more)["runs"]]

        summary = self.treecolor("solve", "-j", 6, stdin=CASE).stderr
        has_threads = b"on 6 threads" in summary  # a build without OpenMP has one
        self.assertEqual(ladder("-j", 6), [1, 2, 4, 6] if has_threads else [1])
        self.assertEqual(ladder(env={"OMP_NUM_THREADS": "4"}), [1, 2, 4] if has_threads else [1])
        self.assertEqual(ladder("-j", 6, env={"OMP_THREAD_LIMIT": "1"}), [1])

    def test_its_own_corpus_is_gens_and_leaves_no_file(self):
        text = self.treecolor("gen", "--size", "100K").stdout
        found = self.bench("--size", "100K", stdin="not read", env={"TMPDIR": str(self.folder)})
        self.assertEqual((found["built_in_corpus"], found["text_bytes"], found["instances"]),
                         (True, len(text), text.count(b"\n")))
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_its_own_corpus_is_also_measured_in_gzip(self):
        one, three = (self.bench("--size", "3M", "-j", width, "--gzip-split=always")
                      for width in (1, 3))
        packed = three["gzip"]
        self.assertEqual([run["threads"] for run in packed["runs"]],
                         [run["threads"] for run in three["runs"]])
        self.assertEqual(packed["stored_bytes"], one["gzip"]["stored_bytes"])
        text = self.treecolor("gen", "--size", "3M").stdout
        self.assertAlmostEqual(packed["stored_bytes"] / len(gzip.compress(text, 6)), 1, places=1)
        self.assertNotIn("gzip", self.bench(self.write("a.jsonl", CASE)))

    def test_it_records_its_circumstances(self):
        found = self.bench(self.write("a é.jsonl", CASE), "--strict", "-j1")
        self.assertEqual((found["inputs"], found["options"]),
                         (["a é.jsonl"], ["--json", "--repeats=2", "--strict", "--threads=1"]))
        date = datetime.strptime(found["date"], "%Y-%m-%dT%H:%M:%S%z")
        self.assertLess(abs(date.timestamp() - time.time()), 3600)
        self.assertIn(os.uname().release, found["system"])
        self.assertRegex(found["compiler"], r"(?i)(gcc|clang).*\d")
        self.assertGreaterEqual(found["load_average"], 0)
        family = re.search(r"^cpu family\s*: (\d+)", Path("/proc/cpuinfo").read_text(), re.M)
        if family:
            self.assertEqual(found["cpu_family"], int(family[1]))
        run, = found["runs"]
        self.assertGreater(run["cpu_seconds"], 0)
        self.assertGreaterEqual(run["passes"], 1)

    def test_an_earlier_report_stands_beside_it(self):
        runs = [{"threads": 2 ** power, "median_seconds": 4 / 2 ** power} for power in range(7)]
        self.write("old.json", json.dumps({"cpu": "Big <iron>", "text_bytes": 8e6, "runs": runs}))
        words = "--size", "9K", "-j1", "--compare", "old.json"
        found = self.bench(*words, "--svg", "a.svg")
        first, *_, last = found["earlier"]["runs"]
        self.assert_close(first["ratio"], found["runs"][0]["mb_per_second"] / 2)
        self.assertEqual(last, {"threads": 64, "mb_per_second": 128, "speedup": 64, "ratio": None})
        self.assertIn("the earlier report is of another corpus", found["warnings"])
        self.assertRegex(self.treecolor("bench", *words).stdout.decode(),
                         r"(?s)Big <iron>.*\n +64 +- +- +128 +64.00 +-\n")
        self.assertIn(b"of another corpus", self.read("a.svg"))
        chart = ElementTree.fromstring(self.read("a.svg"))
        self.assertEqual([len(line.get("points").split()) for line in chart.findall("{*}polyline")],
                         [7, 1, 1])

        whole = json.dumps(found)
        self.write("old.json", whole)
        self.assertEqual(len(self.bench(*words)["earlier"]["gzip_runs"]), 1)
        self.treecolor("bench", *words, "--svg", "old.json", code=2)
        for text in ("", "[]", "{}", CASE, whole[:len(whole) // 2], "\xff\x00{"):
            self.write("old.json", text)
            self.assertIn(b"is no report", self.treecolor("bench", *words, code=2).stderr)

    def test_a_corpus_that_is_stored_another_way_draws_a_warning(self):
        text = self.treecolor("gen", "--size", "9K").stdout
        plain, packed = self.write("a.jsonl", text), self.write("a.gz", gzip.compress(text))
        earlier = json.dumps(self.bench(plain, "-j1", "--gzip-split", "never"))
        for corpus, differs in [(plain, False), (packed, True)]:
            found = self.bench(corpus, "-j1", "--compare", "-", stdin=earlier)
            self.assertEqual(any("another way" in each for each in found["warnings"]), differs)
            self.assertIn("--gzip-split=never", found["earlier"]["options"])

    def test_standard_input_keeps_its_name(self):
        found = self.bench("-", "-j1", stdin=CASE)
        rows = self.treecolor("solve", "--no-header", stdin=CASE).stdout
        self.assertEqual(found["output_crc32"], zlib.crc32(rows))

    def test_it_checks_the_rows_that_solve_writes(self):
        text = self.treecolor("gen", "--size", "1M").stdout
        inputs = [self.write("a.jsonl", text), self.write("b.gz", gzip.compress(text, 1))]
        found = self.bench(*inputs, "--kernel", "portable", "--inflater", "zlib", "-j", 2)
        rows = self.treecolor("solve", "--no-header", *inputs).stdout
        self.assertEqual(
            [found[key] for key in ("output_crc32", "files", "text_bytes", "kernel", "inflater")],
            [zlib.crc32(rows), 2, 2 * len(text), "portable", "zlib"])

    def test_output_that_changes_is_a_failure(self):
        def keep_changing():
            for number in itertools.takewhile(lambda _: not over.is_set(), itertools.count()):
                self.write("next", f'{{"id":{number},{CASE[1:]}')
                (self.folder / "next").replace(self.folder / "a.jsonl")

        over, changer = threading.Event(), threading.Thread(target=keep_changing)
        self.write("a.jsonl", CASE)
        changer.start()
        self.addCleanup(changer.join)
        self.addCleanup(over.set)
        done = self.treecolor("bench", "a.jsonl", "--repeats", 10000, code=2)
        self.assertIn(b"different output", done.stderr)
        self.assertEqual(done.stdout, b"")

    def test_streams_are_read_once_and_measured_often(self):
        os.mkfifo(self.folder / "pipe")
        writer = threading.Thread(target=self.write, args=("pipe", CASE * 4), daemon=True)
        writer.start()
        found = self.bench("-", self.write("a.jsonl", CASE * 2), "pipe", stdin=CASE)
        self.assertEqual((found["files"], found["instances"]), (3, 7))

    def test_text_and_chart(self):
        text = self.treecolor("bench", "--size", "9K", "-j", 1, "--svg", "a.svg").stdout.decode()
        found = self.bench("--size", "9K", "-j", 4, "--svg", "b.svg")
        for words in [found["cpu"], found["kernel"], found["inflater"], "median", "spread", "MB/s",
                      "instances/s", "speed-up", "efficiency", "peak memory", "ceiling",
                      *SERIAL_STEPS, *PARALLEL_STEPS]:
            self.assertIn(words, text)
        for name, points in [("a.svg", 1), ("b.svg", len(found["runs"]))]:
            chart = ElementTree.fromstring(self.read(name))
            self.assertEqual(len(chart.findall("{*}circle")), points)
            self.assertNotRegex(self.read(name), rb'"-?(nan|inf)')

    def test_bad_rows_are_measured_and_shown_once(self):
        done = self.treecolor("bench", self.write("a.jsonl", CASE + '{"root":[1],"x":2}\n'), code=1)
        self.assertEqual(done.stderr.count(b"a.jsonl:2:"), 1)
        self.assertIn(b"2 instances", done.stdout)

    def test_what_cannot_be_measured(self):
        self.write("a.jsonl", CASE)
        self.write("blank.txt", "\n")
        for words, code, cause in [("missing.gz", 3, "missing.gz"), ("blank.txt", 2, "no case"),
                                   ("a.jsonl --size 1M", 2, "--size"),
                                   ("--size 0", 2, "--size 0"),
                                   ("--repeats 0", 2, "--repeats"),
                                   ("a.jsonl --svg a.jsonl", 2, "overwrite")]:
            with self.subTest(words):
                done = self.treecolor("bench", *words.split(), code=code)
                self.assertIn(cause, done.stderr.decode())
                self.assertEqual(done.stdout, b"")
        self.assertEqual(self.read("a.jsonl"), CASE.encode())
        done = self.treecolor("bench", env={"TMPDIR": str(self.folder / "none")}, code=2)
        self.assertIn(b"TMPDIR", done.stderr)


if __name__ == "__main__":
    unittest.main()
