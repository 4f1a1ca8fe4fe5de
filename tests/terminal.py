#!/usr/bin/env python3
"""Usage: terminal.py STEP...

Drives an interactive bash on a terminal of its own, and prints all that appeared there.
A step is `type:LINE`, `ctrl:KEY`, `see:PATTERN` (waits for new output that matches) or
`until:COMMAND` (waits for a shell command, run outside the terminal, to succeed).
"""
import contextlib
import os
import pty
import re
import select
import subprocess
import sys
import time

PATIENCE_S = 10


class Terminal:
    def __init__(self) -> None:
        self.shell, self.fd = pty.fork()
        if self.shell == 0:
            bash = ["bash", "--norc", "--noediting", "+o", "history", "-i"]
            os.execvp("env", ["env", "--default-signal", "PS1=prompt> ", "TERM=dumb", *bash])
        self.transcript = ""
        self.seen = 0

    def read(self) -> None:
        if select.select([self.fd], [], [], 0.02)[0]:
            with contextlib.suppress(OSError):
                self.transcript += (
                    os.read(self.fd, 65536).decode(errors="replace").replace("\r", "")
                )

    def holds(self, kind: str, text: str) -> bool:
        if kind == "until":
            return subprocess.call(["bash", "-c", text]) == 0
        match = re.compile(text, re.M).search(self.transcript, self.seen)
        self.seen = match.end() if match else self.seen
        return bool(match)

    def step(self, kind: str, text: str) -> None:
        if kind == "type":
            os.write(self.fd, f"{text}\n".encode())
        elif kind == "ctrl":
            os.write(self.fd, bytes([ord(text) & 0x1F]))
        else:
            deadline = time.monotonic() + PATIENCE_S
            while not self.holds(kind, text):
                if time.monotonic() > deadline:
                    sys.exit(f"gave up on {kind}:{text}")
                self.read()


def main() -> None:
    terminal = Terminal()
    try:
        for step in ["see:prompt> ", *sys.argv[1:]]:
            terminal.step(*step.split(":", 1))
    finally:
        print(terminal.transcript)
        os.close(terminal.fd)  # the hang-up ends the shell and its jobs


if __name__ == "__main__":
    main()
