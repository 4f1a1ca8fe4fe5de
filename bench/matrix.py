"""What `make bench` measures: workloads, modes, surroundings, and the bar for each cell."""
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
    output: str = "log"
    countable: bool = True  # both logs show the same calls
    attaches: bool = False


@dataclass(frozen=True)
class Workload:
    command: list[str]  # runs in a directory on tmpfs, with the built programs on PATH
    bars: dict[str, Bar]  # by mode
    prepare: str = ""  # a shell command, run once
    reset: str = ""  # a shell command, run before every run
    runs: int = 5
    path: str = "input"  # for -P
    # The calls whose counts do not vary from run to run; empty if none do.
    steady: list[str] = field(default_factory=list)
    # For a run that is too long for strace: the counts that it must give.
    known_counts: dict[str, int] = field(default_factory=dict)


def mode(trapline: str, strace: Optional[str] = None, countable: bool = True) -> Mode:
    return Mode(trapline.split(), ["-f", *(strace or trapline).split()], countable=countable)


# Almost never fires, and then only as a short delay, so that every workload survives it.
INJECTION = "-c -e inject=read,write,pread64,newfstatat:delay_enter=1:when=30000"

MODES = {
    "summary": mode("-c"),
    "trace": mode(""),
    "pipe": Mode([], ["-f"], output="|cat >log"),
    "paths": mode("-y"),
    "times": mode("-T -tt"),
    "strings": mode("-s 4096"),
    "json": mode("--json", "-T -tt"),
    "one-path": mode("-P {path}", countable=False),
    "stacks": mode("-k"),
    "by-file": mode("--by=file", "-y", countable=False),
    "by-line": mode("--by=line", "-k", countable=False),
    "profile": mode("--profile", "-k", countable=False),
    "save": mode("--save=saved", "-y", countable=False),
    "inject": mode(INJECTION),
    "attach": Mode(["-c", "-q"], ["-f", "-c", "-q"], countable=False, attaches=True),
    # The loader makes this call once.
    "rare": mode("-e trace=arch_prctl", "--seccomp-bpf -e trace=arch_prctl"),
}

# What the tracer is started under, and the most that a gain's bar can be there.
SURROUNDINGS: dict[str, tuple[list[str], float]] = {
    "plain": ([], float("inf")),
    "container": (["in_container"], float("inf")),
    "one-cpu": (["taskset", "1"], 10),
}

ANY = {name: Bar(gain=1) for name in MODES if name != "rare"}
CALL_HEAVY = {name: Bar(gain=25) for name in ANY} | {
    "summary": Bar(gain=50),
    "attach": Bar(gain=1.5),
}
IDLE_BAR = 0.01  # of one CPU
FORK_HEAVY = ANY | {"summary": Bar(gain=2)}
USUAL = {"summary": Bar(1.5, 50), "trace": Bar(2.5, 25), "rare": Bar(1.15), "by-file": Bar(2.5, 25)}
NOTHING_BUT_CALLS = USUAL | {"summary": Bar(2, 50), "trace": Bar(4, 25), "rare": Bar(1.4)}


def dd(count: int) -> list[str]:
    return shlex.split(f"dd if=/dev/zero of=/dev/null bs=1 count={count} status=none")


def tree(directories: int, files: int) -> str:
    return f"""mkdir tree; cd tree; names=$(seq {files}); seq {directories} | xargs mkdir
        for d in *; do for f in $names; do echo $d $f >$d/$f; done; done"""


def inserts(rows: int) -> str:
    return f"""{{ echo 'create table t(n, text);'
        seq {rows} | sed "s/.*/insert into t values(&, 'row &');/"; }} >inserts.sql"""


def repository(directories: int) -> str:
    return f"""{tree(directories, 50)}; sleep 1; git init -q; git add .
        git -c user.name=bench -c user.email=bench@localhost -c gc.auto=0 commit -qm files"""


PYTHON = """import os
for folder, _, names in os.walk('tree'):
    for name in names:
        with open(os.path.join(folder, name)) as file: file.read()"""

NODE = """const fs = require('fs');
for (const folder of fs.readdirSync('tree'))
    for (const name of fs.readdirSync(`tree/${folder}`)) {
        fs.statSync(`tree/${folder}/${name}`); fs.readFileSync(`tree/${folder}/${name}`) }"""

CONFIGURE = """printf '%s\\n' 'AC_INIT([demo], [1])' AC_PROG_CC \
    'AC_CHECK_HEADERS([fcntl.h poll.h sys/mman.h])' 'AC_CHECK_FUNCS([mmap pipe2 strlcpy])' \
    AC_OUTPUT >configure.ac; autoconf"""

