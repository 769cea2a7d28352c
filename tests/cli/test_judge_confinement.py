"""What a confined solution can and cannot do, on files and a server of the test's own."""
import os
import resource
import shutil
import socket
import subprocess
from pathlib import Path

import test_judge_run
from support import PROGRAM
from support.solutions import LEETCODE, PROGRAMS, TOOLS

NOBODY = 65534

# Each is right only if its statement is refused.
ATTEMPT = """import os, resource, socket
try:
    {}
except (OSError, KeyError):
    print("true")
"""

# Makes Landlock's first call fail as on an old kernel, and runs the rest of its arguments.
WITHOUT_LANDLOCK = """#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <unistd.h>
int main(int count, char **words) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 444, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | 38), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, steps});
    return execv(words[1], words + 1);
}"""


def kernel_version():
    return tuple(map(int, os.uname().release.partition("-")[0].split(".")[:2]))


class AsWeAre(test_judge_run.JudgeTest):
    def setUp(self):
        super().setUp()
        self.home = self.folder / "home"
        self.home.mkdir()
        self.path = os.environ["PATH"]

    def become_user(self):
        """What subprocess needs for that."""
        return {}

    def judge(self, *words, env=None, **more):
        return super().judge(*words, **self.become_user(), **more,
                             env={"HOME": str(self.home), "PATH": self.path, **(env or {})})

    def listen(self, family, address):
        server = socket.socket(family)
        self.addCleanup(server.close)
        server.bind(address)
        server.listen()
        return server.getsockname()

    def test_what_is_refused_works_unconfined(self):
        notes, answer = self.home / "notes", self.folder / "t/1.ans"
        for name in ("home/notes", "home/old", "t/1.ans"):
            self.write(name, "true\n")
        self.write("t/1.in", test_judge_run.ONE)
        statements = [
            f"open('{notes}', 'a')", f"open('{self.home}/new', 'w')", f"open('{notes}')",
            f"os.remove('{self.home}/old')", f"os.truncate('{notes}', 5)", f"open('{answer}')",
            f"os.chmod('{notes}', 0o600)", f"os.utime('{notes}', (1, 1))", f"os.utime('{notes}')",
            f"os.link('{answer}', 'mine')", f"os.symlink('{answer}', 'mine'); open('mine')",
            f"os.listdir('{self.home}')", "os.listdir('..')", f"open('{self.folder}/0.py')",
            "os.environ['TOKEN']", "os.fchmod(0, 0o600)",
            "resource.prlimit(os.getppid(), resource.RLIMIT_CORE, (0, 0))",
            f"socket.socket().connect({self.listen(socket.AF_INET, ('127.0.0.1', 0))})",
            "socket.socket(socket.AF_UNIX).connect"
            f"('{self.listen(socket.AF_UNIX, str(self.folder / 'socket'))}')",
            *["os.kill(os.getppid(), 0)"] * (kernel_version() >= (6, 12))]
        names = [self.write(f"{number}.py", ATTEMPT.format(statement))
                 for number, statement in enumerate(statements)]
        before = notes.stat()
        for words, verdict in [([], "AC"), (["--unconfined"], "WA")]:
            self.assertEqual((notes.stat().st_mode, notes.stat().st_mtime),
                             (before.st_mode, before.st_mtime))
            rows = self.judge(*names, "--tests", "t", *words, code=None, env={"TOKEN": "1"})
            self.assertEqual(dict(zip(statements, (row["verdict"] for row in rows))),
                             dict.fromkeys(statements, verdict), rows)

    def test_a_compiler_reads_no_answer_and_no_other_solution(self):
        self.write("one.ans", '"true"\n')
        self.write("right.c", PROGRAMS["c"])
        for name, included in [("a", f"{self.folder}/one.ans"), ("b", "one.ans")]:
            self.in_c(name, f'puts(\n#include "{included}"\n);')
        self.write("c.c", '#include "right.c"\n')
        self.assertEqual(self.verdicts("right.c", "a.c", "b.c", "c.c", "--tests", "one.in"),
                         ["AC", "CE", "CE", "CE"])

    def test_a_solution_has_its_folder_and_its_input(self):
        name = self.script("a", "mkdir d && touch d/f && mv d/f $TMPDIR/g && rm -r g d &&"
                                "cat /dev/stdin >/dev/null && echo true >/dev/stdout")
        self.judge(name, "--tests", "one.in", code=0)

    def test_toolchains_in_the_home_folder(self):
        """Shims as pyenv's, which need the user's files; and answers inside a toolchain."""
        self.need(*TOOLS)
        python = shutil.which("python3", path="/usr/bin:" + self.path)
        subprocess.run([python, "-m", "venv", "--without-pip", self.home / "env"], check=True)
        packages, = self.home.glob("env/lib/*/site-packages")
        self.write(packages / "mine.py", "")
        self.write(packages / "t/1.in", test_judge_run.ONE)
        self.write(packages / "t/1.ans", "true\n")
        jdk = Path(shutil.which("javac")).resolve().parents[1]
        shutil.copytree(jdk, self.home / "jdk", ignore_dangling_symlinks=True,
                        ignore=shutil.ignore_patterns("jmods", "man", "legal", "modules", "*.zip"))
        (self.home / "jdk/lib/modules").symlink_to(jdk / "lib/modules")
        (self.home / "node/bin").mkdir(parents=True)
        shutil.copy(shutil.which("node"), self.home / "node/bin")
        self.write("home/version", "")
        for name, place in dict(python3="env", java="jdk", javac="jdk", node="node").items():
            self.script(f"home/shims/{name}", f'cat ~/version && exec ~/{place}/bin/{name} "$@"')
        for name in ("cc", "c++"):
            self.script(f"home/gcc/bin/{name}", f'exec {self.home}/gcc/libexec/{name} "$@"')
            self.script(f"home/gcc/libexec/{name}", f'exec /usr/bin/{name} "$@"')
        self.path = f"{self.home}/shims:{self.home}/gcc/bin:{self.path}"
        names = [self.write(f"a.{language}", LEETCODE[language]) for language in TOOLS]
        self.write("script", "#!/usr/bin/env python3\nimport mine\n"
                   + ATTEMPT.format(f"open('{packages}/t/1.ans')"))
        (self.folder / "script").chmod(0o755)
        rows = self.judge(*names, "script", "--tests", packages / "t", code=None)
        self.assertEqual([row["verdict"] for row in rows], ["AC"] * 6, rows)


