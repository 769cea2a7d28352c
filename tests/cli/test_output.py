"""Where the rows go: the safe -o, BGZF, full disks, closed pipes, signals and the progress bar."""
import bz2
import gzip
import lzma
import os
import pty
import resource
import select
import signal
import stat
import subprocess
import time
import unittest

from support import PATIENCE, ProgramTest, has_libarchive, is_built_with, survives_a_file_size_limit
from support.corpora import BGZF_END, CLASSIC, HEADER, bgzf_blocks, json_lines

OLDER = b"the older output\n"


class SafeOutputTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("a", CLASSIC)
        self.write("out.csv", OLDER)

    def assert_files(self, *names):
        self.assertEqual(sorted(os.listdir(self.folder)), ["a", "out.csv", *names])

    def test_the_output_gets_its_name_at_exit_0_and_1(self):
        for code, text in enumerate([CLASSIC, '{"root":[1],"x":2}']):
            self.write("out.csv.partial", "left over from a killed run" * 100)
            done = self.treecolor("solve", "-o", "out.csv", stdin=text, code=code)
            self.assertEqual(done.stdout, b"")
            self.assertEqual(self.read("out.csv"),
                             self.treecolor("solve", stdin=text, code=code).stdout)
            self.assert_files()

    def test_a_file_that_is_reached_through_proc_is_replaced_too(self):
        self.treecolor("solve", "a", "-o", "/proc/self/cwd/out.csv")
        self.assertEqual(self.read("out.csv"), self.treecolor("solve", "a").stdout)

    def test_at_exit_3_it_stays_partial_unless_told_to_keep_going(self):
        rows = self.treecolor("solve", "absent", "a", code=3).stdout
        done = self.treecolor("solve", "absent", "a", "-o", "out.csv", code=3)
        self.assertIn(b"--keep-going", done.stderr)
        self.assertEqual((self.read("out.csv"), self.read("out.csv.partial")), (OLDER, rows))
        self.treecolor("solve", "absent", "a", "-o", "out.csv", "--keep-going", code=3)
        self.assertEqual(self.read("out.csv"), rows)
        self.assert_files()

    def test_an_output_that_is_an_input_is_refused(self):
        os.link(self.folder / "a", self.folder / "hard")
        os.symlink("a", self.folder / "soft")
        self.write("b.partial", CLASSIC)
        self.write("d/1.jsonl", CLASSIC)
        for source, output in (("a", "a"), ("a", "./a"), ("a", "hard"), ("a", "soft"),
                               ("soft", "a"), ("b.partial", "b"), ("d", "d/1.jsonl")):
            with self.subTest(source=source, output=output):
                self.treecolor("solve", source, "-o", output, code=2)
        with open(self.folder / "a", "rb") as file:
            self.treecolor("solve", "-o", "a", stdin=file, code=2)
        with open(self.folder / "a", "ab") as file:
            self.treecolor("solve", "a", stdout=file, code=2)
        for name in ("a", "b.partial", "d/1.jsonl"):
            self.assertEqual(self.read(name).decode(), CLASSIC)

    def test_an_output_inside_the_input_directory_is_never_read_back(self):
        self.write("d/1.jsonl", CLASSIC)
        wanted = self.treecolor("solve", "d").stdout
        for name in ("d/out.csv", "d/out.csv", "d/out.csv.gz", "d/out.csv.gz", "d/out.csv"):
            self.treecolor("solve", "d", "-o", name)
        self.assertEqual(self.read("d/out.csv"), wanted)
        self.assertEqual(gzip.decompress(self.read("d/out.csv.gz")), wanted)

    def test_a_link_and_a_mode_survive(self):
        os.symlink("out.csv", self.folder / "link")
        os.chmod(self.folder / "out.csv", 0o640)
        self.treecolor("solve", "a", "-o", "link")
        self.assertTrue((self.folder / "link").is_symlink())
        self.assertTrue(self.read("out.csv").startswith(HEADER.encode()))
        self.assertEqual(stat.S_IMODE(os.stat(self.folder / "out.csv").st_mode), 0o640)

    @unittest.skipUnless(os.geteuid() == 0, "only root may give a file away")
    def test_the_owner_and_the_group_survive(self):
        os.chown(self.folder / "out.csv", 1234, 5678)
        self.treecolor("solve", "a", "-o", "out.csv")
        status = os.stat(self.folder / "out.csv")
        self.assertEqual((status.st_uid, status.st_gid), (1234, 5678))

    def test_a_mount_point_is_refused_before_the_work(self):
        script = 'mount --bind a out.csv || exit 9; "$0" solve -o out.csv'
        done = subprocess.run(["unshare", "--mount", "sh", "-c", script, self.program], input=b"{",
                              cwd=self.folder, capture_output=True, check=False)
        if done.returncode != 2:
            self.assertRegex(done.stderr, b"unshare|mount:")
            self.skipTest("there is no right to mount")
        self.assertRegex(done.stderr, rb"\Atreecolor: [^\n]*mount point[^\n]*\n\Z")
        self.assert_files()

    def test_the_ending_chooses_the_compression(self):
        def unzstd(data):
            return subprocess.run(["zstd", "-d"], input=data, capture_output=True,
                                  check=True).stdout

        self.write("b", json_lines(9000))
        for ending, unpack in {"bgz": gzip.decompress, "GZ": gzip.decompress, "zst": unzstd,
                               "xz": lzma.decompress, "bz2": bz2.decompress}.items():
            name = f"out.{ending}"
            library = "libzstd" if unpack is unzstd else "libarchive"
            if unpack is not gzip.decompress and not is_built_with(library):
                done = self.treecolor("solve", "a", "-o", name, code=2)
                self.assertIn(f"install {library}-dev", done.stderr.decode())
                continue
            for words in (["solve", "b"], ["gen", "--count", 5000], ["convert", "b"], ["convert"]):
                with self.subTest(ending=ending, words=words):
                    self.treecolor(*words, "-o", name)
                    self.assertTrue(unpack(self.read(name)) == self.treecolor(*words).stdout)
                    if words[0] != "solve" and (unpack is gzip.decompress or has_libarchive()):
                        self.assertEqual(self.cells("n", name),
                                         self.cells("n", stdin=unpack(self.read(name))))

    @unittest.skipUnless(is_built_with("libzstd"), "this build has no libzstd")
    def test_every_zstd_frame_has_a_checksum(self):
        for count in 0, 1, 90_000:
            self.treecolor("solve", "--no-header", "-o", "z.zst", stdin=json_lines(count))
            starts = self.read("z.zst").split(b"\x28\xb5\x2f\xfd")[1:]
            self.assertEqual({start[0] & 4 for start in starts}, {4})
            subprocess.run(["zstd", "--quiet", "--test", self.folder / "z.zst"], check=True)

    def test_an_ending_that_promises_another_format_draws_a_warning(self):
        for command, name, warns in [("solve", "b.parquet", True), ("solve", "b.jsonl.gz", True),
                                     ("gen", "b.zip", True), ("convert", "b.csv", True),
                                     ("solve", "b.txt", False), ("convert", "b.json", False)]:
            self.assertEqual(b"warning" in self.treecolor(command, "-o", name).stderr, warns, name)

    def test_a_pipe_is_written_directly(self):
        wanted = self.treecolor("solve", "a").stdout
        os.mkfifo(self.folder / "pipe")
        with open(os.open(self.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
            self.treecolor("solve", "a", "-o", "pipe")
            self.assertEqual(pipe.read(), wanted)
        self.assertTrue((self.folder / "pipe").is_fifo())
        self.assert_files("pipe")

    def test_a_device_is_written_directly(self):
        screen, device = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, device)
        self.treecolor("solve", "a", "--no-header", "--columns", "n", "-o", os.ttyname(device))
        self.assertEqual(os.read(screen, 2), b"11")

    def test_an_impossible_output_is_named(self):
        for name in ("no/folder/out.csv", ".", "a/out.csv"):
            self.assertIn(name.encode(), self.treecolor("solve", "a", "-o", name, code=2).stderr)

    def test_a_full_disk_exits_2_and_spares_the_older_output(self):
        if not survives_a_file_size_limit():
            self.skipTest("the limit would stop a runtime; test_faults.py fills the disk too")
        self.write("a", json_lines(20000))
        self.write("out.csv.gz", OLDER)
        for name in ("out.csv", "out.csv.gz"):
            for room in (0, 50, 70000):
                done = self.treecolor(
                    "solve", "a", "-o", name, "--keep-going", code=2,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
                self.assertIn(name.encode(), done.stderr)
                self.assertEqual(self.read(name), OLDER)
                self.assertLessEqual(len(self.read(name + ".partial")), room)

    def test_a_full_standard_output_exits_2(self):
        with open("/dev/full", "wb") as full:
            for words in (["solve", "a"], ["solve", "a", "--no-header"], ["--version"]):
                done = self.treecolor(*words, stdout=full, code=2)
                self.assertIn(b"No space left", done.stderr)

    def test_a_closed_pipe_ends_the_run_without_a_message(self):
        process = self.start("solve", self.write("a", json_lines(20000)))
        self.assertEqual(process.stdout.read(4), b"file")
        process.stdout.close()
        self.assertEqual(process.wait(PATIENCE), 2)
        self.assertEqual(process.stderr.read(), b"")

    def test_a_closed_pipe_ends_the_run_while_input_still_comes(self):
        process = self.start("solve", "-j", 3, "--no-header")
        process.stdout.close()
        with self.assertRaises(BrokenPipeError):
            for _ in range(1000):
                process.stdin.write(json_lines(1000))
        self.assertEqual(process.wait(PATIENCE), 2)

    def start_and_leave_waiting(self):
        """A run that has written rows to out.csv.partial, and whose input has not ended."""
        partial = self.folder / "out.csv.partial"
        partial.unlink(missing_ok=True)
        process = self.start("solve", "-j", 2, "-o", "out.csv")
        while not partial.exists() or partial.stat().st_size <= len(HEADER):
            process.stdin.write(json_lines(1000))
        return process

    def test_a_killed_conversion_spares_all_its_older_outputs(self):
        names = ["out.csv", "rejects", "summary", "d/00000001.jsonl", "d/00000002.jsonl"]
        for name in names:
            self.write(name, OLDER)
        for words in (["-o", "out.csv"], ["-o", "out.csv", "--to", "edges"],
                      ["-o", "d", "--cases-per-file", 500]):
            process = self.start("convert", *words, "--rejects", "rejects", "--summary", "summary")
            process.stdin.write((json_lines(1000) + b"{\n") * 20)
            process.kill()
            process.wait(PATIENCE)
            self.assertEqual({self.read(name) for name in names}, {OLDER})

    def test_a_signal_spares_the_older_output(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            with self.subTest(signal=number):
                process = self.start_and_leave_waiting()
                process.send_signal(number)
                self.assertEqual(process.wait(PATIENCE), -number if number == signal.SIGKILL else 2)
                self.assertEqual(b"interrupted" in process.stderr.read(), number != signal.SIGKILL)
                self.assertEqual(self.read("out.csv"), OLDER)
                self.assert_files("out.csv.partial")

    def test_two_runs_do_not_write_one_file(self):
        first = self.start_and_leave_waiting()
        self.treecolor("solve", "a", "-o", "out.csv", code=2)
        first.stdin.close()
        self.assertEqual(first.wait(PATIENCE), 0)
        self.assertTrue(self.read("out.csv").startswith(HEADER.encode() + b"stdin,1,"))


class CompressedOutputTest(ProgramTest):
    def test_it_is_bgzf_of_the_same_rows(self):
        for count, threads in ((0, 1), (1, 2), (20000, 1), (20000, 3)):
            self.write("a", json_lines(count))
            self.treecolor("solve", "a", "-j", threads, "-o", "out.csv.gz")
            blocks = bgzf_blocks(self.read("out.csv.gz"))
            self.assertEqual(blocks.index(BGZF_END), len(blocks) - 1)
            texts = [gzip.decompress(block) for block in blocks]
            self.assertLessEqual(max(map(len, texts)), 1 << 16)
            self.assertEqual(b"".join(texts), self.treecolor("solve", "a").stdout)

    def packed(self, name, *words, **more):
        self.treecolor(*words, "-o", name, env={"TREECOLOR_WIDTH": "5"}, **more)
        return self.read(name)

    def test_the_bytes_depend_on_the_text_alone(self):
        names = ["o.gz", *["o.zst"] * is_built_with("libzstd"),
                 *["o.xz", "o.bz2"] * has_libarchive()]
        for name in names:
            recipe = ["gen", "--count", 12000 if name == "o.gz" else 2500]
            text = self.treecolor(*recipe).stdout
            self.treecolor(*recipe, "--files", 7, "-o", "parts")
            inputs = [[self.write("a", text), "-j1"], ["a", "-j5"], ["-", "-j2"], ["parts", "-j3"],
                      [self.write("a.gz", gzip.compress(text, 1)), "-j2"]]
            with self.subTest(name):
                cases = {self.packed(name, *recipe, "-j", threads) for threads in (1, 4)}
                cases |= {self.packed(name, "convert", *words, stdin=text) for words in inputs}
                rows = {self.packed(name, "solve", "--columns", "n,x,best_region,status", *words,
                                    stdin=text) for words in inputs}
                self.assertEqual((len(cases), len(rows)), (1, 1))

    def test_numbered_files_have_the_bytes_of_single_ones(self):
        for form in ("json", "edges"):
            self.treecolor("gen", "--count", 4000, "--format", form, "-o", "a")
            self.packed("all.gz", "convert", "a", "--to", form, "--gzip", "-j1")
            self.treecolor("convert", "a", "a", "a", "--to", form, "--gzip", "--cases-per-file",
                           4000, "-o", "d", "-j3")
            self.assertTrue([path.read_bytes() for path in (self.folder / "d").iterdir()]
                            == [self.read("all.gz")] * 3)

    def test_text_that_hardly_compresses_still_fits_the_blocks(self):
        noise = gzip.compress(json_lines(1000), mtime=0) * 8
        id = bytes(byte for byte in noise if byte >= 32 and byte not in b'"\\')
        id = id.decode("latin-1").encode()
        self.write("a", b'{"root":[1],"x":1,"id":"%s"}' % id)
        self.treecolor("solve", "a", "-o", "out.gz")
        self.assertEqual(b"".join(map(gzip.decompress, bgzf_blocks(self.read("out.gz")))),
                         self.treecolor("solve", "a").stdout)


class ProgressTest(ProgramTest):
    def watch(self, *words, on_terminal=True, **more):
        """Standard error of a run that is held up, by a slow reader, for longer than a redraw."""
        screen, device = pty.openpty() if on_terminal else os.pipe()
        self.addCleanup(os.close, screen)
        process = self.start("solve", "--no-header", *words, stderr=device, **more)
        os.close(device)
        process.stdout.read(1)
        time.sleep(0.15)
        shown, open_ends = b"", [screen, process.stdout.fileno()]
        while open_ends:
            for end in select.select(open_ends, [], [])[0]:
                try:
                    data = os.read(end, 1 << 16)
                except OSError:  # how a terminal reports its end
                    data = b""
                shown += data if end == screen else b""
                if not data:
                    open_ends.remove(end)
        self.assertEqual(process.wait(PATIENCE), 0)
        return shown.decode()

    def setUp(self):
        super().setUp()
        self.write("a", json_lines(20000))

    def test_a_terminal_sees_share_rate_and_time_left_and_then_the_summary_alone(self):
        shown = self.watch("a")
        self.assertRegex(shown, r"\r *\d+% .* MB/s.* \d+:\d\d left")
        self.assertRegex(shown, r"\r\033\[Ktreecolor: 20000 ok rows[^\r]*\r\n\Z")

    def test_a_pipe_has_a_rate_but_no_share(self):
        with subprocess.Popen(["cat", "a"], cwd=self.folder, stdout=subprocess.PIPE) as cat:
            shown = self.watch(stdin=cat.stdout)
        self.assertRegex(shown, r"\r[^%\r]* MB/s[^%\r]*\033\[K")

    def test_there_is_no_bar_when_quiet_or_redirected(self):
        self.assertEqual(self.watch("a", "-q"), "")
        self.assertRegex(self.watch("a", on_terminal=False), r"\Atreecolor: [^\r\n\033]*\n\Z")


if __name__ == "__main__":
    unittest.main()
