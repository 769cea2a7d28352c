"""Many threads, many files, many machines and huge inputs: the same bytes, in bounded memory."""
import gzip
import json
import os
import re
import resource
import struct
import subprocess
import threading
import unittest
import zlib
from collections import Counter
from pathlib import Path

from support import (PATIENCE, ProgramTest, has_openmp, is_built_with, is_sanitized,
                     survives_a_file_size_limit)
from support.corpora import CLASSIC, HEADER, bgzipped, gzipped, json_lines

MIB = 1 << 20


def limited(kind, value):
    return lambda: resource.setrlimit(kind, (value, value))


class ThreadsTest(ProgramTest):
    def test_the_bytes_do_not_depend_on_the_threads(self):
        text = json_lines(9000) + b'{"root":[1,\n' + json_lines(3000, seed=2)
        document = b"[" + json_lines(6000).rstrip().replace(b"\n", b",") + b"]"
        names = [self.write("plain", text), self.write("gzip", gzipped(text)),
                 self.write("bgzf", bgzipped(text)), self.write("document", document),
                 self.write("mixed", bgzipped(text[:300000]) + gzipped(text[300000:700000])
                            + bgzipped(text[700000:]))]
        first = self.treecolor("solve", *names, "-j", 1, "-q", code=1)
        self.assertEqual(first.stdout.count(b",ok,\n"), 4 * 12000 + 6000)
        for threads, env in ((2, {}), (7, {}), (32, {}), (7, {"OMP_THREAD_LIMIT": "1"}),
                             (7, {"OMP_DYNAMIC": "true"})):
            with self.subTest(threads=threads, env=env):
                done = self.treecolor("solve", *names, "-j", threads, "-q", env=env, code=1)
                self.assertTrue(done.stdout == first.stdout)
                self.assertTrue(done.stderr.endswith(first.stderr))  # a runtime may warn first

    def test_titles_count_once_towards_the_lines_of_json_lines(self):
        record = b'{"root":[1],"x":1}'
        # The scanner itself walks a first line longer than the file's head, and any over 16 MiB.
        for count in (1, 300, 18000):
            line = b'{"cases":[' + b",".join([record + b" " * 1000] * count) + b"]}\n"
            self.write("cases", b"My cases\n\n" + line + record + b"\n" + line + record)
            for threads in (1, 7):
                with self.subTest(count=count, threads=threads):
                    self.assertEqual(Counter(self.cells("line", "cases", "-j", threads)),
                                     {"3": count, "4": 1, "5": count, "6": 1})

    def test_titles_count_though_no_line_of_json_lines_ends(self):
        self.write("a.in", b'My cases\n\n{"case":{"root":[1],"x":1},"a":[' + b"[]," * MIB + b"0]}")
        self.write("a.ans", "false\nfalse\n")
        self.assertEqual(self.cells("line,status", "--answer-files", "a.in", code=1),
                         ["3,ok", "3,missing-field"])

    def test_a_comment_of_any_length_is_skipped(self):
        record = b'{"root":[1],"x":1}'
        for comment in (b"# " + b"c" * 17 * MIB, b"// " + record * 300000):
            self.write("cases", b"\n".join([record, comment, record]))
            for threads in (1, 7):
                self.assertEqual(self.cells("line,status", "cases", "-j", threads),
                                 ["1,ok", "3,ok"])

    def test_comments_may_fill_the_head_of_a_file_whose_format_is_given(self):
        for form, case in (("json", b'{"root":[1],"x":1}\n'), ("edges", b"1 1\n")):
            for comment, count in ((b"# " + b"c" * 66000 + b"\n", 1), (b"# some words\n", 6000),
                                   (b"# fourteen long\r\n", 6000)):
                self.write("cases", comment * count + case)
                self.assertEqual(self.cells("line,status", "--format", form, "cases"),
                                 [f"{count + 1},ok"])

    def test_lines_that_end_in_cr_may_follow_those_in_lf_for_any_length(self):
        for form in ("json", "text", "csv", "edges"):
            with self.subTest(form=form):
                text = self.treecolor("gen", "--format", form, "--count", 220, "--shape", "path",
                                      "--nodes", 10001).stdout
                start = text.index(b"\n", 100000) + 1
                self.assertGreater(len(text) - start, 17 * MIB)
                mixed = text[:start] + text[start:].replace(b"\n", b"\r")
                solve = ("solve", "--max-record", "1M", "--columns", "all")
                rows = self.treecolor(*solve, self.write("cases", text)).stdout
                self.write("cases", mixed)
                for threads in (1, 7):
                    self.assertEqual(self.treecolor(*solve, "cases", "-j", threads).stdout, rows)

    def test_a_line_that_ends_in_cr_may_stand_before_a_long_one(self):
        record = b'{"root":[1],"x":1}'
        name = self.write("cases", (record + b"\n") * 5000 + record + b"\r"
                          + (record + b" " * 1000) * 20000)
        for threads in (1, 7):
            rows = self.treecolor("solve", name, "-j", threads).stdout
            self.assertEqual(rows.count(b",ok,\n"), 25001)

    def test_whole_lines_that_end_in_cr_are_read_before_damage(self):
        text = b"root,x\n" + b"[1],1\r" * 1000
        done = self.treecolor("solve", self.write("cut.gz", gzipped(text)[:-4]), code=3)
        self.assertEqual(done.stdout.count(b",ok,\n"), 1000)

    def test_threads_work_as_wide_as_the_processors_or_the_stated_width(self):
        if not has_openmp():
            self.skipTest("this build has one thread")
        one = {min(os.sched_getaffinity(0))}
        for threads, width, wanted in ((7, "1024", "7 threads"), (32, "1024", "32 threads"),
                                       (7, "3", "3 threads"), (7, "", "1 thread")):
            done = self.treecolor("solve", "-j", threads, stdin=CLASSIC,
                                  env={"TREECOLOR_WIDTH": width},
                                  preexec_fn=lambda: os.sched_setaffinity(0, one))
            self.assertRegex(done.stderr.decode(), f" on {wanted}\\b")

    def test_threads_that_openmp_binds_all_work(self):
        processors = sorted(os.sched_getaffinity(0))[:2]
        if not has_openmp() or len(processors) < 2:
            self.skipTest("this needs two processors")
        for binding in ({"OMP_PROC_BIND": "true"}, {"OMP_PLACES": "cores"},
                        {"GOMP_CPU_AFFINITY": " ".join(map(str, processors))}):
            for words in ([], ["-j", 2], ["-j", 5]):
                done = self.treecolor("solve", *words, stdin=CLASSIC,
                                      env={"TREECOLOR_WIDTH": None, "OMP_NUM_THREADS": None,
                                           **binding},
                                      preexec_fn=lambda: os.sched_setaffinity(0, processors))
                self.assertIn(b" on 2 threads", done.stderr, binding)

    def test_splitting_does_not_fail_a_run_that_has_little_address_space(self):
        if is_sanitized():
            self.skipTest("a sanitizer needs far more address space")
        text = self.treecolor("gen", "--size", "60M", "--nodes", "1000..9000").stdout
        name = self.write("a.gz", zlib.compress(text, 1, wbits=31))
        for _ in range(5):
            self.treecolor("solve", name, "-j", 2, preexec_fn=lambda: resource.setrlimit(
                resource.RLIMIT_AS, (100 << 20,) * 2))

    def test_the_bytes_do_not_depend_on_splitting(self):
        text = b"".join(json_lines(12000, seed) for seed in range(9))
        name = self.write("a.gz", gzipped(text))
        wanted = self.treecolor("solve", name, "--gzip-split", "never").stdout
        for when, threads in (("always", 1), ("always", 32), ("auto", 7)):
            words = [name, "--gzip-split", when, "-j", threads]
            self.assertTrue(self.treecolor("solve", *words).stdout == wanted)
        for when, least, most in (("always", 0.9, 1), ("never", 0, 0), ("auto", 0, 0)):
            done = self.treecolor("bench", "--json", "--repeats=1", "-j1", name,
                                  "--gzip-split", when)
            share = json.loads(done.stdout)["runs"][0]["split_bytes"] / len(text)
            self.assertTrue(least <= share <= most, f"{when}: {share}")

    def test_a_cut_file_leaves_nothing_behind_for_the_next(self):
        line = b'{"input":{"root":[1,2,3],"x":1},"id":"a"}\n'
        for opening, text in ((b"", line * 3), (b"[", line.replace(b"\n", b",") * 3 + b"{}]")):
            good = self.write("good", opening + text)
            wanted = self.cells("id,status", good, code=None)
            for length in range(10, len(line)):
                self.write("cut.gz", gzip.compress(opening + text, 0)[:15 + len(line) + length])
                rows = self.cells("id,status", "-j", 1, "cut.gz", good, code=3)
                self.assertEqual(rows[rows.index(",unreadable") + 1:], wanted)

    def test_standard_input_may_be_compressed(self):
        text = json_lines(9000)
        wanted = self.treecolor("solve", stdin=text).stdout
        for data in (gzipped(text), bgzipped(text), bgzipped(text[:99]) + gzipped(text[99:])):
            self.assertTrue(self.treecolor("solve", "-j", 3, stdin=data).stdout == wanted)

    def test_standard_input_is_read_from_where_it_stands(self):
        for pack in (bytes, gzipped, bgzipped):
            self.write("a", b"{taken by someone else}\n" + pack(CLASSIC.encode()))
            with open(self.folder / "a", "rb", buffering=0) as file:
                file.readline()
                self.assertEqual(self.cells("n,line", stdin=file), ["11,1"])

    def test_gzip_files_are_read_at_once_even_without_room_to_spill(self):
        texts = [json_lines(count, seed) for seed, count in enumerate((30000, 30000, 5, 30000))]
        names = [self.write(f"{i}.gz", gzipped(text)) for i, text in enumerate(texts)]
        names.insert(2, self.write("cut.gz", gzipped(texts[0])[:50000]))
        (self.folder / "spill").mkdir()
        first = self.treecolor("solve", *names, "-j", 1, "-q", code=3)
        spills = [("spill", None), ("absent", None), ("0.gz", None)]
        if survives_a_file_size_limit():
            spills.append(("spill", limited(resource.RLIMIT_FSIZE, 5000)))
        for spill, limit in spills:
            with self.subTest(spill=spill):
                done = self.treecolor("solve", *names, "-j", 4, "-q", code=3, preexec_fn=limit,
                                      env={"TMPDIR": spill})
                self.assertTrue(done.stdout == first.stdout)
                self.assertEqual(done.stderr, first.stderr)
        self.assertEqual(os.listdir(self.folder / "spill"), [])

    def test_rows_wait_on_disk_while_an_earlier_file_is_slow(self):
        if not has_openmp():
            self.skipTest("one thread reads one file at a time")
        os.mkfifo(self.folder / "slow")
        spill = self.folder / "spill"
        spill.mkdir()
        os.utime(spill, (0, 0))
        self.write("quick.gz", gzipped(json_lines(50000)))
        process = self.start("solve", "-j", 3, "slow", "quick.gz",
                             env={**os.environ, "TMPDIR": "spill", "OMP_THREAD_LIMIT": "3"})
        with open(self.folder / "slow", "wb", buffering=0) as slow:
            slow.write(CLASSIC.encode())
            for _ in range(PATIENCE * 10):  # making a file there changes the folder's time
                if spill.stat().st_mtime > 0:
                    break
                self.assertRaises(subprocess.TimeoutExpired, process.wait, 0.01)
        rows = process.communicate(timeout=PATIENCE)[0]
        self.assertGreater(spill.stat().st_mtime, 0)
        (self.folder / "slow").unlink()
        self.assertTrue(rows == self.treecolor("solve", self.write("slow", CLASSIC),
                                               "quick.gz").stdout)

    def test_thousands_of_tiny_files_need_few_descriptors(self):
        for number in range(3000):
            text = b'{"root":[%d],"x":%d}' % (number, number)
            pack = (bytes, bytes, gzipped, bgzipped)[number % 4]
            self.write(f"d/{number // 500}/{number:04}", pack(text))
        for threads in (1, 7):
            self.assertEqual(self.cells("x", "d", "-j", threads,
                                        preexec_fn=limited(resource.RLIMIT_NOFILE, 32)),
                             [str(number) for number in range(3000)])


