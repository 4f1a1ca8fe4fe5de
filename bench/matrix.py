"""What `make bench` measures: each workload, in each mode for which it has a bar."""
import shlex
from dataclasses import dataclass, field
from typing import Optional


@dataclass(frozen=True)
class Bar:
    ratio: Optional[float] = None  # at most this multiple of the untraced time
    gain: Optional[float] = None  # strace adds at least this multiple of what trapline adds
    memory_mib: Optional[int] = None


@dataclass(frozen=True)
class Mode:
    trapline: list[str]
    strace: list[str]  # the nearest equivalent


@dataclass(frozen=True)
class Workload:
    command: list[str]  # runs in a directory on tmpfs
    bars: dict[str, Bar]  # by mode
    prepare: str = ""  # a shell command, run once
    reset: str = ""  # a shell command, run before every run
    runs: int = 9
    # For a run that is too long for strace: the counts that it must give.
    known_counts: dict[str, int] = field(default_factory=dict)


MODES = {
    "summary": Mode(["-c"], ["-f", "-c"]),
    "trace": Mode([], ["-f"]),
    # The loader makes this call once.
    "rare": Mode(["-e", "trace=arch_prctl"], ["-f", "--seccomp-bpf", "-e", "trace=arch_prctl"]),
}

USUAL = {"summary": Bar(1.5, 50), "trace": Bar(2.5, 25), "rare": Bar(1.15)}
NOTHING_BUT_CALLS = {"summary": Bar(2, 50), "trace": Bar(4, 25), "rare": Bar(1.4)}


def dd(count: int) -> list[str]:
    return shlex.split(f"dd if=/dev/zero of=/dev/null bs=1 count={count} status=none")


def tree(directories: int, files: int) -> str:
    return f"""mkdir tree; cd tree; names=$(seq {files}); seq {directories} | xargs mkdir
        for d in *; do for f in $names; do echo $d $f >$d/$f; done; done"""


def inserts(rows: int) -> str:
    return f"""{{ echo 'create table t(n, text);'
        seq {rows} | sed "s/.*/insert into t values(&, 'row &');/"; }} >inserts.sql"""


WORKLOADS = {
    "dd": Workload(dd(100_000), NOTHING_BUT_CALLS),
    "find": Workload(["find", "tree", "-size", "+1M"], USUAL, tree(1000, 40)),
    "tar": Workload(["tar", "-cf", "tree.tar", "tree"], USUAL, tree(260, 40), "rm -f tree.tar"),
    "sqlite3": Workload(["sqlite3", "db", ".read inserts.sql"], USUAL, inserts(1100), "rm -f db"),
    "true": Workload(["true"], {"summary": Bar(gain=1)}, runs=101),
    "dd-10M": Workload(
        dd(5_000_000),
        {"summary": Bar(memory_mib=32), "trace": Bar(memory_mib=32)},
        runs=1,
        known_counts={"write": 5_000_000},
    ),
}
