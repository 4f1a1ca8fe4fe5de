#!/usr/bin/python3
"""Compares trapline's traces of the probes with those recorded from strace. See README.md."""

import argparse
import difflib
import json
import lzma
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("BUILD", "build")
TRAPLINE = os.environ.get("TRAPLINE", str(BUILD / "trapline"))
PROGRAMS = Path(os.environ.get("PROGRAMS", BUILD / "tests/programs"))
NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]

ENGINES = ["ptrace", "seccomp", "patch"]
ABIS = {"64": "", "32": ".i386"}
STYLES: dict[str, list[str]] = {
    "plain": [],
    "raw": ["-Xraw", "-v"],
    "verbose": ["-Xverbose", "-v", "-y"],
    "names": ["-N", "-v"],
}
# The kernel lets no seccomp filter see these, so they can be neither faked nor stopped at.
UNFILTERED = {"uprobe", "uretprobe"}
MARK = re.compile(r"close\((?:fd=)?-700([12])\)")
COMMON_MASKS = [r"(?:pipe|socket):\[(\d+)\]"]
# A run may stop once for this, and checks its pointers from then on.
FIRST_BAD_POINTER = " 1 stopped: the recorder met its first bad pointer"
# Stands for a line for which there is no reference: strace 6.1 has no -N.
UNKNOWN = ""


@dataclass
class Probe:
    name: str

    def settings(self, key: str) -> list[str]:
        source = (ROOT / f"tests/programs/probe_{self.name}.c").read_text()
        return re.findall(rf"^// {key}: (.*)", source, re.MULTILINE)

    @property
    def recording(self) -> Path:
        return ROOT / f"tests/differential/expected/{self.name}.json.xz"

    def expected(self) -> dict[str, list[str]]:
        traces: dict[str, list[str]] = json.loads(lzma.decompress(self.recording.read_bytes()))
        return traces

    def run(self, tracer: list[str], abi: str, part: str = "all") -> tuple[list[str], str]:
        """Returns each task's trace, and the standard error."""
        with tempfile.TemporaryDirectory() as temporary:
            top = Path(temporary).resolve()
            work = top / "work"
            work.mkdir()
            for folder in top, work:
                folder.chmod(0o777)
            shutil.copy(PROGRAMS / f"probe_{self.name}{ABIS[abi]}", top / "probe")
            command = [*tracer, "-a0", "-ff", "-o", "../trace", "../probe", part]
            heat = {"HEAT": "1"} if "--engine=patch" in tracer and abi == "64" else {}
            done = subprocess.run(
                command if os.geteuid() else NOBODY + command,
                cwd=work,
                env={"PATH": os.environ["PATH"], "TZ": "UTC"} | heat,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=50,
                umask=0o022,
                start_new_session=True,
            )
            if done.returncode:
                sys.exit(f"{' '.join(command)} ({self.name}): {done.returncode}\n{done.stderr}")
            files = sorted(top.glob("trace.*"), key=lambda file: int(file.suffix[1:]))
            return [file.read_text().replace(str(work), "/work") for file in files], done.stderr

    def trace(self, tracer: list[str], abi: str, style: str) -> list[str]:
        traces, _ = self.run(tracer + STYLES[style], abi)
        lines = [line for trace in traces for line in marked_lines(trace)]
        for mask in COMMON_MASKS + self.settings("mask") + self.settings(f"mask{abi}"):
            pattern = re.compile(mask)
            lines = [pattern.sub(without_groups, line) for line in lines]
        return lines


def marked_lines(trace: str) -> list[str]:
    lines, shown = [], False
    for line in trace.splitlines():
        if mark := MARK.match(line):
            shown = mark[1] == "1"
        elif shown:
            lines.append(line)
    return lines


def without_groups(match: re.Match[str]) -> str:
    text, start = "", match.start()
    for first, last in match.regs[1:]:
        if first >= start:
            text += match.string[start:first] + "#"
            start = last
    return text + match.string[start : match.end()]


def record(probe: Probe) -> None:
    strace = [os.environ["STRACE"]]
    traces = {f"{abi} {style}": probe.trace(strace, abi, style) for abi in ABIS for style in STYLES}
    patterns = probe.settings("older32")
    borrowed = [
        index
        for index, line in enumerate(traces["32 plain"])
        if any(re.match(pattern, line) for pattern in patterns)
    ]
    for style in STYLES if borrowed else []:
        lines = traces[f"32 {style}"]
        older = [UNKNOWN] * len(lines)
        if "-N" not in STYLES[style]:
            older = probe.trace([os.environ.get("STRACE32", "strace")], "32", style)
        if len(older) != len(lines):
            sys.exit(f"{probe.name}: the two references differ in length")
        for index in borrowed:
            lines[index] = older[index]
    probe.recording.write_bytes(lzma.compress(json.dumps(traces, indent=0).encode()))


