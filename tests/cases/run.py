#!/usr/bin/env python3
"""Runs the self-checking cases under trapline, for the summary and for the trace.

A run passes if it exits 0, reports no failed check, and matches every `expect NAME LEAST [MOST]`
line that the case prints. With no options, every case runs in every combination.
"""
import argparse
import contextlib
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Optional

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUILD = os.environ.get("BUILD", "build")
SOURCES = {path.stem: path for path in HERE.iterdir() if path.suffix in (".c", ".cpp", ".go")}
ENGINES = ["ptrace", "seccomp", "patch", "container"]  # the last: patch, under a filter
MODES = ["summary", "trace"]
USERS = ["root", "unprivileged"] if os.geteuid() == 0 else ["unprivileged"]
AS_NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
FILTER_INHERITED = "Seccomp:\t0" not in Path("/proc/self/status").read_text()

SUMMARY_ROW = re.compile(r"^ *[\d.]+ +[\d.]+ +\d+ +(\d+) +(?:\d+ +)?(\w+)$", re.M)
CALL_START = re.compile(r"^(?:\d+ +)?(\w+)\(", re.M)
UNFINISHED = re.compile(r"^(?:\d+ +)?(\w+)\(.* <unfinished \.\.\.>$", re.M)
RESUMED = re.compile(r"^(?:\d+ +)?<\.\.\. (\w+) resumed>", re.M)
EXPECTATION = re.compile(r"^expect (\w+) (\d+)(?: (\d+))?$", re.M)
RECORDED = re.compile(r"^trapline: calls: (\d+) recorded", re.M)
SKIP = re.compile(r"^skip (.*)", re.M)
ABANDONS = "// handlers never return"
STEPS = "// steps in a container:"
OUTSIDE = re.compile(r"^// outside: (.*)", re.M)


@dataclass(frozen=True)
class Variant:
    engine: str  # a key of the tracers
    mode: str
    user: str


@dataclass(frozen=True)
class Outcome:
    status: Optional[int]  # None after a time-out
    stdout: str
    stderr: str
    counts: Counter[str]


def count_calls(case: str, mode: str, log: str) -> Counter[str]:
    if mode == "trace":
        started = Counter(CALL_START.findall(log))
        if ABANDONS in SOURCES[case].read_text():  # see "A call that never ran" in docs/limits.md
            started -= Counter(UNFINISHED.findall(log)) - Counter(RESUMED.findall(log))
        return started
    counts: Counter[str] = Counter()
    for calls, name in SUMMARY_ROW.findall(log):  # 32-bit calls have a table of their own
        counts[name] += int(calls)
    return counts


def kill_tree(pid: int) -> None:
    children = []
    with contextlib.suppress(OSError):
        for listing in Path(f"/proc/{pid}/task").glob("*/children"):
            children += listing.read_text().split()
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)
    for child in children:
        kill_tree(int(child))


def execute(command: list[str], directory: Path, timeout: float) -> Optional[int]:
    scheduling = [os.sched_getscheduler(0), os.nice(0), *sorted(os.sched_getaffinity(0))]
    with open(directory / "stdout", "wb") as out, open(directory / "stderr", "wb") as err:
        os.fchmod(out.fileno(), 0o666)  # a case that closes it may open it again
        child = subprocess.Popen(
            command,
            cwd=directory,
            env={**os.environ, "STRESS_SCHED": " ".join(map(str, scheduling))},
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
            start_new_session=True,
        )
    try:
        return child.wait(timeout)
    except subprocess.TimeoutExpired:
        return None
    finally:
        if child.poll() is None:
            kill_tree(child.pid)
            child.wait()


