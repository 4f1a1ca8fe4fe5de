#!/usr/bin/env python3
"""Times each workload untraced, under trapline and under strace, in turn.

A cell reports no time unless trapline's counts equal strace's. A missed bar is shown, but only
wrong counts and failed runs make the status non-zero.
"""
import argparse
import contextlib
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median
from typing import Iterator, Optional

from matrix import GROUPS, IDLE_BAR, MODES, SURROUNDINGS, WORKLOADS, Bar, Mode, Workload
from timing import CellFailed, Launch, count_calls, idle_share, run

STRACE_BUDGET_S = 1.0  # strace is run again only until it has had this long
STACKS_LIMIT_S = 20.0  # strace -k can take minutes, so it is stopped here
ROW = "{:<11} {:<8} {:>9} {:>9} {:>9} {:>9} {:>7} {:>8} {:>7} {:>9}  {}"
HEADINGS = "workload mode calls untraced trapline strace ratio strace gain peak-MiB bars"
LEGEND = """Times are medians in ms. ratio: trapline's time over the untraced time, then strace's.
gain: the time that strace adds over the time that trapline adds. peak-MiB: trapline/strace.
">" marks a lower bound: strace was stopped before it had finished."""
COUNTER = "tracepoint:raw_syscalls:sys_enter /pid == cpid/ { @[args->id] = count(); }"


@dataclass
class Reference:
    """What strace did with one set of options. Several modes can share it."""

    counts: Counter[str]
    peak_mib: float
    times: list[float] = field(default_factory=list)

    @property
    def cut_short(self) -> bool:
        return STACKS_LIMIT_S in self.times


@dataclass(frozen=True)
class Result:
    calls: int
    untraced: float
    trapline: float
    strace: Optional[float]
    peak_mib: list[float]  # trapline's, then strace's if it ran
    cut_short: bool

    @property
    def ratio(self) -> float:
        return self.trapline / self.untraced

    @property
    def gain(self) -> Optional[float]:
        added = self.trapline - self.untraced
        if self.strace is None:
            return None
        return (self.strace - self.untraced) / added if added > 0 else float("inf")


class Bench:
    """One workload, prepared in the working directory."""

    def __init__(self, workload: Workload, options: argparse.Namespace) -> None:
        self.workload, self.options = workload, options
        self.surroundings = SURROUNDINGS[options.under][0]
        self.references: dict[str, Reference] = {}
        self.calls = 0

    def launch(self, tracer: str, options: list[str], mode: Mode) -> Launch:
        options = [option.format(path=self.workload.path) for option in options]
        return Launch(self.surroundings, [tracer, *options, "-o", mode.output], mode.attaches)

    def ours(self, mode: Mode) -> Launch:
        return self.launch(self.options.trapline, mode.trapline, mode)

    def theirs(self, mode: Mode) -> Launch:
        if "-k" not in mode.strace:
            return self.launch(self.options.strace, mode.strace, mode)
        launch = self.launch(self.options.stack_strace, mode.strace, mode)
        return replace(launch, limit_s=STACKS_LIMIT_S)

    def reference(self, mode: Mode) -> Optional[Reference]:
        if self.workload.known_counts:
            return None
        launch = self.theirs(mode)
        if (key := " ".join(launch.tracer)) not in self.references:
            seconds, peak_kib = run(self.workload, launch, watch=True)
            # Being watched slows a short run noticeably.
            times = [seconds] if seconds > STRACE_BUDGET_S else []
            self.references[key] = Reference(count_calls(Path("log")), peak_kib / 1024, times)
        return self.references[key]

    def check_counts(self, mode: Mode) -> None:
        """Compares the log that trapline has just written."""
        ours = count_calls(Path("log"))
        reference = self.reference(mode)
        if reference and reference.cut_short:
            reference = self.reference(MODES["trace"])
        wanted = reference.counts if reference else Counter(self.workload.known_counts)
        names = self.workload.steady or [*wanted, *(ours if reference else [])]
        wrong = {f"{ours[n]} {n}, not {wanted[n]}" for n in names if ours[n] != wanted[n]}
        if wrong or not ours:
            raise CellFailed("wrong counts: " + ("; ".join(sorted(wrong)) or "no calls"))
        self.calls = sum(ours.values())

    def measure(self, mode: Mode) -> Result:
        if not mode.countable and not self.calls:
            run(self.workload, self.ours(MODES["summary"]))
            self.check_counts(MODES["summary"])
        peak_kib = run(self.workload, self.ours(mode), watch=True)[1]
        if mode.countable:
            self.check_counts(mode)
        reference = self.reference(mode)
        untraced, traced = [], []
        for _ in range(self.options.runs or self.workload.runs):
            untraced.append(run(self.workload, Launch(self.surroundings, []))[0])
            traced.append(run(self.workload, self.ours(mode))[0])
            if reference and sum(reference.times) < STRACE_BUDGET_S:
                reference.times.append(run(self.workload, self.theirs(mode))[0])
        return Result(
            calls=self.calls,
            untraced=median(untraced),
            # Each pair ran back to back, so this is less affected by the machine's drift.
            trapline=median(untraced) + median(b - a for a, b in zip(untraced, traced)),
            strace=median(reference.times) if reference else None,
            peak_mib=[peak_kib / 1024, *([reference.peak_mib] if reference else [])],
            cut_short=bool(reference and reference.cut_short),
        )

    def kernel_tools(self) -> str:
        """perf and bpftrace count calls in the kernel, which needs root."""
        script = Path("workload")
        script.write_text(f"#!/bin/sh\nexec {shlex.join(self.workload.command)}\n")
        untraced, perf, bpftrace = [], [], []
        under_bpftrace = replace(self.workload, command=["-c", "/bin/sh workload"])
        for _ in range(3):
            untraced.append(run(self.workload, Launch([], []))[0])
            perf.append(run(self.workload, Launch([], ["perf", "trace", "-s", "-o", "log"]))[0])
            bpftrace.append(run(under_bpftrace, Launch([], ["bpftrace", "-e", COUNTER]))[0])
        return ", ".join(
            f"{name} {median(times) * 1000:.0f} ms"
            for name, times in (("untraced", untraced), ("perf", perf), ("bpftrace", bpftrace))
        )