def differences(expected: list[str], actual: list[str]) -> list[str]:
    if len(expected) != len(actual):
        return list(difflib.unified_diff(expected, actual, "strace", "trapline", n=0, lineterm=""))
    pairs = zip(expected, actual)
    return [f"-{want}\n+{got}" for want, got in pairs if want not in (got, UNKNOWN)]


def compare(probe: Probe, options: argparse.Namespace) -> str:
    traces, report = probe.expected(), ""
    for engine in options.engine or ENGINES:
        for abi in options.abi or ABIS:
            for style in options.style or STYLES:
                actual = probe.trace([TRAPLINE, f"--engine={engine}"], abi, style)
                if found := differences(traces[f"{abi} {style}"], actual):
                    title = f"== {probe.name}, {engine}, {abi}-bit, {style}: {len(found)} differ"
                    report += "\n".join([title, *found[: options.most], ""])
    return report


def is_recorded(probe: Probe) -> bool:
    def stops(part: str) -> tuple[int, str]:
        _, report = probe.run([TRAPLINE, "--engine=patch", "--stats"], "64", part)
        stopped = int(re.findall(r"recorded, (\d+) stopped", report)[0])
        return stopped - (FIRST_BAD_POINTER in report), report

    (before, _), (after, report) = stops("idle"), stops("real")
    allowed = sum(map(int, probe.settings("stops")))
    if after - before > allowed:
        print(f"== {probe.name}: {after - before} calls stopped, not {allowed}\n{report}")
    return after - before <= allowed


def has_unique_keys(probe: Probe) -> bool:
    doubled: set[str] = set()

    def check(members: list[tuple[str, object]]) -> None:
        counts = Counter(key for key, _ in members)
        doubled.update(key for key, count in counts.items() if count > 1)

    for abi in ABIS:
        for style in "plain", "verbose":
            traces, _ = probe.run([TRAPLINE, "--json", *STYLES[style]], abi)
            for line in "".join(traces).splitlines():
                json.loads(line, object_pairs_hook=check)
    if doubled:
        print(f"== {probe.name}: doubled keys:", *sorted(doubled))
    return not doubled


def covers_every_call(probes: list[Probe]) -> bool:
    table = (ROOT / "syscalls/arch/x86_64/numbers.def").read_text()
    calls = set(re.findall(r"^NUMBERS\((\w+), \d", table, re.MULTILINE))
    made = {line.split("(")[0] for probe in probes for line in probe.expected()["64 plain"]}
    if missing := sorted(calls - made - UNFILTERED):
        print("no probe makes:", *missing)
    return not missing


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    actions = ["compare", "stops", "json", "coverage", "record", "show"]
    parser.add_argument("action", choices=actions)
    parser.add_argument("probes", nargs="*", help="all by default")
    parser.add_argument("-e", "--engine", action="append", choices=ENGINES)
    parser.add_argument("-a", "--abi", action="append", choices=ABIS)
    parser.add_argument("-s", "--style", action="append", choices=STYLES)
    parser.add_argument("-m", "--most", type=int, default=10, help="differences shown per trace")
    options = parser.parse_intermixed_args()
    sources = sorted(ROOT.glob("tests/programs/probe_*.c"))
    names = options.probes or [source.stem.removeprefix("probe_") for source in sources]
    probes = [Probe(name) for name in names]
    if options.action == "compare":
        with ThreadPoolExecutor(2) as pool:
            reports = "".join(pool.map(lambda probe: compare(probe, options), probes))
        print(reports, end="")
        return bool(reports)
    if options.action == "stops":
        return not all([is_recorded(probe) for probe in probes])
    if options.action == "json":
        return not all([has_unique_keys(probe) for probe in probes])
    if options.action == "coverage":
        return not covers_every_call(probes)
    for probe in probes:
        if options.action == "record":
            record(probe)
            continue
        for abi in options.abi or ["64"]:
            for style in options.style or ["plain"]:
                print(*probe.expected()[f"{abi} {style}"], sep="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
