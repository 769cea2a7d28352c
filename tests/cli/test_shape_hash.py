"""The column shape_hash, and `convert --slice`, which goes by it."""
import json
import random
import resource

from support import ProgramTest, is_sanitized
from support.solver import Case, as_edges, level_order, random_case


def shapes(n):
    """Every binary tree of so many nodes, as nested pairs."""
    return [(left, right) for size in range(n) for left in shapes(size)
            for right in shapes(n - 1 - size)] if n else [None]


def array_of(shape):
    nodes, array = [shape], []
    for node in nodes:
        array.append(node and len(array) + 1)
        nodes += node or []
    return array


def canonical(node, x):
    children = sorted(canonical(child, x) for child in (node.left, node.right) if child)
    return f"({'x' * (node.label == x)}{''.join(children)})"


def scrambled(luck, case):
    """With other labels, and some children swapped."""
    twin = Case(case.array, case.x)
    labels = dict(zip((node.label for node in twin.nodes), luck.sample(range(10 ** 12), twin.n)))
    array = [labels[twin.array[0]]]
    for node in twin.nodes:
        node.left, node.right = luck.sample([node.left, node.right], 2)
    for node in level_order(twin.nodes[0]):
        array += [child and labels[child.label] for child in (node.left, node.right)]
    return Case(array, labels[case.x])


class ShapeHash(ProgramTest):
    def hashes(self, cases, *words):
        return self.cells("shape_hash", *words, stdin="".join(case.as_json() for case in cases))

    def test_it_is_the_same_in_every_release(self):
        """By the formula in the manual."""
        def hash_of(node, x):
            word = sum(hash_of(child, x) for child in (node.left, node.right) if child)
            word += (node.label == x) + 0x9E3779B97F4A7C15
            for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
                word %= 2 ** 64
                word = (word ^ word >> shift) * factor
            return word

        luck = random.Random(1)
        cases = [Case([1], 1), *(random_case(luck, n) for n in range(1, 200))]
        self.assertEqual(self.hashes(cases),
                         [f"{hash_of(case.nodes[0], case.x):016x}" for case in cases])
        self.assertEqual(self.hashes(cases[:1]), ["910a2dec89025cc1"])

    def test_it_survives_relabelling_mirroring_and_any_format(self):
        luck = random.Random(2)
        cases = [random_case(luck, luck.randint(1, 300)) for _ in range(150)]
        wanted = self.hashes(cases)
        self.assertEqual(self.hashes([scrambled(luck, case) for case in cases]), wanted)
        self.assertEqual(self.hashes(cases, "--null", "0"), wanted)
        self.assertEqual([row["shape_hash"] for row in self.solve(
            "--columns", "all", stdin="".join(case.as_json() for case in cases))], wanted)
        texts, twins = zip(*(as_edges(luck, case) for case in cases))
        self.assertEqual(self.cells("shape_hash", stdin=f"{len(texts)}\n" + "".join(texts)),
                         self.hashes(twins))

    def test_it_tells_apart_all_small_cases_that_differ(self):
        arrays = [array_of(shape) for n in range(1, 9) for shape in shapes(n)]
        cases = [Case(array, x) for array in arrays for x in array if x]
        pairs = set(zip((canonical(case.nodes[0], case.x) for case in cases), self.hashes(cases)))
        self.assertEqual([len(set(side)) for side in zip(*pairs)], [len(pairs)] * 2)
        self.assertGreater(len(pairs), 500)

    def test_a_long_path_needs_no_stack(self):
        nodes = 200001 if is_sanitized() else 20000001
        small = {} if is_sanitized() else {
            "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_STACK, (256 << 10,) * 2)}
        text = b"[" + b"0,null," * (nodes - 1) + b"1]"
        self.write("a", b'{"x":1,"root":%s}\n' % text)
        self.write("b", b'{"x":1,"root":%s}\n' % text.replace(b"null,0", b"0,null", 1))
        first, second = self.cells("n,shape_hash", "-j1", "a", "b", **small)
        self.assertRegex(first, f"^{nodes},[0-9a-f]{{16}}$")
        self.assertEqual(first, second)

    def test_slices_divide_the_range_of_the_hash(self):
        luck = random.Random(3)
        cases = [random_case(luck, luck.randint(5, 40)) for _ in range(2000)]
        self.write("a", "".join(case.as_json(id=i) for i, case in enumerate(cases)))
        parts = [int(text, 16) * 100 >> 64 for text in self.hashes(cases)]
        self.assertEqual(set(parts), set(range(100)))
        for start, end in (0, 90), (90, 100), (33, 34):
            lines = self.treecolor("convert", "a", "--slice", f"{start}..{end}", "--summary",
                                   "s").stdout.splitlines()
            self.assertEqual([json.loads(line)["id"] for line in lines],
                             [i for i, part in enumerate(parts) if start <= part < end])
            self.assertEqual(json.loads(self.read("s"))["filtered"], len(cases) - len(lines))
        for text in "5", "..5", "5..", "5..5", "0..101", "-1..5", "0.5..1":
            self.treecolor("convert", "a", f"--slice={text}", code=2)
