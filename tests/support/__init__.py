"""Runs the program that $TREECOLOR names, in a temporary folder."""
import csv
import io
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
PROGRAM = str(Path(os.environ.get("TREECOLOR", TOP / "build" / "treecolor")).resolve())
PATIENCE = 300  # seconds; only a hang takes so long


def as_bytes(data):
    return data.encode() if isinstance(data, str) else data


def parse_csv(data):
    """The rows as dictionaries. The bytes must be valid UTF-8."""
    return list(csv.DictReader(io.StringIO(as_bytes(data).decode(), newline="")))


class ProgramTest(unittest.TestCase):
    """Each test gets an empty `folder`, in which the program runs."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="treecolor-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, data):
        """Makes a file of text or bytes, and any folders that it needs. Returns `name`."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(data))
        return name

    def read(self, name):
        return (self.folder / name).read_bytes()

    def treecolor(self, *words, stdin=b"", code=0, env=None, **more):
        """Runs the program and checks its exit code, unless `code` is None.

        `stdin` is text or bytes for a pipe, or an open file. `env` adds to the environment, and
        the rest goes to subprocess.run. The result's `stdout` and `stderr` are bytes.
        """
        source = {"input": as_bytes(stdin)} if isinstance(stdin, (str, bytes)) else {"stdin": stdin}
        options = {"cwd": self.folder, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE,
                   "timeout": PATIENCE, "env": {**os.environ, **(env or {})}, **source, **more}
        done = subprocess.run([PROGRAM, *map(str, words)], check=False, **options)
        complaints = (done.stderr or b"").decode(errors="replace")
        # A sanitizer's exit code may be one of ours.
        self.assertNotRegex(complaints, r"Sanitizer|runtime error:")
        if code is not None:
            self.assertEqual(done.returncode, code, f"treecolor {words}: {complaints}")
        return done

    def solve(self, *words, **more):
        """The rows that `solve` prints, as dictionaries."""
        return parse_csv(self.treecolor("solve", *words, **more).stdout)
