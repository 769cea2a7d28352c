"""`treecolor explain`: the picture accounts for every node, fits, and tells the truth."""
import fcntl
import json
import os
import pty
import random
import re
import struct
import subprocess
import termios
from xml.etree import ElementTree

from support import TOP, ProgramTest

CLASSIC = ["--tree", "[1,2,3,4,5,6,7,8,9,10,11]", "--x", 3]
PLAIN = {"LC_ALL": "C.UTF-8", "COLUMNS": "", "LINES": "", "NO_COLOR": "", "TERM": "xterm"}


def items_of(text):
    """The labels that a drawing shows, and the sizes of its folds."""
    drawing = re.sub(r"[a-z]+: \d+", "", text.split("\n\n")[1])
    return ([int(label) for label in re.findall(r"(?<![+\d])-?\d+", drawing)],
            [int(size) for size in re.findall(r"\+(\d+)", drawing)])


def words_of(text):
    return " ".join(text.split())


def random_parents(luck, n):
    """For each label from 2 on, its parent: a path, a star, or something in between."""
    reach = luck.choice([1, 2, 5, n])
    hubs = luck.choice([n, n, 3])
    return {label: min(luck.randint(max(1, label - reach), label - 1), hubs)
            for label in range(2, n + 1)}


def edge_list(parents, x):
    return f"{len(parents) + 1} {x}\n" + "".join(f"{u} {v}\n" for u, v in parents.items())


def distances(parents, origin):
    neighbours = {label: [] for label in [1, *parents]}
    for child, parent in parents.items():
        neighbours[child].append(parent)
        neighbours[parent].append(child)
    steps, queue = {origin: 0}, [origin]
    for label in queue:
        for neighbour in neighbours[label]:
            if neighbour not in steps:
                steps[neighbour] = steps[label] + 1
                queue.append(neighbour)
    return steps


def score(parents, x, y):
    from_x, from_y = distances(parents, x), distances(parents, y)
    return sum(from_y[label] < from_x[label] for label in from_x)


def result(blue, red):
    if blue == red:
        return f"A draw, {blue} to {red},"
    return f"Blue wins, {blue} to {red}." if blue > red else f"Red wins, {red} to {blue}."


class ExplainTest(ProgramTest):
    def explain(self, *words, env=None, **more):
        done = self.treecolor("explain", *words, env={**PLAIN, **(env or {})}, **more)
        return done.stdout.decode()


class Drawing(ExplainTest):
    def drawing(self, *words, **env):
        return self.explain(*words, env=env).split("\n\n")[1].split("\n")

    def test_the_classic_case(self):
        self.assertEqual(self.drawing(*CLASSIC), [
            "               (1)",
            "         parent: 8 nodes",
            "     ┌──────────┴──────────┐",
            "     2                    [3]",
            " ┌───┴───┐          ┌──────┴──────┐",
            " 4       5          6             7",
            " │       │    left: 1 node  right: 1 node",
            "┌┴─┐   ┌─┴─┐",
            "8  9  10  11"])

    def test_an_only_child_leans_to_its_side_in_ascii_too(self):
        self.assertEqual(self.drawing("--tree", "[1,null,2,3]", "--x", 1, LC_ALL="C"), [
            "    [1]",
            "     '-.",
            "      (2)",
            "right: 2 nodes",
            "     .-'",
            "     3"])

    def test_a_narrow_screen_gets_an_outline(self):
        self.assertEqual(self.drawing("--tree", "[1,2,3,4,5,6,7]", "--x", 3, COLUMNS="19"), [
            "(1)",
            "│ parent: 4 nodes",
            "├─2",
            "│ ├─4",
            "│ └─5",
            "└─[3]",
            "  ├─6  left: 1 node",
            "  └─7",
            "      right: 1 node"])

    def test_every_node_is_drawn_or_folded_once_and_all_fits(self):
        luck = random.Random(1)
        for _ in range(80):
            n = luck.choice([luck.randint(2, 31), luck.randint(32, 140), luck.randint(141, 3000)])
            parents = random_parents(luck, n)
            x, y = luck.sample(range(1, n + 1), 2)
            columns, rows = luck.choice([(80, 24), (45, 32), (200, 60), (2000, 500)])
            text = self.explain("--y", y, stdin=edge_list(parents, x),
                                env={"COLUMNS": str(columns), "LINES": str(rows)})
            labels, folds = items_of(text)
            self.assertEqual((len(set(labels)), len(labels) + sum(folds)), (len(labels), n), text)
            self.assertLessEqual({1, x, y, parents.get(x, 1)}, set(labels), text)
            self.assertLessEqual(max(map(len, text.split("\n"))), columns, text)
            self.assertEqual("not drawn" in text, bool(folds), text)
            if n > 31:
                self.assertLess(text.count("\n"), rows, text)
            elif columns >= 80:
                self.assertEqual(folds, [], text)

    def test_no_screen_is_too_narrow(self):
        labels = [-2**63 + i for i in range(40)]
        for columns in (1, 7, 20, 33):
            text = self.explain("--tree", json.dumps(labels), "--x", labels[9],
                                env={"COLUMNS": str(columns)})
            self.assertLessEqual(max(map(len, text.split("\n"))), columns)
            self.assertIn(f"[{labels[9]}]", text.split("red")[0].replace("\n", ""))

    def test_a_million_nodes_fit_a_screen(self):
        for shape in ("path", "random"):
            self.treecolor("gen", "--count", 1, "--nodes", 999999, "--shape", shape, "-o", "big")
            text = self.explain("big")
            labels, folds = items_of(text)
            self.assertEqual(len(labels) + sum(folds), 999999)
            self.assertLess(text.count("\n"), 24)

    def in_terminal(self, columns, **env):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        self.treecolor("explain", *CLASSIC, env={**PLAIN, **env}, stdout=theirs)
        os.write(theirs, b"\0")
        shown = b""
        while not shown.endswith(b"\0"):
            shown += os.read(ours, 65536)
        return shown[:-1].decode().replace("\r", "")

    def test_a_terminal_sets_the_width_and_colour_adds_nothing_else(self):
        plain = self.explain(*CLASSIC, env={"COLUMNS": "41"})
        coloured = self.in_terminal(41)
        self.assertNotEqual(coloured, plain)
        self.assertEqual(re.sub("\x1b\\[[\\d;]+m", "", coloured), plain)
        self.assertEqual(self.in_terminal(41, NO_COLOR="1"), plain)
        self.assertEqual(self.in_terminal(41, TERM="dumb"), plain)


