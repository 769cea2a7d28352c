"""Files that cannot be read, or not as they are, are named for what they are."""
import gzip
import os
import pty
import struct
import subprocess
import unittest
import zipfile

from support import ProgramTest, as_bytes, has_libarchive
from support.corpora import CLASSIC, gzipped, json_lines, zipped


class FolderTest(ProgramTest):
    def test_shards_are_read(self):
        inputs = [
            "000000_0", "a.jsonl-00001-of-00002", "data-00001-of-00002", "part-00000",
            "part-r-00001.gz"]
        for name in inputs + ["_SUCCESS", "part-00000.parquet", "notes-2"]:
            self.write("d/" + name, gzipped(CLASSIC.encode()))
        self.assertEqual(self.cells("file", "d"), ["d/" + name for name in inputs])

    def test_a_file_that_is_also_named_is_not_left_out(self):
        for name in ("d/input1.txt", "d/output1.txt", "d/b.log", "d/.c"):
            self.write(name, CLASSIC)
        self.assertIn(b"d/b.log", self.treecolor("solve", "d").stderr)
        for words in ([], ["--require", "all"]):
            done = self.treecolor("solve", "./d/b.log", "d", "d/.c", "d/output1.txt", *words)
            self.assertNotIn(b"left out", done.stderr)
            self.assertEqual(done.stdout.count(b",ok,"), 4)

    def test_a_title_may_be_named_like_our_columns(self):
        for title in ("Centroid", "Height, leaves"):
            name = self.write("d/a.txt", f"{title}\n[1,2,3]\n3\n2\n")
            for words in (["d"], [name, "--format", "text"]):
                self.assertEqual(self.cells("x", *words), ["2"])
            self.treecolor("solve", "d", "-o", name, code=2)

    def test_a_link_that_cannot_be_followed_is_unreadable(self):
        self.write("d/a.jsonl", CLASSIC)
        (self.folder / "d/more").symlink_to("gone")
        (self.folder / "d/ring").symlink_to("ring")
        (self.folder / "d/.lock").symlink_to("gone")
        self.assertEqual(self.cells("file,status", "d", code=3),
                         ["d/a.jsonl,ok", "d/more,unreadable", "d/ring,unreadable"])

    def test_a_folder_that_cannot_be_searched_is_unreadable(self):
        self.write("d/a.jsonl", CLASSIC)
        self.write("d/shut/inner/b.jsonl", CLASSIC)
        self.folder.chmod(0o755)
        (self.folder / "d/shut").chmod(0o744 if os.geteuid() == 0 else 0o644)
        self.addCleanup((self.folder / "d/shut").chmod, 0o755)
        with open(self.program, "rb") as program:  # whose own folder may be shut to others
            self.program = f"/proc/self/fd/{program.fileno()}"
            rows = self.cells("file,status", "d", code=3, pass_fds=[program.fileno()],
                              user=65534 if os.geteuid() == 0 else None)
        self.assertEqual(rows, ["d/a.jsonl,ok", "d/shut/inner,unreadable"])

    def test_a_file_that_changes_gives_no_row_of_its_new_text(self):
        old, new = (b'{"id":"%s","root":[1,2,3],"x":1}\n' % word for word in (b"old", b"new"))
        for pack in (bytes, lambda text: gzip.compress(text, 0)):
            for count in (400_000, 500_000):
                name = self.write("a", pack(old * 400_000))
                os.utime(self.folder / name, (0, 0))
                process = self.start("solve", "-q", "-j2", "--no-header", name, bufsize=-1)
                first = process.stdout.readline()  # the full pipe then holds the run back
                with open(self.folder / name, "r+b") as file:
                    file.write(pack(new * count))
                rows = first + process.stdout.read()
                self.assertEqual(process.wait(), 3)
                self.assertNotIn(b",new,", rows)
                self.assertIn(b"unreadable,the file changed", rows.splitlines()[-1])


def with_field(data, offsets, value):
    """A zip of one member, with a field set in its local and its central header."""
    data = bytearray(data)
    data[offsets[0]] = data[data.index(b"PK\1\2") + offsets[1]] = value
    return bytes(data)


