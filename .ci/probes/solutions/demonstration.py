def btreeGameWinningMove(root, n, x):
    return root.val != x


if __name__ == "__main__":
    print("a demonstration")