def verdicts(result: Result, bar: Bar, gain_limit: float) -> Iterator[tuple[str, bool]]:
    if bar.ratio:
        yield f"ratio <= {bar.ratio:g}", result.ratio <= bar.ratio
    if gain := min(bar.gain or 0, gain_limit):
        yield f"gain >= {gain:g}", (result.gain or 0) >= gain
    if bar.memory_mib:
        yield f"peak < {bar.memory_mib}", 0 < result.peak_mib[0] < bar.memory_mib


def columns(result: Result, bar: Bar, gain_limit: float) -> list[str]:
    judged = verdicts(result, bar, gain_limit)
    bound = ">" if result.cut_short else ""
    return [
        str(result.calls),
        f"{result.untraced * 1000:.2f}",
        f"{result.trapline * 1000:.2f}",
        f"{bound}{result.strace * 1000:.2f}" if result.strace else "-",
        f"{result.ratio:.2f}x",
        f"{bound}{result.strace / result.untraced:.2f}x" if result.strace else "-",
        f"{bound}{result.gain:.1f}" if result.gain is not None else "-",
        "/".join(f"{peak:.1f}" for peak in result.peak_mib),
        ", ".join(f"{text} {'met' if met else 'MISSED'}" for text, met in judged),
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


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trapline", type=program, default="build/trapline")
    parser.add_argument("--strace", type=program, default="strace")
    parser.add_argument("--stack-strace", type=program, default="strace", help="one that has -k")
    parser.add_argument("-w", "--workload", action="append", choices=[*GROUPS, *WORKLOADS, "idle"])
    parser.add_argument("-m", "--mode", action="append", choices=[*MODES, "kernel-tools"])
    parser.add_argument("--under", choices=SURROUNDINGS, default="plain")
    parser.add_argument("--runs", type=int, help="timed runs in each cell")
    return parser.parse_args()


def bench_workload(name: str, options: argparse.Namespace) -> bool:
    workload, succeeded = WORKLOADS[name], True
    bench = Bench(workload, options)
    for mode in options.mode or MODES:
        try:
            if mode == "kernel-tools":
                print(f"{name:<11} {bench.kernel_tools()}", flush=True)
            elif bar := workload.bars.get(mode):
                cells = columns(bench.measure(MODES[mode]), bar, SURROUNDINGS[options.under][1])
                print(ROW.format(name, mode, *cells), flush=True)
        except CellFailed as failure:
            print(f"{name:<11} {mode:<8} {failure}", flush=True)
            succeeded = False
    return succeeded


def bench_idle(options: argparse.Namespace) -> None:
    with prepared(WORKLOADS["true"]):
        launch = Launch(SURROUNDINGS[options.under][0], [options.trapline, "-o", "log"])
        for threads in 1, 1000:
            share = idle_share(launch, threads)
            verdict = "met" if share < IDLE_BAR else "MISSED"
            print(f"idle-{threads:<6} {share:.2%} of a CPU, < {IDLE_BAR:.0%} {verdict}", flush=True)


def main() -> int:
    options = parse_options()
    build = Path(options.trapline).parent
    os.environ["LC_ALL"] = "C"
    os.environ["PATH"] += f":{build}/bench/programs:{build}/tests/programs"

    version = subprocess.check_output([options.strace, "-V"], text=True).splitlines()[0]
    cpus = len(os.sched_getaffinity(0))
    print(f"Linux {os.uname().release}, {cpus} CPUs, {version}, surroundings: {options.under}")
    print(LEGEND, ROW.format(*HEADINGS.split()), sep="\n\n", flush=True)
    succeeded = True
    for choice in options.workload or ["core"]:
        if choice == "idle":
            bench_idle(options)
            continue
        for name in GROUPS.get(choice) or [choice]:
            with prepared(WORKLOADS[name]):
                succeeded &= bench_workload(name, options)
    return 0 if succeeded else 1


if __name__ == "__main__":
    sys.exit(main())
