// Usage: treecolor_driver.js FILE [FUNCTION]
// Calls a solution in LeetCode's form, as the driver in C does. Without FUNCTION it only compiles.
"use strict";
const fs = require("fs");
const { createRequire } = require("module");
const path = require("path");
const vm = require("vm");

function TreeNode(val = 0, left = null, right = null) {
    this.val = val;
    this.left = left;
    this.right = right;
}

// LeetCode has it from the package @datastructures-js/queue.
class Queue {
    constructor(items = []) { this.items = items; this.first = 0; }
    static fromArray(items) { return new Queue(items); }
    enqueue(item) { this.items.push(item); return this; }
    dequeue() { return this.isEmpty() ? null : this.items[this.first++]; }
    push(item) { return this.enqueue(item); }
    pop() { return this.dequeue(); }
    front() { return this.isEmpty() ? null : this.items[this.first]; }
    back() { return this.isEmpty() ? null : this.items[this.items.length - 1]; }
    size() { return this.items.length - this.first; }
    isEmpty() { return this.size() === 0; }
    toArray() { return this.items.slice(this.first); }
    clear() { this.first = this.items.length; }
}

Object.assign(globalThis, { TreeNode, Queue });

// LeetCode has lodash too. It takes long to load, and few solutions use it.
Object.defineProperty(globalThis, "_", {
    configurable: true,
    get: () => require("lodash"),
    set: (value) => Object.defineProperty(globalThis, "_", { value, writable: true }),
});

// Rewrites an ECMAScript module as CommonJS, with each line where it was.
function asScript(text) {
    const exported = [];
    const lineEnds = (whole) => whole.replace(/[^\n]/g, "");
    const rewriteImport = (whole, names = "", file) => {
        const [, one, several] = /^(?:\*\s*as\s+)?([\w$]*)[\s,]*(\{[^}]*\})?/.exec(names);
        return `var imported$ = require(${file});`
            + (one ? `var ${one} = imported$.default ?? imported$;` : "")
            + (several ? `var ${several.replace(/\bas\b/g, ":").replace(/\n/g, " ")} = imported$;` : "")
            + lineEnds(whole);
    };
    return text.replace(/^#!/, "//").replace(/\bimport\.meta\b/g, "({})")
        .replace(/^import\b\s*(?:([\w$*{][^;'"]*?)\s*from\s*)?(["'].*?["'])/gm, rewriteImport)
        .replace(/^export\s*\{([^}]*)\}/gm, (whole, names) => {
            exported.push(names.replace(/([\w$]+)\s+as\s+([\w$]+)/g, "$2: $1"));
            return lineEnds(whole);
        })
        .replace(/^export +(default +)?(?=(?:class|function|const|let|var) +([\w$]+))/gm,
            (whole, isDefault, name) => (exported.push(isDefault ? `default: ${name}` : name), ""))
        .replace(/^export +default\b/gm, "module.exports.default =")
        + exported.map((names) => `\n;Object.assign(module.exports, {${names}\n});`).join("");
}

// The source first hands out a way to look up its names, which holds even if it then throws.
function compile(file) {
    const source = "expose$((name$) => eval(name$));" + asScript(fs.readFileSync(file, "utf8"));
    return vm.compileFunction(source, ["require", "module", "exports", "expose$"], { filename: file });
}

const loaded = new Map();
const missing = new Set();

// A module that cannot be found has only our TreeNode, whether as itself or by that name.
function requireFrom(file) {
    const usual = createRequire(path.resolve(file));
    return (name) => {
        let found;
        try {
            found = usual.resolve(name);
        } catch {
            missing.add(name);
            return Object.assign(TreeNode, { TreeNode, Queue });
        }
        if (!found.startsWith(process.cwd())) return usual(name);
        if (!loaded.has(found)) {
            const module = { exports: {} };
            loaded.set(found, module);
            compile(found)(requireFrom(found), module, module.exports, () => {});
        }
        return loaded.get(found).exports;
    };
}

// A demonstration may throw or exit, once the function is defined.
function loadSolution(file, name) {
    const module = { exports: {} };
    let evaluate, thrown;
    const exit = process.exit;
    process.exit = () => { throw new Error("the solution exits"); };
    try {
        compile(file)(requireFrom(file), module, module.exports, (given) => { evaluate = given; });
    } catch (error) {
        thrown = error;
    }
    process.exit = exit;
    const find = (code) => {
        try {
            const found = evaluate(code);
            return typeof found === "function" ? found : undefined;
        } catch {
            return undefined;
        }
    };
    const owner = find(`Solution.prototype.${name} && Solution`);
    const solve = find(name) ?? (owner && ((...all) => new owner()[name](...all)))
        ?? [`Solution.${name}.bind(Solution)`, `module.exports.${name}`, "module.exports.default",
            "module.exports"].map(find).find(Boolean);
    if (!solve) throw thrown ?? new ReferenceError(`${name} is not defined`);
    return [solve, find("TreeNode") ?? TreeNode];
}

function buildTree(array, Node) {
    const make = (val) => Object.assign(new Node(val), { val, left: null, right: null });
    const nodes = [make(array[0])];
    for (let slot = 1; slot < array.length; slot++) {
        if (array[slot] === null) continue;
        const node = make(array[slot]);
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

const [file, name] = process.argv.splice(2);
if (name) {
    // Node's own stream would hold back in memory whatever the pipe does not take at once.
    process.stdout.write = () => true;
    process.on("uncaughtExceptionMonitor", (error) => {
        const modules = [...missing].map((each) => `; cannot find module '${each}'`).join("");
        if (error instanceof Error) error.stack = error.stack.replace(/$/m, modules);
    });
    const lines = fs.readFileSync(0, "latin1").split("\n");
    const [solve, Node] = loadSolution(file, name);
    for (let at = 0; at + 2 < lines.length; at += 3) {
        const root = buildTree(JSON.parse(lines[at]), Node);
        writeVerdict(solve(root, Number(lines[at + 1]), Number(lines[at + 2])));
    }
    process.exit(0); // before any timer of a demonstration
} else {
    compile(file);
}
