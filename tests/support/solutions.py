"""A right solution in each language and form. With >= for the > after HALF, each is wrong."""
import re
from pathlib import Path

# They print, they mention an entry point in a comment, and they keep no stack.
LEETCODE = {
    "c": r"""/* struct TreeNode { int val; }; int main() */
bool btreeGameWinningMove(struct TreeNode *root, int n, int x) {
    struct TreeNode **all = malloc(n * sizeof *all);
    int *up = calloc(n, sizeof(int)), *size = calloc(n, sizeof(int)), count = 1, best = 0;
    all[0] = root;
    for (int i = 0; i < count; i++) {
        if (all[i]->left) up[count] = i, all[count++] = all[i]->left;
        if (all[i]->right) up[count] = i, all[count++] = all[i]->right;
    }
    for (int i = n - 1; i > 0; i--) {
        size[up[i]] += ++size[i];
        if (all[up[i]]->val == x) best = fmax(best, size[i]);
        if (all[i]->val == x) best = fmax(best, n - size[i]);
    }
    printf("false main()\n");
    return best /*HALF*/> n / 2;
}""",
    "cpp": r"""// int main()
static auto fast = [] { ios::sync_with_stdio(false); cout << "true" << endl; return 1'000; }();
class Solution {
    int calls = 0;
public:
    bool btreeGameWinningMove(TreeNode *root, int n, int x) {
        vector<TreeNode *> all{root};
        for (size_t i = 0; i < all.size(); i++)
            for (auto child : {all[i]->left, all[i]->right})
                if (child) all.push_back(child);
        unordered_map<TreeNode *, int> size;
        int best = calls++ * n;
        for (int i = n; i-- > 0;) {
            int a = size[all[i]->left], b = size[all[i]->right];
            size[all[i]] = a + b + 1;
            if (all[i]->val == x) best = max({best, a, b, n - a - b - 1});
        }
        return best /*HALF*/> n / 2;
    }
};""",
    "py": r"""# if __name__ == "__main__": input()
class Solution:
    def btreeGameWinningMove(self, root: Optional[TreeNode], n: int, x: int) -> bool:
        print("false")
        nodes, size = [root], defaultdict(int)
        for node in nodes:
            nodes += filter(None, (node.left, node.right))
        for node in reversed(nodes):
            a, b = size[node.left], size[node.right]
            size[node] = a + b + 1
            if node.val == x:
                return (max(a, b, n - a - b - 1)  # HALF
                        > n // 2)
""",
    "java": r"""package leetcode.medium;
/** public class TreeNode { } public static void main(String[] a) */
class Solution {
    public boolean btreeGameWinningMove(TreeNode root, int n, int x) {
        System.out.println("false");
        List<TreeNode> all = new ArrayList<>(List.of(root));
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i).left != null) all.add(all.get(i).left);
            if (all.get(i).right != null) all.add(all.get(i).right);
        }
        Map<TreeNode, Integer> size = new HashMap<>();
        for (int i = n - 1; ; i--) {
            int a = size.getOrDefault(all.get(i).left, 0);
            int b = size.getOrDefault(all.get(i).right, 0);
            size.put(all.get(i), a + b + 1);
            if (all.get(i).val == x)
                return Math.max(Math.max(a, b), n - a - b - 1) /*HALF*/> n / 2;
        }
    }
}""",
    "js": r"""// process.stdin
var btreeGameWinningMove = function (root, n, x) {
    console.log("false");
    const all = [root], size = new Map([[null, 0]]);
    for (const node of all) all.push(...[node.left, node.right].filter(Boolean));
    for (const node of all.reverse()) {
        const a = size.get(node.left), b = size.get(node.right);
        size.set(node, a + b + 1);
        if (node.val === x) return Math.max(a, b, n - a - b - 1) /*HALF*/> n >> 1;
    }
};""",
}

_PEELING = """
        for (int i = 1; i < n; i++) {
            int u = NEXT, v = NEXT;
            degree[u]++; degree[v]++; next[u] ^= v; next[v] ^= u;
        }
        int best = 0;
        for (int start = 1; start <= n; start++)
            for (int v = start; v != x && degree[v] == 1; v = next[v]) {
                degree[v] = 0; degree[next[v]]--; next[next[v]] ^= v; size[next[v]] += ++size[v];
                if (size[v] > best) best = size[v];
            }
        PRINT(best /*HALF*/> n >> 1 ? "true" : "false");
"""


