#!/usr/bin/env python3
"""Times each workload untraced, under trapline and under strace, in turn.

A cell reports no time unless trapline's counts equal strace's. A missed bar is shown, but only
wrong counts and failed runs make the status non-zero.
"""
import argparse
import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Iterator, Optional

from matrix import MODES, WORKLOADS, Bar, Mode, Workload

STRACE_BUDGET_S = 2.0  # strace is run again in a cell only until it has had this long
WATCH_PERIOD_S = 0.02
ROW = "{:<9} {:<8} {:>9} {:>9} {:>9} {:>9} {:>7} {:>8} {:>7} {:>9}  {}"
HEADINGS = "workload mode calls untraced trapline strace ratio strace gain peak-MiB bars"
LEGEND = """Times are medians in ms. ratio: trapline's time over the untraced time, then strace's.
gain: the time that strace adds over the time that trapline adds. peak-MiB: trapline/strace."""
SUMMARY_ROW = re.compile(rb" *[\d.]+ +[\d.]+ +\d+ +(\d+) +(?:\d+ +)?(\w+)$")
CALL_START = re.compile(rb"(?:\d+ +|\[pid +\d+\] )?(\w+)\(")


class CellFailed(Exception):
    pass


@dataclass(frozen=True)
class Probe:
    seconds: float
    peak_mib: float
    counts: Counter[str]


@dataclass(frozen=True)
class Result:
    calls: int
    untraced: float
    trapline: float
    strace: Optional[float]
    peak_mib: list[float]  # trapline's, then strace's if it ran

    @property
    def ratio(self) -> float:
        return self.trapline / self.untraced

    @property
    def gain(self) -> Optional[float]:
        added = self.trapline - self.untraced
        if self.strace is None:
            return None
        return (self.strace - self.untraced) / added if added > 0 else float("inf")


def count_calls(log: Path) -> Counter[str]:
    counts: Counter[str] = Counter()
    with open(log, "rb") as lines:
        for line in lines:
            if call := CALL_START.match(line):
                counts[call[1].decode()] += 1
            elif (row := SUMMARY_ROW.match(line)) and row[2] != b"total":
                counts[row[2].decode()] += int(row[1])
    return counts


def tracer_peak_kib(pid: int, binary: str) -> int:
    """The largest peak among the process and those of its children that run the same binary."""
    peak = 0
    with contextlib.suppress(OSError):
        if os.path.samefile(f"/proc/{pid}/exe", binary):
            if found := re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text()):
                peak = int(found[1])
            for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
                peak = max(peak, tracer_peak_kib(int(child), binary))
    return peak


def run(workload: Workload, tracer: list[str], watch: bool = False) -> tuple[float, int]:
    """Returns the seconds taken and, if asked to watch, the tracer's peak memory in KiB."""
    Path("log").unlink(missing_ok=True)
    if workload.reset:
        subprocess.run(["sh", "-ec", workload.reset], check=True)
    command, peak = tracer + workload.command, 0
    start = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as child:
        while watch and child.poll() is None:
            peak = max(peak, tracer_peak_kib(child.pid, tracer[0]))
            # Short runs need a close watch, and long ones must not be slowed by it.
            time.sleep(min(WATCH_PERIOD_S, (time.perf_counter() - start) / 50))
    seconds = time.perf_counter() - start
    if child.returncode:
        raise CellFailed(f"status {child.returncode} from {' '.join(command)}")
    return seconds, peak


def probe(workload: Workload, tracer: list[str]) -> Probe:
    seconds, peak_kib = run(workload, tracer, watch=True)
    return Probe(seconds, peak_kib / 1024, count_calls(Path("log")))


def check_counts(ours: Counter[str], wanted: dict[str, int], names: set[str]) -> None:
    wrong = [
        f"{ours[name]} {name}, not {wanted.get(name, 0)}"
        for name in sorted(names)
        if ours[name] != wanted.get(name, 0)
    ]
    if wrong or not ours:
        raise CellFailed("wrong counts: " + ("; ".join(wrong) or "no calls"))


