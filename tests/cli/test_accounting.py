"""What a script can ask of a run: --summary, --require and --line-buffered."""
import json
import select
import zlib

from support import PATIENCE, ProgramTest, has_libarchive
from support.corpora import CLASSIC, gzipped, json_lines, tarred

BROKEN_DOCUMENT = "[\n" + CLASSIC + ", oops, " + CLASSIC + "]"


class Summary(ProgramTest):
    def test_it_counts_every_file_and_names_all_that_are_left_out(self):
        self.write("d/1.jsonl", json_lines(20000) + b'{"root":[1],"x":1,"expected":true}\n')
        self.write("d/2.json", BROKEN_DOCUMENT)
        self.write("d/3.gz", gzipped(CLASSIC.encode())[:-1])
        self.write("d/4.txt", "")
        for number in range(30):
            self.write(f"d/{number:02}.md", "")
        for threads in (1, 7):
            rows = self.solve("d", "--summary", "s.json", "-j", threads, code=3)
            summary = json.loads(self.read("s.json"))
            self.assertEqual([tuple(each.values()) for each in summary["files"]],
                             [("d/1.jsonl", 20001, 20000, True), ("d/2.json", 2, 1, False),
                              ("d/3.gz", 2, 1, False), ("d/4.txt", 0, 0, True)])
            self.assertEqual(summary["statuses"],
                             {"ok": 20002, "wrong-answer": 1, "syntax": 1, "unreadable": 1})
            self.assertEqual((summary["rows"], summary["answers"], summary["blue_wins"]),
                             (len(rows), 1, sum(row["blue_wins"] == "true" for row in rows)))
            self.assertEqual([each["file"] for each in summary["left_out"]],
                             [f"d/{number:02}.md" for number in range(30)])


class Require(ProgramTest):
    def test_answers(self):
        text = '{"root":[1],"x":1}\n{"root":[1],"x":1,"answer":0}\n{"root":[1],"n":2,"x":1}'
        self.assertEqual(self.cells("status", "--require", "answers", stdin=text, code=1),
                         ["constraint", "ok", "n-mismatch"])

    def test_all(self):
        files = {"a.jsonl": CLASSIC.encode(), "b.json": BROKEN_DOCUMENT.encode(),
                 "c.txt": b"Only prose.", "d.md": b"", ".hidden": b""}
        for name, data in files.items():
            self.write(f"d/{name}", data)
        for source in ["d", *[self.write("a.tar", tarred(files))] * has_libarchive()]:
            self.solve(source, code=1)
            rows = self.solve(source, "--require", "all", code=3)
            self.assertEqual([row["file"][len(source) + 1:] for row in rows
                              if row["status"] == "unreadable"], ["b.json", "c.txt", "d.md"])


class LineBuffered(ProgramTest):
    def converse(self, words, unpack):
        process = self.start("solve", "--line-buffered", "--no-header", "--columns",
                             "case_no,status", *words)
        for number, (line, status) in enumerate([('{"root":[1\n', "syntax"), (CLASSIC, "ok"),
                                                 ('\n{"root":[1],"x":2}\r\n', "x-absent")] * 3, 1):
            process.stdin.write(line.encode())
            self.assertTrue(select.select([process.stdout], [], [], PATIENCE)[0])
            self.assertEqual(unpack(process.stdout.read(1000)).decode(), f"{number},{status}\n")
        process.stdin.close()
        self.assertEqual(process.wait(PATIENCE), 1)

    def test_each_row_comes_before_the_next_line(self):
        for threads in (1, 2, 7):
            self.converse(["-j", threads], bytes)

    def test_also_through_compression(self):
        (self.folder / "out.gz").symlink_to("/dev/stdout")
        self.converse(["-o", "out.gz"], lambda block: zlib.decompress(block, wbits=31))

    def test_the_rows_are_the_same(self):
        for text in (json_lines(9000), gzipped(json_lines(9000)), b"root,x\n[1],1\n",
                     json.dumps([{"root": [1], "x": 1}], indent=1), '{\n"root":[1],\n"x":1}\n'):
            self.assertEqual(self.solve("--line-buffered", stdin=text), self.solve(stdin=text))
