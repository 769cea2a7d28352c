"""`treecolor stats`, against sums over the rows of `solve`."""
import collections
import html.parser
import json
import os
import pty
import random
import unicodedata

from support import ProgramTest, is_sanitized, parse_csv
from support.corpora import gzipped
from support.solver import random_case
from test_keep import HOSTILE, guarded

SIZES = ("n", "left_size", "right_size", "parent_size")
MARKUP = ['<script>alert("a")</script>', "</table><img src=x>", "&amp;", "\u202eabc"]


def sums(rows):
    solved = [row for row in rows if row["n"]]
    made = {"rows": len(rows), "solved": len(solved),
            "blue_wins": sum(row["blue_wins"] == "true" for row in solved),
            "answers": sum(row["expected"] != "" for row in solved),
            "wrong_answers": sum(row["status"] == "wrong-answer" for row in solved)}
    for region in "left", "right", "parent", "child":
        made[f"best_{region}"] = sum(row["best_region"] == region for row in solved)
    for name in SIZES:
        values = [int(row[name]) for row in solved if row[name]]
        made[f"{name}_min"] = min(values, default=None)
        made[f"{name}_mean"] = float(f"{sum(values) / len(values):.15g}") if values else None
        made[f"{name}_max"] = max(values, default=None)
    return made


def in_order(cell):
    try:
        return 1, float(cell)
    except ValueError:
        return (2, cell.encode()) if cell else (0,)


def with_keys(keys):
    return "".join(json.dumps({"root": [1], "x": 1, "k": key}) + "\n" for key in keys)