class ShardTest(ProgramTest):
    def setUp(self):
        super().setUp()
        for number, count in enumerate((900, 0, 5, 300, 300, 1, 290)):
            self.write(f"d/{number}.jsonl", json_lines(count, number))

    def test_the_shards_join_to_the_bytes_of_one_run(self):
        whole = self.treecolor("solve", "d").stdout
        for shards in (1, 2, 3, 7, 9):
            runs = [self.treecolor("solve", "d", "--shard", f"{k + 1}/{shards}")
                    for k in range(shards)]
            self.assertTrue(b"".join(run.stdout for run in runs) == whole)
            self.assertEqual({b"warning" in run.stderr for run in runs}, {shards > 7})

    def test_shards_are_balanced_by_size(self):
        self.assertEqual([len(self.cells("n", "d", "--shard", shard)) // 100
                          for shard in ("1/2", "2/2")], [9, 8])

    def test_compressed_shards_join_too(self):
        for k in (1, 2, 3):
            self.treecolor("solve", "d", "--shard", f"{k}/3", "-o", f"{k}.csv.gz")
        joined = b"".join(self.read(f"{k}.csv.gz") for k in (1, 2, 3))
        unpacked = subprocess.run(["gzip", "-d"], input=joined, capture_output=True, check=True)
        self.assertTrue(unpacked.stdout == self.treecolor("solve", "d").stdout)

    def test_damage_stays_in_its_shard(self):
        self.write("d/6.jsonl", gzipped(json_lines(290))[:-1])
        self.assertTrue(self.treecolor("solve", "d", "--shard", "1/2").stdout.startswith(
            HEADER.encode()))
        self.treecolor("solve", "d", "--shard", "2/2", code=3)

    def test_an_output_inside_an_input_directory_is_refused(self):
        os.symlink("d", self.folder / "link")
        for output in ("d/out.csv", "link/out.csv", "./d/../d/out.csv"):
            self.treecolor("solve", "d", "--shard", "1/2", "-o", output, code=2)
            self.treecolor("solve", "d", "--shard", "1/2", "--summary", output, code=2)
        self.treecolor("solve", "d", "--shard", "1/2", "-o", "d-out.csv")


