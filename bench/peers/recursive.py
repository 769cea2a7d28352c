"""The usual LeetCode solution, node objects and recursion, made to print what
`treecolor solve --no-header` does for valid JSON Lines."""
from __future__ import annotations

import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor


class Node:
    __slots__ = ("label", "left", "right")

    def __init__(self, label: int) -> None:
        self.label = label
        self.left: Node | None = None
        self.right: Node | None = None


def build(entries: list[int | None]) -> Node | None:
    nodes = [None if label is None else Node(label) for label in entries]
    children = iter(nodes[1:])
    for node in filter(None, nodes):
        node.left, node.right = next(children, None), next(children, None)
    return nodes[0]


def solve(root: Node | None, n: int, x: int) -> str:
    regions: list[tuple[int, str, Node | None]] = []

    def count(node: Node | None, parent: Node | None) -> int:
        if node is None:
            return 0
        left, right = count(node.left, node), count(node.right, node)
        if node.label == x:
            regions.extend([(left, "left", node.left), (right, "right", node.right),
                            (n - 1 - left - right, "parent", parent)])
        return left + right + 1

    count(root, None)
    score, name, move = max(regions, key=lambda region: region[0])
    sizes = ",".join(str(region[0]) for region in regions)
    best = f"{name},{move.label}" if move else ","
    return f"{n},{x},{sizes},{best},{score},{n - score},{'true' if 2 * score > n else 'false'}"


def solve_file(path: str) -> None:
    with open(path, "rb") as lines:
        for case_no, line in enumerate(lines, 1):
            record = json.loads(line)
            cells = solve(build(record["root"]), record["n"], record["x"])
            sys.stdout.write(f"{path},{case_no},,{cells},,ok,\n")


if __name__ == "__main__":
    # A path of a million nodes needs both of these, and only a new thread gets the larger stack.
    sys.setrecursionlimit(10 ** 8)
    threading.stack_size(1 << 30)
    ThreadPoolExecutor().submit(solve_file, sys.argv[1]).result()
