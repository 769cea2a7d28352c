// Calls a solution in LeetCode's form, as driver.c does.
"use strict";
const fs = require("fs");
const vm = require("vm");

globalThis.TreeNode = function TreeNode(val = 0, left = null, right = null) {
    this.val = val;
    this.left = left;
    this.right = right;
};

// Node's own stream would hold back in memory whatever the pipe does not take at once.
process.stdout.write = () => true;

function loadSolution() {
    const text = fs.readFileSync("solution.js", "utf8");
    const source = text.replace(/^export +(default +|\{[^}]*\})?/gm, "") + `
        return typeof btreeGameWinningMove === "function" ? btreeGameWinningMove
            : typeof Solution === "function" ? (...all) => new Solution().btreeGameWinningMove(...all)
            : module.exports.btreeGameWinningMove ?? module.exports;`;
    const module = { exports: {} };
    const names = ["require", "module", "exports"];
    return vm.compileFunction(source, names, { filename: "solution.js" })(require, module, module.exports);
}

function buildTree(array) {
    const nodes = [new TreeNode(array[0])];
    for (let slot = 1; slot < array.length; slot++) {
        if (array[slot] === null) continue;
        const node = new TreeNode(array[slot]);
        nodes[(slot - 1) >> 1][slot % 2 ? "left" : "right"] = node;
        nodes.push(node);
    }
    return nodes[0];
}

// Standard output may have been made not to block.
function writeVerdict(wins) {
    for (;;) {
        try {
            return fs.writeSync(1, wins ? "true\n" : "false\n");
        } catch (error) {
            if (error.code !== "EAGAIN") throw error;
        }
    }
}

const solve = loadSolution();
const lines = fs.readFileSync(0, "latin1").split("\n");
for (let at = 0; at + 2 < lines.length; at += 3) {
    writeVerdict(solve(buildTree(JSON.parse(lines[at])), Number(lines[at + 1]), Number(lines[at + 2])));
}