class Words(ExplainTest):
    def test_scores_and_advice_match_brute_force(self):
        luck = random.Random(2)
        for _ in range(50):
            n = luck.randint(2, 10)
            parents = random_parents(luck, n)
            x, y = luck.sample(range(1, n + 1), 2)
            best = {red: max(score(parents, red, blue) for blue in range(1, n + 1))
                    for red in range(1, n + 1)}
            verdict, reply = (words_of(self.explain(*words, stdin=edge_list(parents, x)))
                              for words in ([], ["--y", y]))
            self.assertIn(result(best[x], n - best[x]), verdict)
            self.assertIn(result(score(parents, x, y), n - score(parents, x, y)), reply)
            move = int(re.search(r"\((\d+)\) blue's best move", verdict)[1])
            self.assertEqual(score(parents, x, move), best[x])
            centroid = min(best, key=best.get)
            self.assertIn("could not have chosen better" if best[centroid] == best[x] else
                          f"chosen node {centroid}, which holds blue to {best[centroid]} ", verdict)

    def test_with_a_reply_only_that_game_is_shown(self):
        luck = random.Random(3)
        for n in [11, *luck.choices(range(2, 600), k=40)]:
            parents = random_parents(luck, n)
            x, y = luck.sample(range(1, n + 1), 2)
            text, dot = (self.explain("--y", y, *words, stdin=edge_list(parents, x))
                         for words in ([], ["--dot"]))
            blue = [int(count) if fold else 1
                    for fold, count in re.findall(r"(\+?)(\d+)b", text.split("\n\n")[1])]
            shaded = re.findall(r'label="(\d+)(\\nnodes)?.*fillcolor="#(?:cfe6fa|2563c9)"', dot)
            self.assertEqual((1 + sum(blue), sum(int(count) if fold else 1
                                                 for count, fold in shaded)),
                             (score(parents, x, y),) * 2)
            for words in (text, dot):
                self.assertEqual(len(re.findall("Blue|Red|draw,", words)), 1)
                self.assertNotIn("best", words)

    def test_play_lists_every_move(self):
        self.assertEqual(self.explain("--tree", "[1,2,3,4,5]", "--x", 3, "--y", 4, "--play")
                         .partition("Best play:")[2].split(),
                         "1. red takes 3 2. blue takes 4 3. red takes 1 4. blue takes 2 "
                         "red passes from here on 5. blue takes 5".split())
        self.assertIn("red takes 7", self.explain("--tree", "[7]", "--x", 7, "--play"))
        self.assertIn("2. blue takes 1", self.explain(*CLASSIC, "--play"))

    def test_a_loss_says_that_blue_gets_one_region(self):
        self.assertIn("only one region", words_of(self.explain("--tree", "[1,2,3]", "--x", 1)))

    def test_one_node(self):
        words = words_of(self.explain("--tree", "[7]", "--x", 7))
        self.assertIn("Red wins, 1 to 0.", words)
        self.assertNotIn("best move", words)