def _program(head, arrays, tail, number, printer):
    loop = "for (int t = NEXT; t > 0; t--) { int n = NEXT, x = NEXT;" + arrays + _PEELING + "}"
    return (head + loop + tail).replace("NEXT", number).replace("PRINT", printer)


_IN_C = _program("""#include <stdio.h>
#include <stdlib.h>
int number(void) { int k; return scanf("%d", &k) ? k : 0; }
int main(void) {""", "int *degree = (int *)calloc(3 * n + 3, 4), *next = degree + n + 1;"
                 "int *size = next + n + 1;", "}", "number()", "puts")

# They read edges, and answer true or false.
PROGRAMS = {
    "c": _IN_C,
    "cpp": "#include <vector>\nstd::vector<int> btreeGameWinningMove;\n" + _IN_C,
    "java": _program("""class Helper { }
public final class Contest {
static java.util.Scanner in = new java.util.Scanner(System.in);
public static void main(String[] all) {""",
                     "int[] degree = new int[n + 1], next = degree.clone(), size = next.clone();",
                     "}}", "in.nextInt()", "System.out.println"),
    "js": _program("const all = require('fs').readFileSync(0, 'utf8').split(/\\s+/).reverse();",
                   "const [degree, next, size] = [0, 0, 0].map(() => new Int32Array(n + 1));", "",
                   "+all.pop()", "console.log").replace("int ", "let "),
    "py": """def btreeGameWinningMove(neighbours, n, x):
    order, size = [(x, 0)], [1] * (n + 1)
    for node, before in order:
        order += [(other, node) for other in neighbours[node] if other != before]
    for node, before in reversed(order):
        size[before] += size[node]
    return (max([size[node] for node in neighbours[x]], default=0)  # HALF
            > n // 2)

for _ in range(int(input())):
    n, x = map(int, input().split())
    neighbours = [[] for _ in range(n + 1)]
    for _ in range(n - 1):
        u, v = map(int, input().split())
        neighbours[u].append(v)
        neighbours[v].append(u)
    print(btreeGameWinningMove(neighbours, n, x))
""",
}

TOOLS = {"c": "cc", "cpp": "c++", "py": "python3", "java": "javac", "js": "node"}


def spoilt(source):
    before, _, after = source.partition("HALF")
    return before + "HALF" + after.replace(">", ">=", 1)


# Right, and as deep in the stack as the tree is high.
RECURSIVE = {
    "C": """int weigh(TreeNode *t, int n, int x, int *best) {
    if (!t) return 0;
    int a = weigh(t->left, n, x, best), b = weigh(t->right, n, x, best);
    if (t->val == x) *best = 2 * a > n || 2 * b > n || 2 * (a + b + 1) < n;
    return a + b + 1;
}
bool btreeGameWinningMove(struct TreeNode *root, int n, int x) {
    int best = 0;
    weigh((TreeNode *)root, n, x, &best);
    return best;
}""",
    "JAVA": """boolean wins;
int weigh(TreeNode t, int n, int x) {
    if (t == null) return 0;
    int a = weigh(t.left, n, x), b = weigh(t.right, n, x);
    wins |= t.val == x && 2 * Math.max(Math.max(a, b), n - 1 - a - b) > n;
    return a + b + 1;
}
public boolean btreeGameWinningMove(TreeNode root, int n, int x) {
    weigh(root, n, x);
    return wins;
}""",
    "PY": """class Solution:
    def btreeGameWinningMove(self, root, n, x):
        def weigh(t):
            if not t:
                return 0
            a, b = weigh(t.left), weigh(t.right)
            if t.val == x:
                self.wins = 2 * max(a, b, n - 1 - a - b) > n
            return a + b + 1
        weigh(root)
        return self.wins""",
    "JS": """const btreeGameWinningMove = (root, n, x) => {
    let wins;
    const weigh = (t) => {
        if (!t) return 0;
        const a = weigh(t.left), b = weigh(t.right);
        if (t.val === x) wins = 2 * Math.max(a, b, n - 1 - a - b) > n;
        return a + b + 1;
    };
    weigh(root);
    return wins;
};""",
}


def kinds(folder):
    """The files of solution_kinds.txt in this folder, by their paths."""
    text = Path(__file__).with_name("solution_kinds.txt").read_text()
    text = re.sub(r"@([A-Z]+)@", lambda found: RECURSIVE[found[1]], text)
    parts = re.split(r"^--- (.*)\n", text, flags=re.MULTILINE)
    return {name: source for name, source in zip(parts[1::2], parts[2::2])
            if name.startswith(folder + "/")}