class HugeInputTest(ProgramTest):
    def setUp(self):
        super().setUp()
        if is_sanitized():
            self.skipTest("a sanitizer needs memory and stack of its own")

    def peak_memory(self, pieces, *words, code=0):
        """Pipes the pieces in. Returns the peak just before the end, and the last row."""
        with open(self.folder / "out", "wb") as out:
            process = self.start("solve", "-j", 2, "--columns", "case_no,status", *words,
                                 stdout=out, bufsize=-1)
        watchdog = threading.Timer(PATIENCE, process.kill)
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        process.stdin.writelines(pieces)
        status = Path(f"/proc/{process.pid}/status").read_text()
        process.communicate()
        self.assertEqual(process.returncode, code)
        peak = 1024 * int(re.search(r"Vm(?:HWM|RSS):\s*(\d+)", status)[1])
        return peak, self.read("out")[-100:].split()[-1].decode()

    def test_memory_does_not_grow_with_the_corpus(self):
        lines = json_lines(1000)
        for name, pieces in (
                ("JSON Lines", [lines] * 1000),
                ("BGZF", [bgzipped(lines)] * 1000),
                ("one line", [b"["] + [lines.replace(b"\n", b",")] * 1000 + [b"null]"])):
            with self.subTest(name):
                peak, last = self.peak_memory(pieces)
                self.assertEqual(last, "1000000,ok")
                self.assertLess(peak, 48 * MIB)

    def test_splitting_text_that_inflates_a_thousandfold_takes_bounded_memory(self):
        for memory_level in (3, 9):  # blocks that fit a chunk, and blocks that do not
            packer = zlib.compressobj(9, wbits=31, memLevel=memory_level)
            packed = [packer.compress(CLASSIC.encode() + b" " * MIB + b"\n") for _ in range(200)]
            peak, last = self.peak_memory([b"".join(packed) + packer.flush()] * 12,
                                          "--gzip-split", "always")
            self.assertEqual(last, "2400,ok")
            self.assertLess(peak, (32 + 2 * 40) * MIB)

    def test_a_record_that_is_too_large_is_not_kept(self):
        filler = [b"1," * (MIB // 2)] * 80
        for opening, closing in ((b'{"x":1,"root":[', b"1]}\n" + CLASSIC.encode()),
                                 (b'[{"x":1,"root":[', b"1]}," + CLASSIC.encode() + b"]"),
                                 (b"[", b"1]\n3\n1\n[1]\n1\n1\n"),
                                 (b'x,root\n1,"[', b'1]"\n1,[1]\n')):
            with self.subTest(opening=opening):
                peak, last = self.peak_memory([opening, *filler, closing], "--max-record", "1M",
                                              code=1)
                self.assertEqual(last, "2,ok")
                self.assertLess(peak, 48 * MIB)

    def test_memory_follows_the_longest_record(self):
        labels = ", ".join(map(str, range(1, 520001))).encode()
        tree = b"root = build([%s])\n" % labels[:labels.index(b", 20001")]
        end = b"\n" * MIB  # so that all before it has been read when the peak is taken
        for pieces, code, last in (
                ([tree, b"assert candidate(root, 20000, 7)\n" * 10000], 0, "10000,ok"),
                ([b'root\tx\tnote\n[1]\t1\t"\n', b"[1,2,3,4,5,6,7]\t2\tbook\n" * 2600000],
                 1, "2600001,ok"),
                ([b"[1,2,3] 3 2 " * 1390000], 1, "1,too-large"),
                ([CLASSIC.encode() * 2, b"[", b'{"root":[1],"x":1},' * 850000, b"0]"],
                 0, "850002,ok"),
                ([b"assertTrue(candidate(g(List.of(%s)), 520000, 7));" % labels], 0, "1,ok"),
                ([b"[1] 1 1\n", b"Some prose.\n" * 2000000], 0, "1,ok")):
            with self.subTest(start=pieces[0][:30]):
                peak, row = self.peak_memory([*pieces, end], code=code)
                self.assertEqual(row, last)
                self.assertLess(peak, 96 * MIB)

    def test_a_long_path_needs_no_stack(self):
        n = 1000000
        array = ",null,".join(map(str, range(1, n + 1)))
        edges = "".join(f"{child} {child - 1}\n" for child in range(2, n + 1))
        for text, layout in (('{"x":9,"root":[%s]}' % array, "level"), (f"{n} 9\n{edges}", "level"),
                             (f"[{array}] {n} 9", "preorder")):
            cells = self.cells("blue_score,height,x_depth,centroid", "--layout", layout, stdin=text,
                               preexec_fn=limited(resource.RLIMIT_STACK, 256 << 10))
            self.assertEqual(cells, [f"{n - 9},{n},8,{n // 2}"])

    def test_a_stated_size_allocates_nothing(self):
        for text in ("2000000000 1\n1 2\n", "9000000000000000000\n2 1\n1 2\n",
                     "9223372036854775807 1\n1 2\n"):
            statuses = self.cells("status", "-j", 1, stdin=text, code=1,
                                  preexec_fn=limited(resource.RLIMIT_DATA, 128 * MIB))
            self.assertEqual(statuses[-1], "syntax")

    def test_a_member_may_hold_more_than_its_32_bit_length(self):
        if not is_built_with("libisal"):
            self.skipTest("this takes too long with zlib")
        filler, repeats = b"a" * MIB, 4097
        packer = zlib.compressobj(wbits=-15)
        opening = CLASSIC.encode() + b'{"root":[1],"x":1,"id":"'
        closing = b'"}\n' + CLASSIC.encode()
        first, middle = (packer.compress(text) + packer.flush(zlib.Z_FULL_FLUSH)
                         for text in (opening, filler))
        checksum = zlib.crc32(opening)
        for _ in range(repeats):
            checksum = zlib.crc32(filler, checksum)
        last = packer.compress(closing) + packer.flush()
        trailer = struct.pack("<II", zlib.crc32(closing, checksum), MIB + len(opening + closing))
        self.write("a.gz", gzipped(b"")[:10] + first + middle * repeats + last + trailer)
        self.assertEqual(self.cells("status", "a.gz", "--max-record", "1K", code=1),
                         ["ok", "too-large", "ok"])


if __name__ == "__main__":
    unittest.main()