PROJECT = """for n in $(seq 24); do
        printf '#include <stdio.h>\\n#include <stdlib.h>\\nint f%s(void) { return puts("x"); }\\n' $n >f$n.c
    done; echo 'int main(void) { return 0; }' >main.c
    printf 'main: $(patsubst %%.c,%%.o,$(wildcard *.c))\\n' >Makefile"""


def python(directories: int, bars: dict[str, Bar]) -> Workload:
    return Workload(
        ["/usr/bin/python3", "-c", PYTHON], bars, tree(directories, 50), path="tree/1/1"
    )


def node(directories: int, bars: dict[str, Bar]) -> Workload:
    prepare = tree(directories, 50)
    return Workload(["node", "-e", NODE], bars, prepare, path="tree/1/1", steady=["getdents64"])


def git(directories: int, bars: dict[str, Bar]) -> Workload:
    command = ["git", "--no-optional-locks", "-C", "tree", "status"]
    return Workload(command, bars, repository(directories), path="tree/1/1", steady=["getdents64"])


def go(rounds: int, bars: dict[str, Bar]) -> Workload:
    return Workload(["go_workers", str(rounds)], bars, steady=["unlinkat"])


def musl(size: int, bars: dict[str, Bar]) -> Workload:
    return Workload(["static_reader", "input"], bars, f"seq {size} | head -c {size} >input")


def server(requests: int, bars: dict[str, Bar]) -> Workload:
    return Workload(["echo_server", str(requests)], bars, steady=["sendto", "write"])


def threads(count: int, records: int, bars: dict[str, Bar]) -> Workload:
    command = ["record_threads", str(count), str(records)]
    return Workload(command, bars, path="records-0", steady=["pwrite64"])


def loop(count: int, bars: dict[str, Bar]) -> Workload:
    script = f"i=0; while [ $i -lt {count} ]; do /bin/true; i=$((i + 1)); done"
    return Workload(["sh", "-c", script], bars, runs=3, steady=["execve", "openat", "mmap"])


SCALING = {"summary": Bar(memory_mib=64)}

GROUPS = {
    "core": {
        "dd": Workload(dd(300_000), NOTHING_BUT_CALLS, runs=9),
        "find": Workload(["find", "tree", "-size", "+1M"], USUAL, tree(1500, 40), runs=9),
        "tar": Workload(
            ["tar", "-cf", "tree.tar", "tree"], USUAL, tree(500, 40), "rm -f tree.tar", 9
        ),
        "sqlite3": Workload(
            ["sqlite3", "db", ".read inserts.sql"], USUAL, inserts(3000), "rm -f db", 9
        ),
        "true": Workload(["true"], {"summary": Bar(gain=1)}, runs=101),
        "dd-10M": Workload(
            dd(5_000_000),
            {"summary": Bar(memory_mib=32), "trace": Bar(memory_mib=32), "save": Bar(2.5)},
            runs=1,
            known_counts={"write": 5_000_000},
        ),
        "bytes-3M": Workload(
            ["byte_reader", "input"],
            {"by-line": Bar(5)},
            "seq 3000000 | head -c 3000000 >input",
            runs=3,
            known_counts={"write": 1},
        ),
    },
    "large": {
        "python": python(160, CALL_HEAVY),
        "node": node(240, CALL_HEAVY),
        "go": go(1200, CALL_HEAVY),
        "musl": musl(70_000, CALL_HEAVY),
        "git": git(1000, CALL_HEAVY),
        "server": server(8000, CALL_HEAVY),
        "threads": threads(64, 500, CALL_HEAVY),
    },
    "small": {
        "python-s": python(1, ANY),
        "node-s": node(1, ANY),
        "go-s": go(5, ANY),
        "musl-s": musl(500, ANY),
        "git-s": git(2, ANY),
        "server-s": server(80, ANY),
        "threads-s": threads(64, 5, ANY),
    },
    "forks": {
        "loop": loop(1000, FORK_HEAVY),
        "configure": Workload(
            ["./configure", "-q"], FORK_HEAVY, CONFIGURE, runs=3, steady=["execve"]
        ),
        "make": Workload(
            ["make", "-sj2"], FORK_HEAVY, PROJECT, "rm -f *.o main", 3, steady=["execve"]
        ),
    },
    "scaling": {
        "threads-100": threads(100, 200, SCALING),
        "threads-1k": threads(1000, 200, SCALING),
        "loop-300": loop(300, SCALING),
        "loop-3k": loop(3000, SCALING),
    },
}
WORKLOADS = {name: workload for group in GROUPS.values() for name, workload in group.items()}