class Runner:
    """Runs copies of the binaries, since the checkout may be closed to other users."""

    def __init__(self, stage: Path, options: argparse.Namespace) -> None:
        self.stage = stage
        self.timeout: float = options.timeout
        self.verbose: bool = options.keep
        self.tracers: dict[str, list[str]] = {"untraced": []}
        stage.chmod(0o755)
        if options.tracer:
            self.tracers["other"] = shlex.split(options.tracer)
        elif options.engine != ["untraced"]:
            trapline = self.staged("trapline")
            self.tracers |= {name: [trapline, "--stats", f"--engine={name}"] for name in ENGINES}
            container = self.staged("tests/programs/in_container")
            self.tracers["container"] = [container, *self.tracers["patch"]]

    def staged(self, built: str) -> str:
        copy = self.stage / Path(built).name
        if not copy.exists():
            shutil.copyfile(ROOT / BUILD / built, copy)
            copy.chmod(0o755)
        return str(copy)

    def run(self, case: str, variant: Variant) -> Outcome:
        program = self.staged(f"tests/cases/{case}")
        name = f"{case}.{variant.engine}.{variant.mode}.{variant.user}."
        directory = Path(tempfile.mkdtemp(prefix=name, dir=self.stage))
        directory.chmod(0o777)
        command = AS_NOBODY.copy() if variant.user != USERS[0] else []
        if outside := OUTSIDE.search(SOURCES[case].read_text()):
            command += [word.replace("$OUT", program) for word in shlex.split(outside[1])]
        if tracer := self.tracers[variant.engine]:
            command += [*tracer, "-fc" if variant.mode == "summary" else "-f", "-o", "log"]
        command.append(program)
        if self.verbose:
            print(f"# cd {directory} && {shlex.join(command)}", flush=True)
        status = execute(command, directory, self.timeout)
        stdout, stderr, log = (
            path.read_text(errors="replace") if path.exists() else ""
            for path in (directory / "stdout", directory / "stderr", directory / "log")
        )
        return Outcome(status, stdout, stderr, count_calls(case, variant.mode, log))

    def check(self, case: str, variants: list[Variant]) -> tuple[list[str], str]:
        """Returns what went wrong, and the reason if some runs were impossible on this machine."""
        found, skipped = [], ""
        for variant in variants:
            outcome = self.run(case, variant)
            if SKIP.search(outcome.stdout):
                untraced = self.run(case, Variant("untraced", variant.mode, variant.user))
                if reason := SKIP.search(untraced.stdout):
                    skipped = reason[1]
                    continue
            label = f"{variant.engine} {variant.mode} {variant.user}"
            steps = variant.engine == "container" and STEPS in SOURCES[case].read_text()
            engine = "ptrace" if steps else variant.engine
            found += [f"{label}: {problem}" for problem in problems(outcome, engine)]
            if outcome.status is None:
                break
        return found, skipped


def problems(outcome: Outcome, engine: str) -> Iterator[str]:
    expectations = EXPECTATION.findall(outcome.stdout)
    if outcome.status != 0 or ": failed: " in outcome.stderr or not expectations:
        ending = "timed out" if outcome.status is None else f"exit status {outcome.status}"
        said = " ".join(outcome.stderr.split()) or outcome.stdout
        yield f"{ending}: {said[:400]}"
        return
    if engine == "untraced":
        return
    for name, least, most in expectations:
        if name == "recorded":
            if engine in ("patch", "container") and not FILTER_INHERITED:
                recorded = sum(map(int, RECORDED.findall(outcome.stderr)))
                if recorded < int(least):
                    yield f"{recorded} calls took the fast path, expected at least {least}"
        elif not int(least) <= outcome.counts[name] <= int(most or least):
            wanted = least if most in ("", least) else f"{least} to {most}"
            yield f"{outcome.counts[name]} calls of {name}, expected {wanted}"


def variants_for(position: int, options: argparse.Namespace) -> list[Variant]:
    """With --spread, engines other than patch run each mode as one user, and swap from case to case."""
    return [
        Variant(engine, mode, user)
        for e, engine in enumerate(options.engine or ENGINES)
        for m, mode in enumerate(options.mode or MODES)
        for u, user in enumerate(options.user or USERS)
        if not options.spread or engine == "patch" or (position + e + m) % len(USERS) == u
    ]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help="a name or a source file")
    parser.add_argument("-e", "--engine", action="append", choices=[*ENGINES, "untraced"])
    parser.add_argument("-m", "--mode", action="append", choices=MODES)
    parser.add_argument("-u", "--user", action="append", choices=USERS)
    parser.add_argument("-k", "--keep", action="store_true", help="show commands and keep logs")
    parser.add_argument("-t", "--timeout", type=float, default=30, help="seconds for each run")
    parser.add_argument("--tracer", help="check the cases against this command, such as strace")
    parser.add_argument(
        "--spread", action="store_true", help="as `make test`: no build, fewer runs"
    )
    options = parser.parse_args()
    options.cases = [Path(case).stem for case in options.cases] or sorted(SOURCES)
    for case in options.cases:
        if case not in SOURCES:
            parser.error(f"no case is named {case}")
    if options.tracer:
        options.engine = ["other"]
    return options


def main() -> int:
    options = parse_options()
    if not options.spread:
        targets = [f"{BUILD}/tests/cases/{case}" for case in options.cases]
        targets.append(f"{BUILD}/tests/programs/in_container")
        if status := subprocess.call(["make", "-s", "-C", str(ROOT), f"BUILD={BUILD}", *targets]):
            return status
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    stage, failed = Path(tempfile.mkdtemp(prefix="trapline-cases.")), 0
    try:
        runner = Runner(stage, options)
        for position, case in enumerate(options.cases):
            found, skipped = runner.check(case, variants_for(position, options))
            verdict = f"not ok - {case}" if found else f"ok - {case}"
            print(verdict + (f" # skip {skipped}" if skipped and not found else ""))
            print("".join(f"# {line}\n" for line in found), end="", flush=True)
            failed += bool(found)
    finally:
        if not options.keep:
            shutil.rmtree(stage)
    print(f"{len(options.cases) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