def measure(workload: Workload, mode: Mode, options: argparse.Namespace) -> Result:
    trapline = [options.trapline, *mode.trapline, "-o", "log"]
    strace = [options.strace, *mode.strace, "-o", "log"]
    ours = probe(workload, trapline)
    peaks, untraced_times, our_times, strace_times = [ours.peak_mib], [], [], []
    if workload.known_counts:
        check_counts(ours.counts, workload.known_counts, set(workload.known_counts))
    else:
        theirs = probe(workload, strace)
        check_counts(ours.counts, theirs.counts, {*ours.counts, *theirs.counts})
        peaks.append(theirs.peak_mib)
        if theirs.seconds > STRACE_BUDGET_S:
            strace_times.append(theirs.seconds)
    for _ in range(options.runs or workload.runs):
        untraced_times.append(run(workload, [])[0])
        our_times.append(run(workload, trapline)[0])
        if not workload.known_counts and sum(strace_times) < STRACE_BUDGET_S:
            strace_times.append(run(workload, strace)[0])
    return Result(
        calls=sum(ours.counts.values()),
        untraced=median(untraced_times),
        trapline=median(our_times),
        strace=median(strace_times) if strace_times else None,
        peak_mib=peaks,
    )


def verdicts(result: Result, bar: Bar) -> Iterator[tuple[str, bool]]:
    if bar.ratio:
        yield f"ratio <= {bar.ratio:g}", result.ratio <= bar.ratio
    if bar.gain:
        yield f"gain >= {bar.gain:g}", (result.gain or 0) >= bar.gain
    if bar.memory_mib:
        yield f"peak < {bar.memory_mib}", 0 < result.peak_mib[0] < bar.memory_mib


def columns(result: Result, bar: Bar) -> list[str]:
    return [
        str(result.calls),
        f"{result.untraced * 1000:.2f}",
        f"{result.trapline * 1000:.2f}",
        f"{result.strace * 1000:.2f}" if result.strace else "-",
        f"{result.ratio:.2f}x",
        f"{result.strace / result.untraced:.2f}x" if result.strace else "-",
        f"{result.gain:.1f}" if result.gain is not None else "-",
        "/".join(f"{peak:.1f}" for peak in result.peak_mib),
        ", ".join(f"{text} {'met' if met else 'MISSED'}" for text, met in verdicts(result, bar)),
    ]


@contextlib.contextmanager
def prepared(workload: Workload) -> Iterator[None]:
    with tempfile.TemporaryDirectory(prefix="trapline-bench.", dir="/dev/shm") as directory:
        with contextlib.chdir(directory):
            subprocess.run(["sh", "-ec", workload.prepare], check=True)
            yield


def program(name: str) -> str:
    if not (path := shutil.which(name)):
        raise argparse.ArgumentTypeError(f"no program is named {name}")
    return os.path.abspath(path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trapline", type=program, default="build/trapline")
    parser.add_argument("--strace", type=program, default="strace")
    parser.add_argument("-w", "--workload", action="append", choices=WORKLOADS)
    parser.add_argument("-m", "--mode", action="append", choices=MODES)
    parser.add_argument("--runs", type=int, help="timed runs in each cell")
    options = parser.parse_args()
    os.environ["LC_ALL"] = "C"

    version = subprocess.check_output([options.strace, "-V"], text=True).splitlines()[0]
    print(f"Linux {os.uname().release}, {len(os.sched_getaffinity(0))} CPUs, {version}")
    print(LEGEND, ROW.format(*HEADINGS.split()), sep="\n\n", flush=True)
    status = 0
    for name in options.workload or WORKLOADS:
        workload = WORKLOADS[name]
        modes = [mode for mode in options.mode or MODES if mode in workload.bars]
        with prepared(workload):
            for mode in modes:
                try:
                    result = measure(workload, MODES[mode], options)
                    print(ROW.format(name, mode, *columns(result, workload.bars[mode])), flush=True)
                except CellFailed as failure:
                    print(f"{name:<9} {mode:<8} {failure}", flush=True)
                    status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
