"""The tests' own solver, on pointer trees, and random cases for it."""
import json


class Node:
    def __init__(self, label):
        self.label, self.left, self.right = label, None, None


def from_level(array):
    """The nodes in level order."""
    nodes = [Node(array[0])]
    for slot, label in enumerate(array[1:]):
        if label is not None:
            nodes.append(Node(label))
            setattr(nodes[slot // 2], "right" if slot % 2 else "left", nodes[-1])
    return nodes


def level_order(top):
    nodes = [top] if top else []
    for node in nodes:
        nodes += [child for child in (node.left, node.right) if child]
    return nodes


def height(top):
    level, levels = [top], 0
    while level:
        level = [child for node in level for child in (node.left, node.right) if child]
        levels += 1
    return levels


def regions(node, n):
    left, right = len(level_order(node.left)), len(level_order(node.right))
    return left, right, n - 1 - left - right


class Case:
    def __init__(self, array, x):
        self.array, self.x, self.nodes = array, x, from_level(array)
        self.n = len(self.nodes)
        self.regions = regions(next(node for node in self.nodes if node.label == x), self.n)
        self.wins = max(self.regions) > self.n // 2

    def as_json(self, **more):
        return json.dumps({"root": self.array, "x": self.x, **more}) + "\n"


def random_case(luck, n, labels=None):
    labels = luck.sample(labels or range(1, n + 1), n)
    array, unplaced, free, density = [labels[0]], labels[1:], 2, luck.choice([0.3, 0.6, 0.95])
    while unplaced:
        is_node = free == 1 or luck.random() < density
        array.append(unplaced.pop() if is_node else None)
        free += 1 if is_node else -1
    return Case(array + [None] * luck.choice([0, 0, 0, 1, 5]), luck.choice(labels))


def path_case(n):
    return Case([entry for label in range(1, n + 1) for entry in (label, None)], 1)


def as_edges(luck, case):
    """The text of `case` as an edge list, and the case that this text stands for."""
    neighbours = {node.label: [] for node in case.nodes}
    pairs = [luck.sample([node.label, child.label], 2)
             for node in case.nodes for child in (node.left, node.right) if child]
    root = case.array[0]
    pairs = [[{1: root, root: 1}.get(end, end) for end in pair] for pair in pairs]
    luck.shuffle(pairs)
    for u, v in pairs:
        neighbours[u].append(v)
        neighbours[v].append(u)
    array = [1]
    for label in array:
        if label:
            children = sorted(set(neighbours[label]) - set(array))
            array += (children + [None, None])[:2]
    text = "".join(f"{u} {v}\n" for u, v in [(case.n, case.x), *pairs])
    read = Case(array, case.x)
    read.edges = pairs
    return text, read