class Stats(ProgramTest):
    def stats(self, *words, **more):
        return parse_csv(self.treecolor("stats", *words, **more).stdout.replace(b"\0", b"<NUL>"))

    def make_corpus(self):
        luck = random.Random(1)
        cases = [random_case(luck, luck.choice([1, 2, luck.randint(1, 140)])) for _ in range(300)]
        lines = [luck.choice(cases).as_json(
            meta={"model": luck.choice(["a", "b", 9, 10, -0.5, None]), "run": luck.randrange(9000)},
            **luck.choice([{}, {"expected": True}, {"expected": False}, {"n": 3}, {"x": 0}]))
            for _ in range(3000 if is_sanitized() else 18000)]
        for part in range(3):
            text = ("".join(lines[part::3]) + "{broken\n").encode()
            self.write(f"d/{part}.jsonl", gzipped(text) if part else text)
        self.write("d/star.in", "2\n4 1\n1 2\n1 3\n1 4\n1 1\n")
        rows = self.solve("d", "--columns", "all", "--keep", "meta.model,meta.run", code=1)
        return [{**row, "size": row["n"] and str(1 << int(row["n"]).bit_length() - 1),
                 "by_blue_wins": row["blue_wins"]} for row in rows]

    def test_it_equals_sums_over_the_rows_on_any_threads(self):
        rows = self.make_corpus()
        for keys in [], ["meta.model", "size"], ["status", "height", "file"], ["meta.run"], [
                "by_blue_wins", "best_region"]:
            groups = collections.defaultdict(list)
            for row in rows:
                groups[tuple(row[key] for key in keys)].append(row)
            wanted = [[*zip(keys, cells), *sums(groups[cells]).items()]
                      for cells in sorted(groups, key=lambda cells: list(map(in_order, cells)))]
            words = ["--by", ",".join(keys).replace("by_", "")] * bool(keys)
            for threads in 1, 2, 13:
                got = [[(name, cell if name in keys else json.loads(cell or "null"))
                        for name, cell in row.items()]
                       for row in self.stats("d", "-j", threads, *words, code=1)]
                self.assertTrue(got == wanted, (keys, threads))

    def test_json_has_the_same_counts_and_histograms(self):
        rows = self.make_corpus()
        report = json.loads(self.treecolor("stats", "d", "--json", "--by", "meta.model", "-j3",
                                           code=1).stdout)
        self.assertEqual([group["meta.model"] for group in report["groups"]],
                         [None, -0.5, 9, 10, "a", "b"])
        for group in report, *report["groups"]:
            own = [row for row in rows if row["meta.model"] == str(group["meta.model"] or "")
                   ] if group is not report else rows
            self.assertEqual({name: group[name] for name in sums([])}, sums(own))
            for name in SIZES:
                values = [int(row[name]) for row in own if row[name]]
                bins = group["histograms"][name]["bins"]
                self.assertEqual(sum(each["cases"] for each in bins), len(values))
                self.assertEqual([each["cases"] for each in bins],
                                 [sum(each["min"] <= value <= each["max"] for value in values)
                                  for each in bins])
            tenths = collections.Counter(max(1, -(-10 * int(row["blue_score"]) // int(row["n"])))
                                         for row in own if row["n"])
            shares = group["histograms"]["largest_share"]["bins"]
            self.assertEqual([each["cases"] for each in shares],
                             [tenths[tenth] for tenth in range(1, 11)])

    def test_no_rows_give_one_group_or_none(self):
        self.assertEqual([row["rows"] for row in self.stats()], ["0"])
        self.assertEqual(self.stats("--by", "size"), [])

    def test_numbers_sort_by_value_and_a_hash_as_text(self):
        keys = ["", -1e3, -2, "007", 8, "9", 10, 2 ** 62, 2 ** 62 + 1, "A", "a", "é"]
        got = self.stats("--by", "k", stdin=with_keys(keys[::-1]))
        self.assertEqual([row["k"] for row in got], list(map(str, keys)))
        corpus = self.treecolor("gen", "--count", 20000).stdout
        hashes = [row["shape_hash"] for row in self.stats("--by", "shape_hash", stdin=corpus)]
        self.assertEqual(hashes, sorted(set(self.cells("shape_hash", stdin=corpus))))

    def test_hostile_keys_stay_text(self):
        keys = [key for key in HOSTILE + MARKUP if key]
        self.write("a", with_keys(keys))
        cells = [row["k"].replace("<NUL>", "\0") for row in self.stats("a", "--by", "k")]
        self.assertCountEqual(cells, map(guarded, keys))

        done = self.treecolor("stats", "a", "--by", "k", "--json", "--html", "page.html")
        self.assertCountEqual([group["k"] for group in json.loads(done.stdout)["groups"]], keys)
        self.assertNotRegex(done.stdout.decode(), "[\0-\t\x0b-\x1f\x7f-\x9f]")

        tags, texts, page = set(), set(), html.parser.HTMLParser()
        page.handle_starttag, page.handle_data = lambda tag, _: tags.add(tag), texts.add
        page.feed(self.read("page.html").decode())
        self.assertTrue(tags.isdisjoint({"script", "img"}) and texts.issuperset(MARKUP))

    def test_a_terminal_gets_aligned_tables_that_fit(self):
        self.write("a", with_keys(["\x1b[2J", "\x9b1m", "a\nb", "树树", "e\u0301", 5]))
        screen, device = pty.openpty()
        with open(screen, "rb") as shown:
            self.treecolor("stats", "a", "--by", "k", stdout=device, env={"COLUMNS": "70"})
            os.write(device, b"END")
            text = b""
            while not text.endswith(b"END"):
                text += shown.read1()
            os.close(device)
        tables = [table.splitlines() for table in text[:-3].decode().split("\r\n\r\n")]
        self.assertEqual([word for table in tables for word in table[0].split()[1:]],
                         list(sums([])))
        for lines in tables:
            self.assertEqual(len(lines), 7)
            self.assertTrue("".join(lines).isprintable())
            width, = {sum((unicodedata.east_asian_width(each) == "W") + 1
                          for each in line if not unicodedata.combining(each)) for line in lines}
            self.assertLessEqual(width, 70)

    def test_more_than_a_million_groups_are_refused(self):
        if is_sanitized():
            self.skipTest("too slow under a sanitizer")
        self.write("a", '{"root":[1],"x":1}\n' * 1000001)
        done = self.treecolor("stats", "a", "--by", "line", "-o", "out.csv", code=2)
        self.assertIn(b"million", done.stderr)
        self.assertFalse((self.folder / "out.csv").exists())

    def test_own_names_that_clash_need_another(self):
        text = '{"root":[1],"x":1,"size":"big","rows":4}'
        self.assertEqual(list(self.stats("--by", "own=size,size", stdin=text)[0].values())[:2],
                         ["big", "1"])
        for names in "rows", "n,n", "a,A", "n=a", "size=a", "", "a,":
            self.assertIn(b"--by", self.treecolor("stats", "--by", names, code=2).stderr)
        self.assertIn(b"'typo'", self.treecolor("stats", "--by", "typo", stdin=text).stderr)

    def test_outputs_get_their_names_only_if_all_was_read(self):
        self.write("a", with_keys("a"))
        words = "stats", "a", "absent", "-o", "s.csv", "--html", "s.html"
        self.treecolor(*words, code=3)
        self.assertEqual(sorted(os.listdir(self.folder)), ["a", "s.csv.partial", "s.html.partial"])
        self.treecolor(*words, "--keep-going", code=3)
        self.assertEqual(parse_csv(self.read("s.csv"))[0]["rows"], "2")
        self.treecolor("stats", "a", "--html", "a", code=2)
