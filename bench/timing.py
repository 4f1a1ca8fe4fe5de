"""Runs one workload once, and reads what a tracer counted."""
import contextlib
import math
import os
import re
import signal
import subprocess
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from matrix import Workload

WATCH_PERIOD_S = 0.02
SUMMARY_ROW = re.compile(rb" *[\d.]+ +[\d.]+ +\d+ +(\d+) +(?:\d+ +)?(\w+)$")
CALL_START = re.compile(rb"(?:\d+ +|\[pid +\d+\] )?(?:[\d:.]+ )?(\w+)\(")
JSON_CALL = re.compile(rb'\{"type": ?"syscall".*?"name": ?"(\w+)"')
SLEEPERS = """import threading, time
for _ in range(%d): threading.Thread(target=time.sleep, args=[5.5]).start()"""


class CellFailed(Exception):
    pass


@dataclass(frozen=True)
class Launch:
    surroundings: list[str]
    tracer: list[str]  # empty for an untraced run
    attaches: bool = False
    limit_s: float = math.inf  # a watched run is cut short after this long


def count_calls(log: Path) -> Counter[str]:
    counts: Counter[str] = Counter()
    with open(log, "rb") as lines:
        for line in lines:
            if call := CALL_START.match(line) or JSON_CALL.match(line):
                counts[call[1].decode()] += 1
            elif (row := SUMMARY_ROW.match(line)) and row[2] != b"total":
                counts[row[2].decode()] += int(row[1])
    return counts


def status_field(pid: int, name: str) -> int:
    found = re.search(rf"{name}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) if found else 0


def tracer_peak_kib(pid: int, binary: str) -> int:
    """The largest peak among the process and those of its children that run the same binary."""
    peak = 0
    with contextlib.suppress(OSError):
        if os.path.samefile(f"/proc/{pid}/exe", binary):
            peak = status_field(pid, "VmHWM")
            for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
                peak = max(peak, tracer_peak_kib(int(child), binary))
    return peak


def kill_tree(pid: int) -> None:
    children = []
    with contextlib.suppress(OSError):
        for listing in Path(f"/proc/{pid}/task").glob("*/children"):
            children += listing.read_text().split()
        os.kill(pid, signal.SIGKILL)
    for child in children:
        kill_tree(int(child))


def start(command: list[str], stdin: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
    with open("errors", "ab") as errors:
        return subprocess.Popen(command, stdin=stdin, stdout=subprocess.DEVNULL, stderr=errors)


def check_status(child: subprocess.Popen[bytes]) -> None:
    if child.wait():
        said = " ".join(Path("errors").read_text(errors="replace").split())[-200:]
        raise CellFailed(f"status {child.returncode}: {said}")


def run_attached(workload: Workload, launch: Launch) -> float:
    """The clock starts once the tracer has attached, and stops when the program ends."""
    waiting = ["sh", "-c", 'read -r go; exec "$@"', "sh", *workload.command]
    program = start(launch.surroundings + waiting, subprocess.PIPE)
    tracer = start([*launch.surroundings, *launch.tracer, "-p", str(program.pid)])
    while not status_field(program.pid, "TracerPid") and tracer.poll() is None:
        time.sleep(0.002)
    time.sleep(0.01)
    began = time.perf_counter()
    program.communicate(b"\n")
    seconds = time.perf_counter() - began
    check_status(tracer)
    check_status(program)
    return seconds


def run(workload: Workload, launch: Launch, watch: bool = False) -> tuple[float, int]:
    """Returns the seconds taken and, if asked to watch, the tracer's peak memory in KiB."""
    for name in "log", "saved", "errors":
        Path(name).unlink(missing_ok=True)
    if workload.reset:
        subprocess.run(["sh", "-ec", workload.reset], check=True)
    if launch.attaches:
        return run_attached(workload, launch), 0
    peak, began = 0, time.perf_counter()
    child = start(launch.surroundings + launch.tracer + workload.command)
    while watch and child.poll() is None:
        peak = max(peak, tracer_peak_kib(child.pid, launch.tracer[0]))
        if time.perf_counter() - began > launch.limit_s:
            kill_tree(child.pid)
            child.wait()
            return launch.limit_s, peak
        # Short runs need a close watch, and long ones must not be slowed by it.
        time.sleep(min(WATCH_PERIOD_S, (time.perf_counter() - began) / 50))
    check_status(child)
    return time.perf_counter() - began, peak


def idle_share(launch: Launch, threads: int) -> float:
    """The share of one CPU that trapline uses while that many threads sleep."""
    front = start(
        [*launch.surroundings, *launch.tracer, "/usr/bin/python3", "-c", SLEEPERS % threads]
    )
    time.sleep(2)
    tracer = Path(f"/proc/{front.pid}/task/{front.pid}/children").read_text().split()[0]

    def cpu_ns() -> int:
        return sum(
            int(Path(f"/proc/{pid}/schedstat").read_text().split()[0])
            for pid in (front.pid, tracer)
        )

    before, began = cpu_ns(), time.perf_counter_ns()
    time.sleep(3)
    share = (cpu_ns() - before) / (time.perf_counter_ns() - began)
    check_status(front)
    return share
