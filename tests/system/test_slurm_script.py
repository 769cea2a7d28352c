"""scripts/treecolor-slurm with a pretend Slurm, on a pretend NFS that shows new files late."""
import os
import shutil
import subprocess

from support import PATIENCE, PROGRAM, TOP, ProgramTest

# Runs a job at once, and then hides the files that it made, as a client's cache would.
SBATCH = """
case "$*" in
*--as-shard*) for task in 1 2; do SLURM_ARRAY_TASK_ID=$task "${@: -3}"; done ;;
*) [ -e cancelled ] || "${@: -3}" ;;
esac &>/dev/null
mv out.csv.shards/{[12].done,join.*} hidden 2>/dev/null
echo 1
"""
REVEAL = "mv hidden/* out.csv.shards 2>/dev/null; true"


class SlurmScriptTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.treecolor("gen", "--count", 40, "--files", 4, "-o", "corpus")
        (self.folder / "hidden").mkdir()
        self.write("slept", "")
        self.pretend(sbatch=SBATCH, squeue="true", ls=REVEAL, sleep="echo $1 >>slept")

    def pretend(self, **scripts):
        for name, script in scripts.items():
            path = self.folder / self.write(f"bin/{name}", f"#!/usr/bin/env bash\n{script}\n")
            path.chmod(0o755)

    def wait(self, code):
        done = subprocess.run(
            [TOP / "scripts/treecolor-slurm", "--shards", "2", "corpus", "-o", "out.csv", "--wait"],
            env={**os.environ, "TREECOLOR": PROGRAM,
                 "PATH": f"{self.folder}/bin:{os.environ['PATH']}"},
            cwd=self.folder, capture_output=True, text=True, timeout=PATIENCE, check=False)
        self.assertEqual(done.returncode, code, done.stderr)
        return done.stderr

    def test_files_that_show_once_their_folder_is_opened_cost_no_wait(self):
        self.assertIn("joined 2 shards", self.wait(0))
        self.assertEqual(self.read("out.csv"), self.treecolor("solve", "corpus").stdout)
        self.assertEqual(self.read("slept"), b"")

    def test_a_report_that_shows_only_after_a_minute_is_waited_for(self):
        self.pretend(sbatch=SBATCH.replace("{[12].done,join.*}", "join.*"), ls="true",
                     sleep=f"echo $1 >>slept; (($(paste -sd+ slept) <= 60)) || {REVEAL}")
        self.assertIn("joined 2 shards", self.wait(0))

    def test_an_unfinished_folder_is_refused_before_any_job(self):
        self.write("corpus/deep/treecolor-unfinished", "")
        self.assertIn("corpus/deep is unfinished", self.wait(2))
        self.assertFalse((self.folder / "out.csv.shards").exists())

    def test_a_join_that_never_ran_is_a_failure(self):
        self.write("cancelled", "")
        self.assertIn("the join did not run", self.wait(2))

    def test_a_join_that_failed_is_reported_at_once(self):
        self.pretend(sbatch=SBATCH.replace("in 1 2", "in 1"))
        self.assertIn("missing shards: 2;", self.wait(2))
        self.assertEqual(self.read("slept"), b"")

    def test_files_that_are_left_out_are_counted_once(self):
        self.assertNotIn("left out", self.wait(0))
        for number in range(12):
            self.write(f'corpus/{number:02}: "reason".md', "")
        shutil.rmtree(self.folder / "out.csv.shards")
        self.assertRegex(self.wait(0), r'12 files left out: corpus/00: \\"reason\\".md \(not named '
                                       r"like an input\), corpus/01.*corpus/09[^/]* and 2 more\n")