class Choosing(ExplainTest):
    def test_every_format_and_spelling_gives_one_picture(self):
        def without_heading(*words, **more):
            return self.explain(*words, **more).split("\n\n", 1)[1]

        wanted = without_heading("--tree", "[1,2,3,null,null,4,5]", "--x", 3)
        for words in (["{1 2 3 # # 4 5}"], ["1, 2.0, 03, None, N, 4, 5"],
                      ["[1,2,3,-1,-1,4,5]", "--null", -1],
                      ["[1,2,#,#,3,4,#,#,5]", "--layout", "preorder"]):
            self.assertEqual(without_heading("--x", "3.0", "--tree", *words), wanted)
        for text in ('{"root":[1,2,3,null,null,4,5],"x":3}', "[1,2,3,null,null,4,5]\n5\n3",
                     'root,x\n"[1,2,3,null,null,4,5]",3', "5 3\n1 2\n3 1\n5 3\n3 4"):
            self.assertEqual(without_heading(stdin=text), wanted)

    def test_by_number_or_id_across_batches_and_files(self):
        def records(first, end):
            return "".join(json.dumps({"id": f"c{x}", "root": [0, x, 10**9], "x": x}) + "\n"
                           for x in range(first, end))

        self.write("d/a.jsonl", records(1, 20000) + "broken\n")
        self.write("d/b.jsonl", records(20001, 20100))
        for threads in (1, 3):
            for x, name in [(1, "a.jsonl, case 1,"), (19999, "a.jsonl, case 19999,"),
                            (20002, "b.jsonl, case 2,")]:
                for choice in (["--case", x], ["--id", f"c{x}"]):
                    self.assertIn(f"{name} id c{x}\nn = 3, x = {x};",
                                  self.explain("d", "-j", threads, *choice))
        self.assertIn("x = 1;", self.explain("d"))

    def test_a_doubted_case_is_drawn_with_its_problem(self):
        done = self.treecolor("explain", stdin='{"root":[1,2,3],"x":1,"expected":true}', code=1)
        self.assertIn(b"Red wins, 2 to 1.", done.stdout)
        self.assertRegex(done.stderr, b"^stdin:1: ")

    def test_what_cannot_be_explained_says_why(self):
        self.write("a.txt", "[1,2,2] 3 1\n[1,null,null,4] 2 1\n")
        for words, code, cause in [
                (["a.txt", "--case", 2], 1, "a.txt:2: value 4 has no parent"),
                (["a.txt", "--case", 3], 2, "has 2"), (["a.txt", "--id", "z"], 2, "'z'"),
                (["a.txt", "--case", 0], 2, "--case"), (["absent"], 3, "absent"), ([], 2, "has 0"),
                (["a.txt", "a.txt"], 2, "one"), (["a.txt", "--case", 1, "--id", "z"], 2, "--id"),
                (["a.txt", "--y", 1], 2, "red"), (["a.txt", "--y", 2], 2, "several"),
                (["a.txt", "--y", 9], 2, "no node"), (["a.txt", "--y", "1.5"], 2, "--y"),
                (["--tree", "[1]"], 2, "--x"), (["--x", "y"], 2, "--x"),
                (["a.txt", *CLASSIC], 2, "--tree"), (["--tree", "[1,", "--x", 1], 1, "--tree"),
                (["--tree", "[1,2]", "--x", 5], 1, "5")]:
            with self.subTest(words=words):
                done = self.treecolor("explain", *words, code=code)
                self.assertEqual(done.stdout, b"")
                self.assertIn(cause, done.stderr.decode())


class Graphviz(ExplainTest):
    def render(self, source, form):
        done = subprocess.run(["dot", f"-T{form}"], input=source.encode(), capture_output=True,
                              check=True)
        self.assertNotRegex(done.stderr, b"Error|Warning")
        return done.stdout.decode()

    def test_children_lie_on_their_sides(self):
        source = self.explain("--dot", "--tree", "[1,2,3,null,4,5]", "--x", 1)
        across = {int(label): float(x) for x, label in re.findall(
            r'^node n\d+ (\S+) \S+ \S+ \S+ "?(\d+)', self.render(source, "plain"), re.MULTILINE)}
        self.assertEqual(sorted(across, key=across.get), [2, 4, 1, 5, 3])

    def test_a_large_tree_is_folded(self):
        source = self.explain("--dot", stdin=edge_list(random_parents(random.Random(3), 5000), 77))
        items = re.findall(r'^  n\d+ \[label="(\d+)(\\nnodes)?', source, re.MULTILINE)
        self.assertLess(len(items), 60)
        self.assertEqual(sum(int(number) if folded else 1 for number, folded in items), 5000)

    def test_text_from_the_input_stays_text(self):
        record = json.dumps({"id": '"];\\N&lt;\x1b[2J', "root": [1, 2], "x": 1})
        picture = ElementTree.fromstring(self.render(self.explain("--dot", stdin=record), "svg"))
        self.assertIn('"];\\N&lt;?[2J', "".join(picture.itertext()))
        self.assertNotIn("\x1b", self.explain(stdin=record))

    def test_the_picture_in_the_manual_is_current(self):
        def texts(svg):
            return sorted(text.text for text in ElementTree.fromstring(svg).findall(".//{*}text"))

        self.assertEqual(texts((TOP / "docs/example.svg").read_text(encoding="utf-8")),
                         texts(self.render(self.explain("--dot", *CLASSIC), "svg")))
