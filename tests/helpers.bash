# Loaded by every bats file. Each test starts in an empty directory that any user may write to.
#
#   $TRAPLINE, $PROGRAMS     the binary under test, and the folder of built tests/programs
#   $ROOT                    the source tree
#   each_engine COMMAND...   runs a command or function once per engine, each in a new directory
#   unprivileged COMMAND...  runs a program as `nobody` if we are root, and as ourselves otherwise
#   "${UNPRIVILEGED[@]}"     the same as a prefix, for `timeout` or where $! must be the program
#   background COMMAND...    starts a program, and leaves its pid in $!
#   state_of PID             prints the state's letter, or nothing once the process is gone
#   tracer_of PID            prints the tracer's pid, or nothing
#   has_ended PID            true for a zombie too
#   await COMMAND...         retries a command until it succeeds, for up to ten seconds
#   calls_in TABLE NAME      prints a syscall's count from a -c table
#   same ACTUAL EXPECTED     compares two strings, and shows both if they differ

bats_require_minimum_version 1.5.0

: "${BATS_TEST_TIMEOUT:=60}"
ROOT=$(cd "${BASH_SOURCE[0]%/*}/.." && pwd)
BUILD=$(cd "$ROOT" && realpath "${BUILD:-build}")
ENGINES=(ptrace seccomp patch)
UNPRIVILEGED=()
((EUID)) || UNPRIVILEGED=(setpriv --reuid=65534 --regid=65534 --clear-groups env "HOME=/nonexistent")

# The checkout may be closed to other users, so tests run copies.
TRAPLINE=$BATS_RUN_TMPDIR/stage/trapline
PROGRAMS=$BATS_RUN_TMPDIR/stage/programs
if [[ ! -d $PROGRAMS ]]; then
    mkdir -p "$PROGRAMS" "$BUILD/tests/programs"
    cp -R "$BUILD/trapline" "$BUILD/tests/programs" "$BATS_RUN_TMPDIR/stage"
    chmod -R a+rX "$BATS_RUN_TMPDIR"
fi

export ROOT BUILD TRAPLINE PROGRAMS LC_ALL=C
unset TRAPLINE_ENGINE
umask 022

enter_new_directory() {
    mkdir -p "$1" && chmod 777 "$1" && cd "$1" || return
}

if [[ -n ${BATS_TEST_TMPDIR:-} ]]; then
    enter_new_directory "$BATS_TEST_TMPDIR"
fi

each_engine() {
    local engine start=$PWD
    for engine in "${ENGINES[@]}"; do
        echo "engine: $engine"
        enter_new_directory "$(mktemp -d "$start/$engine.XXX")"
        TRAPLINE_ENGINE=$engine "$@"
    done
    cd "$start" || return
}

# Usage: kill_descendants PID
kill_descendants() {
    local child
    for child in $(pgrep -P "$1"); do
        ((child != BASHPID)) || continue
        kill_descendants "$child"
        kill -KILL "$child" 2>/dev/null || true
    done
}

# After a time-out bats ends only a test's direct children, and then waits for the others' output.
bats_kill_childprocesses_of() {
    kill_descendants "$1"
}

# The program inherits SIGINT as it would in the foreground.
background() {
    env --default-signal=INT,QUIT "$@" 3>&- &
}

state_of() {
    sed -n 's/^State:\t\(.\).*/\1/p' "/proc/$1/status" 2>/dev/null || true
}

tracer_of() {
    sed -n 's/^TracerPid:\t\([1-9].*\)/\1/p' "/proc/$1/status"
}

has_ended() {
    [[ $(state_of "$1") =~ ^Z?$ ]]
}

unprivileged() {
    "${UNPRIVILEGED[@]}" "$@"
}

await() {
    local deadline=$((SECONDS + 10))
    until "$@"; do
        if ((SECONDS > deadline)); then
            echo "still false after ten seconds: $*" >&2
            return 1
        fi
        sleep 0.02
    done
}

calls_in() {
    awk -v name="$2" '$NF == name && $1 ~ /^[0-9.]+$/ { calls += $4 } END { print calls + 0 }' "$1"
}

same() {
    [[ $1 != "$2" ]] || return 0
    printf 'actual:   %s\nexpected: %s\n' "$1" "$2" >&2
    return 1
}
