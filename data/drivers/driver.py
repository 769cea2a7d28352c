"""Calls a solution in LeetCode's form, as driver.c does."""
from __future__ import annotations

import json
import os
import sys
from typing import Any

# In this order, since later names hide earlier ones.
MODULES = ("typing string re math bisect heapq copy random operator itertools functools "
           "collections").split()


class TreeNode:
    def __init__(self, val: int = 0, left: TreeNode | None = None,
                 right: TreeNode | None = None) -> None:
        self.val = val
        self.left = left
        self.right = right


def load_solution() -> dict[str, Any]:
    names: dict[str, Any] = {"__name__": "solution", "TreeNode": TreeNode, "sys": sys}
    imports = "".join(f"from {module} import *\n" for module in MODULES)
    exec(imports + "import " + ", ".join(MODULES) + "\nfrom builtins import pow", names)
    sys.modules["solution"] = sys.modules["__main__"]  # where dataclasses look for it
    with open("solution.py", "rb") as source:
        exec(compile(source.read(), "solution.py", "exec", dont_inherit=True), names)
    return names


def build_tree(array: list[int | None], node_type: Any) -> Any:
    nodes = [node_type(array[0])]
    for slot, label in enumerate(array[1:]):
        if label is not None:
            nodes.append(node_type(label))
            setattr(nodes[slot // 2], "right" if slot % 2 else "left", nodes[-1])
    return nodes[0]


def main() -> None:
    verdicts = os.dup(1)
    os.dup2(2, 1)
    names = load_solution()
    for array, n, x in zip(sys.stdin, sys.stdin, sys.stdin):
        solve = (names["Solution"]().btreeGameWinningMove if "Solution" in names
                 else names["btreeGameWinningMove"])
        wins = solve(build_tree(json.loads(array), names["TreeNode"]), int(n), int(x))
        os.write(verdicts, b"true\n" if wins else b"false\n")


if __name__ == "__main__":
    main()
