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
VERDICT_COLUMNS = ("n,x,left_size,right_size,parent_size,best_region,best_move,blue_score,"
                   "red_score,blue_wins,expected,status")


def made_up_report(threads, **more):
    runs = [{"threads": count, "median_seconds": 0.02 + 4 / count} for count in threads]
    form = {"runs": runs, "to_file": runs[-1]}
    return json.dumps({"text_bytes": 9e9, **form, "gzip": form, **more})


def label_boxes(chart):
    """Left, right, top and bottom, in a font whose every letter is as wide as a wide digit."""
    for label in chart.findall(".//{*}text"):
        x, y, size = (float(label.get(name)) for name in ("x", "y", "font-size"))
        width = 0.636 * size * len(label.text)
        left = x - width * {"middle": 0.5, "end": 1, None: 0}[label.get("text-anchor")]
        yield left, left + width, y - 0.8 * size, y + 0.2 * size


class BenchTest(ProgramTest):
    def bench(self, *words, **more):
        return json.loads(self.treecolor("bench", "--json", "--repeats", 2, *words, **more).stdout)

    def assert_close(self, value, wanted):
        self.assertAlmostEqual(value / wanted, 1, places=3)

    def test_figures_agree_with_each_other(self):
        found = self.bench("--size", "1M", "-j", 3)
        for run in *found["runs"], found["to_file"]:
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
        for form in found, found["gzip"]:
            self.assertEqual(form["to_file"]["threads"], form["runs"][-1]["threads"])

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
        self.assertEqual([len(line.get("points").split())
                          for line in chart.findall(".//{*}polyline")], [1, 1, 1, 1, 7] * 2)

        whole = json.dumps(found)
        self.write("old.json", whole)
        self.assertEqual(len(self.bench(*words)["earlier"]["gzip_runs"]), 1)
        for option in "--svg", "--save":
            self.treecolor("bench", *words, option, "old.json", code=2)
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

    def test_verdicts_are_compared_whatever_the_files_are_named(self):
        def doubts(corpus, earlier):
            found = self.bench(corpus, "-j1", "--compare", "-", stdin=json.dumps(earlier))
            return "".join(each for each in found["warnings"] if "earlier" in each)

        text = CASE + '{"root":[1],"x":2}\n'
        first = self.bench(self.write("a.jsonl", text), "-j1", code=1)
        rows = self.treecolor("solve", "--no-header", "--columns", VERDICT_COLUMNS, "a.jsonl",
                              code=1).stdout
        self.assertEqual(first["verdicts_crc32"], zlib.crc32(rows))

        first = self.bench(self.write("a.jsonl", CASE), "-j1")
        self.write("renamed.jsonl", CASE)
        self.write("other.jsonl", CASE.replace('"x":2', '"x":1'))
        self.assertEqual(doubts("renamed.jsonl", first), "")
        self.assertIn("other verdicts", doubts("other.jsonl", first))
        del first["verdicts_crc32"], first["to_file"]  # as a release saved it
        self.assertEqual(doubts("a.jsonl", first), "")
        self.assertIn("may be of another corpus", doubts("other.jsonl", first))

    def test_the_earlier_version_and_warnings_are_shown(self):
        self.write("old.json", made_up_report([1], version="0.9", warnings=[
            "it was <hot>; cool it", "the earlier report is of a third corpus"]))
        words = self.write("a.jsonl", CASE), "-j1", "--compare", "old.json"
        text = self.treecolor("bench", *words, "--svg", "a.svg", "--save", "a.json").stdout.decode()
        for shown in text, "".join(ElementTree.fromstring(self.read("a.svg")).itertext()):
            self.assertRegex(shown, r"(?s)Earlier: +treecolor 0\.9.*Earlier warning: it was <hot>")
            self.assertNotIn("third", shown)
        earlier = json.loads(self.read("a.json"))["earlier"]
        self.assertEqual((earlier["version"], earlier["warnings"], earlier["verdicts_crc32"]),
                         ("0.9", ["it was <hot>; cool it"], None))

    def assert_alike(self, found, wanted):
        if isinstance(wanted, dict):
            self.assertEqual(list(found), list(wanted))
            found, wanted = list(found.values()), list(wanted.values())
        if isinstance(wanted, list):
            for pair in itertools.zip_longest(found, wanted):
                self.assert_alike(*pair)
        elif isinstance(wanted, (int, float)):  # what is derived from six digits may move a little
            self.assertAlmostEqual(found, wanted, delta=1e-4 * max(1, wanted))
        else:
            self.assertEqual(found, wanted)

    def test_a_saved_report_is_shown_as_it_was_measured(self):
        text = self.treecolor("bench", "--size", "9K", "-j2", "--repeats", 1,
                              "--save", "a.json.gz").stdout
        saved = json.loads(gzip.decompress(self.read("a.json.gz")))
        nowhere = {"TMPDIR": str(self.folder / "none")}  # so that it could not measure
        self.assert_alike(json.loads(self.treecolor("bench", "--show", "a.json.gz", "--json",
                                                    env=nowhere).stdout), saved)
        shown = self.treecolor("bench", "--show", "-", stdin=json.dumps(saved)).stdout
        self.assertEqual(*(re.sub(rb"[\d. ]+", b" ", each) for each in (shown, text)))
        self.assertIn(f"Verdicts: CRC-32 {saved['verdicts_crc32']:08x}", shown.decode())
        both = self.treecolor("bench", "--show", "a.json.gz", "--compare", "a.json.gz", "--save=-")
        self.assertEqual({run["ratio"] for run in json.loads(both.stdout)["earlier"]["runs"]}, {1})

    def test_no_labels_overlap_or_leave_the_chart(self):
        doubling = [2 ** power for power in range(11)]
        ladders = [[1], [1, 2], doubling[:7], [*doubling[:6], 33], doubling[:9], doubling]
        for now, before in itertools.product(ladders, [None, *ladders[::2], [*doubling[:8], 255]]):
            self.write("old.json", made_up_report(before or [1], warnings=["long " * 60]))
            words = ["--compare", "old.json"] if before else []
            svg = self.treecolor("bench", "--show", "-", "--svg", "-", *words,
                                 stdin=made_up_report(now, cpu="wide " * 40)).stdout
            self.assertNotRegex(svg, rb"\b(nan|inf)\b")
            chart = ElementTree.fromstring(svg)
            labels = [label.text for label in chart.findall(".//{*}text")]
            for count in now + (before or []):
                self.assertIn(f"{9000 / (0.02 + 4 / count):.0f}", labels)
            boxes = list(label_boxes(chart))
            for left, right, top, bottom in boxes:
                self.assertTrue(0 <= left < right <= int(chart.get("width"))
                                and 0 <= top < bottom <= int(chart.get("height")))
            self.assertEqual([(a, b) for a, b in itertools.combinations(boxes, 2)
                              if a[0] < b[1] and b[0] < a[1] and a[2] < b[3] and b[2] < a[3]], [])

    def test_without_room_for_the_rows_the_other_runs_are_kept(self):
        found = self.bench(self.write("a.jsonl", CASE), env={"TMPDIR": str(self.folder / "none")})
        self.assertIsNone(found["to_file"])
        self.assertRegex(found["warnings"][-1], "run to a file is missing.*TMPDIR")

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
                      "To a file:",
                      *SERIAL_STEPS, *PARALLEL_STEPS]:
            self.assertIn(words, text)
        for name, points in [("a.svg", 1), ("b.svg", len(found["runs"]))]:
            chart = ElementTree.fromstring(self.read(name))
            self.assertEqual(len(chart.findall("{*}g[@class='plain']/{*}circle")),
                             2 * (points + 1))  # in each panel, and in its legend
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
                                   ("a.jsonl --svg a.jsonl", 2, "overwrite"),
                                   ("a.jsonl --save a.jsonl", 2, "overwrite"),
                                   ("a.jsonl --save b --svg b", 2, "of their own"),
                                   ("--show missing.json", 2, "missing.json"),
                                   ("--show a.jsonl", 2, "is no report"),
                                   ("--show a.json b.json", 2, "--compare"),
                                   ("--show a.json -j2", 2, "--threads"),
                                   ("--show - --compare -", 2, "standard input")]:
            with self.subTest(words):
                done = self.treecolor("bench", *words.split(), code=code)
                self.assertIn(cause, done.stderr.decode())
                self.assertEqual(done.stdout, b"")
        self.assertEqual(self.read("a.jsonl"), CASE.encode())
        done = self.treecolor("bench", env={"TMPDIR": str(self.folder / "none")}, code=2)
        self.assertIn(b"TMPDIR", done.stderr)


if __name__ == "__main__":
    unittest.main()
