"""Ctrl-C ends a shell's loop, a program's signal gives exit code 2, and an ignored one stays so."""
import fcntl
import os
import pty
import signal
import subprocess
import termios
import time

from support import PATIENCE, PROGRAM, ProgramTest


def at_a_terminal():
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


class Signals(ProgramTest):
    def setUp(self):
        super().setUp()
        os.mkfifo(self.folder / "pipe")
        self.write("one.in", "1\n3 2\n1 2\n1 3\n")
        (self.folder / self.write("slow", f"#!/bin/sh\ncat {self.folder}/pipe\n")).chmod(0o755)
        # Each waits at the pipe, and exits 0 if it is given this there.
        self.waiters = {"solve pipe": "[1] 1 1", "convert pipe": "[1] 1 1",
                        "judge run slow --unconfined --tests one.in --time-limit 999": "true"}

    def press_control_c(self, words, get_ready):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        loop = f"for i in 1 2; do '{PROGRAM}' {words} >/dev/null; touch went-on; break; done"
        shell = subprocess.Popen(["bash", "-c", loop], cwd=self.folder, stdin=theirs, stderr=theirs,
                                 start_new_session=True, preexec_fn=at_a_terminal)
        self.addCleanup(shell.kill)
        get_ready()
        os.write(ours, b"\x03")
        self.assertEqual(shell.wait(PATIENCE), -signal.SIGINT)
        self.assertFalse((self.folder / "went-on").exists())
        self.assertIn(b"interrupted", os.read(ours, 9999))

    def test_control_c_ends_a_loop(self):
        for words in self.waiters:
            with self.subTest(words):
                held = []
                self.press_control_c(words, lambda: held.append(open(self.folder / "pipe", "w")))
                held[0].close()

    def test_control_c_leaves_no_half_package(self):
        def wait_for_folder():
            deadline = time.monotonic() + PATIENCE
            while not (self.folder / "p").exists() and time.monotonic() < deadline:
                time.sleep(0.005)

        self.press_control_c("judge package p --spec legacy --max-n 1999999", wait_for_folder)
        self.assertFalse((self.folder / "p").exists())

    def test_a_programs_signal_exits_2_unless_it_was_ignored(self):
        for words, rest in self.waiters.items():
            for number in (signal.SIGINT, signal.SIGTERM):
                for before, code in [(signal.SIG_DFL, 2), (signal.SIG_IGN, 0)]:
                    with self.subTest(words=words, number=number, before=before):
                        process = self.start(*words.split(),
                                             preexec_fn=lambda: signal.signal(number, before))
                        with open(self.folder / "pipe", "w") as pipe:
                            process.send_signal(number)
                            if code == 0:
                                pipe.write(rest)
                            else:
                                process.wait(PATIENCE)
                        self.assertEqual(process.wait(PATIENCE), code)
