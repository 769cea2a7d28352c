"""scripts/setup, on pretend systems: nothing real is on its PATH to install with."""
import shutil
import subprocess

from support import PATIENCE, TOP, ProgramTest


class Setup(ProgramTest):
    def setUp(self):
        super().setUp()
        for tool in "bash", "env", "awk", "cat", "tr":
            (self.folder / tool).symlink_to(shutil.which(tool))
        self.write("calls", "")

    def pretend(self, name, script):
        (self.folder / self.write(name, f"#!/bin/sh\n{script}\n")).chmod(0o755)

    def pretend_debian(self, lacking, apt_code=0):
        self.pretend("dpkg-query",
                     f'case "$*" in *" {lacking}") echo not-installed ;; *) echo installed ;; esac')
        self.pretend("apt-get", f'echo "$*" >>calls; exit {apt_code}')
        self.pretend("sudo", 'exec "$@"')

    def run_setup(self, *words, code):
        done = subprocess.run([TOP / "scripts/setup", *words], cwd=self.folder, text=True,
                              env={"PATH": str(self.folder)}, capture_output=True,
                              timeout=PATIENCE, check=False)
        self.assertEqual(done.returncode, code, done.stderr)
        return done.stderr

    def test_only_what_is_missing_is_installed(self):
        self.pretend_debian("libisal-dev")
        self.assertIn("missing: libisal-dev\n", self.run_setup("test", code=0))
        self.assertRegex(self.read("calls"), rb"update\n.* install( --\S+)* libisal-dev\n$")

    def test_a_machine_that_has_it_all_is_left_alone(self):
        self.pretend_debian("libcmocka-dev")
        self.assertEqual(self.run_setup("build", code=0), "")
        self.assertEqual(self.read("calls"), b"")

    def test_a_dry_run_installs_nothing(self):
        self.pretend_debian("libcmocka-dev")
        self.assertIn("libcmocka-dev", self.run_setup("--dry-run", "test", code=1))
        self.assertEqual(self.read("calls"), b"")

    def test_a_failure_gives_the_command(self):
        self.pretend_debian("make", apt_code=100)
        self.assertIn("apt-get install make\n", self.run_setup(code=1))

    def test_other_systems_get_the_names(self):
        self.assertRegex(self.run_setup("test", code=1), r"(?s)zlib-devel.*libcmocka-dev ")

    def test_an_unknown_job_is_refused(self):
        self.assertIn("Usage", self.run_setup("tset", code=2))
