#!/usr/bin/env python3
"""A tree of odd size has one centroid. Red wins by taking it, and otherwise blue does."""
import sys


def read_centroid(n: int) -> int:
    """Peels leaves, and stops at the first whose side of the tree is more than half of it."""
    degree = [0] * (n + 1)
    link = [0] * (n + 1)  # the XOR of the neighbours that are left
    size = [1] * (n + 1)
    for _ in range(n - 1):
        u, v = map(int, sys.stdin.readline().split())
        degree[u] += 1
        link[u] ^= v
        degree[v] += 1
        link[v] ^= u

    for leaf in range(2, n + 1):
        while leaf != 1 and degree[leaf] == 1:
            if 2 * size[leaf] > n:
                return leaf
            parent = link[leaf]
            degree[leaf] = 0
            degree[parent] -= 1
            link[parent] ^= leaf
            size[parent] += size[leaf]
            leaf = parent
    return 1


def main() -> None:
    for _ in range(int(sys.stdin.readline())):
        n, x = map(int, sys.stdin.readline().split())
        y = read_centroid(n)
        print("NO" if y == x else f"YES {y}")


if __name__ == "__main__":
    main()
