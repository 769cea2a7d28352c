import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;

/** Calls a solution in LeetCode's form, as driver.c does. */
final class TreecolorDriver {
    private static TreeNode buildTree(String array, int n) {
        String[] entries = array.substring(1, array.length() - 1).split(",");
        TreeNode[] nodes = new TreeNode[n];
        int count = 0;
        for (int slot = 0; slot < entries.length; slot++) {
            if (entries[slot].equals("null")) {
                continue;
            }
            TreeNode node = new TreeNode(Integer.parseInt(entries[slot]));
            nodes[count++] = node;
            if (slot % 2 == 1) {
                nodes[slot / 2].left = node;
            } else if (slot > 0) {
                nodes[slot / 2 - 1].right = node;
            }
        }
        return nodes[0];
    }

    public static void main(String[] arguments) throws Exception {
        PrintStream verdicts = System.out;
        System.setOut(System.err);
        BufferedReader cases = new BufferedReader(new InputStreamReader(System.in));
        for (String array; (array = cases.readLine()) != null; ) {
            int n = Integer.parseInt(cases.readLine());
            int x = Integer.parseInt(cases.readLine());
            boolean wins = new Solution().btreeGameWinningMove(buildTree(array, n), n, x);
            verdicts.print(wins ? "true\n" : "false\n");
            verdicts.flush();
        }
    }
}