class AsAnOrdinaryUser(AsWeAre):
    def setUp(self):
        if os.geteuid() != 0:
            self.skipTest("we are one already")
        super().setUp()
        self.program = shutil.copy(PROGRAM, self.folder)
        self.path = "/usr/local/bin:/usr/bin:/bin"

    def become_user(self):
        for path in (self.folder, *self.folder.rglob("*")):
            os.lchown(path, NOBODY, NOBODY)
        return {"user": NOBODY, "group": NOBODY, "extra_groups": []}


class FewProcesses(test_judge_run.JudgeTest):
    def test_a_refused_process_is_no_verdict(self):
        if os.geteuid() != 0:
            self.skipTest("it takes root to become a user who has no other process")
        self.program = shutil.copy(PROGRAM, self.folder)
        self.folder.chmod(0o755)
        self.temporary.chmod(0o777)
        name = self.script("a", "for i in $(seq 40); do sleep 9 & done; echo true")
        (verdict, message), = self.ungraded(
            name, "--tests", "one.in", user=60000 + os.getpid() % 5000, group=NOBODY,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NPROC, (20, 20)))
        self.assertEqual(verdict, "")
        self.assertIn("ulimit -u", message)


class WithoutLandlock(test_judge_run.JudgeTest):
    def test_the_run_is_refused_unless_the_user_chooses(self):
        subprocess.run(["cc", "-o", "old", self.write("old.c", WITHOUT_LANDLOCK)], cwd=self.folder,
                       check=True)
        self.program = str(self.folder / "old")
        words = [PROGRAM, "judge", "run", self.script("a", "echo true"), "--tests", "one.in"]
        self.assertRegex(self.treecolor(*words, code=2).stderr, b"--wrapper.*--unconfined")
        self.treecolor(*words, "--unconfined")
        self.treecolor(*words, "--wrapper", "env")
