"""Usage: treecolor_driver.py FILE FUNCTION

Calls a solution in LeetCode's form, as the driver in C does.
"""
from __future__ import annotations

import sys

sys.path.append(sys.path.pop(0))  # no helper hides a standard module

import __future__  # noqa: E402
import ast  # noqa: E402
import builtins  # noqa: E402
import json  # noqa: E402
import os  # noqa: E402
from types import ModuleType  # noqa: E402

# As on LeetCode, where later names hide earlier ones.
MODULES = ("typing string re datetime collections heapq bisect copy math random statistics "
           "itertools functools operator io sys json builtins").split()
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
LEAST_RECURSION_LIMIT = 550_000

failed_imports: list[Exception] = []


class TreeNode:
    def __init__(self, val: int = 0, left: TreeNode | None = None,
                 right: TreeNode | None = None) -> None:
        self.val = val
        self.left = left
        self.right = right


def usual_names() -> dict[str, object]:
    names = vars(sys.modules.setdefault("solution", ModuleType("solution")))
    imports = "".join(f"from {module} import *\n" for module in MODULES)
    exec(imports + "import " + ", ".join(MODULES), names)
    try:
        exec("import sortedcontainers\nfrom sortedcontainers import *", names)
    except ImportError:
        pass
    vars(builtins).update(TreeNode=TreeNode, xrange=range)  # helpers get them too
    return names


def calls_any(statement: ast.AST, functions: set[str]) -> bool:
    return any(getattr(node.func, "attr", getattr(node.func, "id", "")) in functions
               for node in ast.walk(statement) if isinstance(node, ast.Call))


def run_import(statement: ast.Import | ast.ImportFrom, names: dict[str, object]) -> None:
    """What cannot be imported stays as we have it, or undefined."""
    if isinstance(statement, ast.ImportFrom):
        statement.level = 0
    for alias in statement.names[:]:
        statement.names = [alias]
        try:
            exec(ast.unparse(statement).replace("from  import", "import"), names)
        except Exception as error:
            failed_imports.append(error)
            if alias.name == "TreeNode":
                names[alias.asname or alias.name] = TreeNode


def load_solution(path: str, function: str) -> dict[str, object]:
    """Runs the file, but for its demonstration: the statements that call the function are skipped,
    and others may fail once it is defined."""
    names = usual_names()
    callers = {function}
    is_defined = False
    with open(path, "rb") as source:
        statements = ast.parse(source.read(), path).body
    for statement in statements:
        if isinstance(statement, (ast.Import, ast.ImportFrom)):
            run_import(statement, names)
            continue
        if calls_any(statement, callers):
            if not isinstance(statement, DEFINITIONS):
                continue
            callers |= {statement.name} if isinstance(statement, ast.FunctionDef) else set()
        try:
            exec(compile(ast.Module([statement], []), path, "exec",
                         __future__.annotations.compiler_flag), names)
        except (Exception, SystemExit):
            defines = any(getattr(node, "name", "") == function for node in ast.walk(statement))
            if defines or not (is_defined or failed_imports):
                raise
        is_defined = is_defined or find_owner(names, function) is not None or function in names
    return names


def find_owner(names: dict[str, object], function: str) -> type | None:
    return next((each for each in (names.get("Solution"), *names.values())
                 if isinstance(each, type) and hasattr(each, function)), None)


def build_tree(array: list[int | None], node_type: type) -> object:
    nodes = [node_type(array[0])]
    for slot, label in enumerate(array[1:]):
        if label is not None:
            nodes.append(node_type(label))
            setattr(nodes[slot // 2], "right" if slot % 2 else "left", nodes[-1])
    return nodes[0]


def choose_node_type(own: object) -> type:
    """The solution's, unless that cannot be made from a label."""
    try:
        return own if isinstance(own, type) and own(1).val == 1 else TreeNode
    except (TypeError, AttributeError):
        return TreeNode


def main(path: str, function: str) -> None:
    cases, verdicts = os.fdopen(os.dup(0)), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    del sys.argv[1:]
    sys.setrecursionlimit(LEAST_RECURSION_LIMIT)
    names = load_solution(path, function)
    owner, node_type = find_owner(names, function), choose_node_type(names.get("TreeNode"))
    for array, n, x in zip(cases, cases, cases):
        sys.setrecursionlimit(LEAST_RECURSION_LIMIT + 4 * int(n))
        solve = getattr(owner() if owner else sys.modules["solution"], function)
        wins = solve(build_tree(json.loads(array), node_type), int(n), int(x))
        os.write(verdicts, b"true\n" if wins else b"false\n")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except NameError as unknown:
        unknown.args = ("; ".join(map(str, [unknown, *failed_imports])),)
        raise