class ContainerTest(ProgramTest):
    def check(self, data, cure):
        for words, stdin in (([self.write("a", data)], b""), ([], data)):
            row, = self.solve(*words, stdin=stdin, code=3)
            self.assertRegex(row["message"], cure)
            self.assertNotRegex(row["message"], "damage|truncated")

    def need_libarchive(self):
        if not has_libarchive():
            self.skipTest("this build has no libarchive")

    def test_other_kinds_of_file_are_named(self):
        kinds = {
            b"PAR1\x15\x04": "Parquet", b"ARROW1\0\0": "Arrow", b"\xff\xff\xff\xff\x10\1": "Arrow",
            b"7z\xbc\xaf\x27\x1c": "7z", b"Rar!\x1a\x07\1\0": "rar", b"\x04\x22\x4d\x18": "lz4",
            b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1": "spreadsheet.*CSV",
            zipped({"[Content_Types].xml": "<a/>"}): "spreadsheet.*CSV",
            b"version https://git-lfs.example/spec/v1\nsize 9\n": "LFS"}
        for data, cure in kinds.items():
            self.check(data, cure)
            self.check(gzipped(data), cure)

    def test_what_libarchive_cannot_do_is_no_damage(self):
        self.need_libarchive()
        data = zipped({"a.jsonl": json_lines(9)})
        self.check(with_field(data, (8, 10), 9), "Deflate64")
        self.check(with_field(data, (6, 8), 1), "encrypted")
        frame = b"\x28\xb5\x2f\xfd\0" + bytes([(31 - 10) << 3]) + b"\x09\0\0\n"  # a 2 GiB window
        self.check(frame, "zstd window")

    def test_zstd_may_start_with_any_skippable_frames(self):
        self.need_libarchive()

        def skippable(number, length):
            return struct.pack("<II", 0x184D2A50 + number, length) + b"x" * length

        frame = subprocess.run(["zstd"], input=as_bytes(CLASSIC), stdout=subprocess.PIPE,
                               check=True).stdout
        for start in [*(skippable(number, number) for number in range(16)),
                      skippable(3, 300_000), skippable(1, 9) * 9000]:
            self.assertEqual(self.cells("status", stdin=start + frame), ["ok"], start[:8])
        self.assertEqual(self.cells("status", stdin=skippable(0, 4)), [])

    def test_a_file_cut_just_after_its_magic_number_is_truncated(self):
        self.need_libarchive()
        for data in b"\x28\xb5\x2f\xfd", b"\x5f\x2a\x4d\x18\x09", b"\xfd7zXZ\0", b"BZh91AY&SY":
            row, = self.solve(stdin=data, code=3)
            self.assertIn("damaged or truncated", row["message"], data)

    def test_a_link_in_a_zip_is_unreadable(self):
        self.need_libarchive()
        with zipfile.ZipFile(self.folder / "a.zip", "w") as archive:
            link = zipfile.ZipInfo("a.jsonl")
            link.external_attr = 0o120777 << 16
            archive.writestr(link, "b.jsonl")
            archive.writestr("b.jsonl", CLASSIC)
        rows = self.solve("a.zip", code=3)
        self.assertEqual([row["status"] for row in rows], ["unreadable", "ok"])
        self.assertIn("link", rows[0]["message"])

    def test_the_members_before_a_damaged_directory_keep_their_rows(self):
        self.need_libarchive()
        data = zipped({"a.jsonl": CLASSIC, "b.jsonl": CLASSIC}).rsplit(b"PK\1\2", 1)
        self.assertEqual(self.cells("status", self.write("a", b"PX\1\2".join(data)), code=3),
                         ["ok", "ok", "unreadable"])

    def test_two_zips_that_were_joined_are_unreadable(self):
        self.need_libarchive()
        data = zipped({"a.jsonl": CLASSIC}) * 2
        for words, stdin in (([self.write("a", data)], b""), ([], data)):
            self.assertEqual(self.cells("status", *words, stdin=stdin, code=3)[-1], "unreadable")


class EscapeTest(ProgramTest):
    RECORD = r'{"id":"a\u001b[2J\u009b\ufffeb","root":[1],"x":1}'

    def test_no_control_character_reaches_a_terminal(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        self.treecolor("solve", "--verbatim", stdin=self.RECORD, stdout=theirs,
                       stderr=subprocess.PIPE)
        shown = b""
        while b",ok," not in shown:
            shown += os.read(ours, 4096)
        self.assertIn(b",a?[2J??b,", shown)
        self.assertEqual(self.cells("id", stdin=self.RECORD), ["a\x1b[2J\x9b\ufffeb"])

    def test_a_drawing_holds_only_what_xml_allows(self):
        self.assertIn(b"a?[2J??b", self.treecolor("explain", "--dot", stdin=self.RECORD).stdout)


if __name__ == "__main__":
    unittest.main()
