# For tests of sweeps. Each starts in a directory that holds only in.txt, and may use its parent.

setup() {
    REPORT=$BATS_TEST_TMPDIR/report.json
    SCRATCH=$BATS_TEST_TMPDIR/scratch
    mkdir -m 777 "$SCRATCH"
    enter_new_directory "$BATS_TEST_TMPDIR/work"
    unprivileged sh -c 'seq 20000 >in.txt'
}

sweep() {
    unprivileged env TMPDIR="$SCRATCH" "$TRAPLINE" --sweep "$@"
}

# Usage: sweep_json STATUS ARGUMENT...
sweep_json() {
    local expected=$1 status=0
    shift
    sweep --json "$@" 2>"$REPORT" || status=$?
    same "$status" "$expected" || { head -c 3000 "$REPORT" >&2 && return 1; }
}

# Usage: holds FILTER. Checks the last report.
holds() {
    jq -e "$1" "$REPORT" >/dev/null && return
    jq -c '.results[] | [.verdict, .syscall, .path, .fault, .difference]' "$REPORT" >&2
    return 1
}

# Usage: first_result VERDICT FILTER
first_result() {
    holds "first(.results[] | select(.verdict == \"$1\")) | $2"
}

# Usage: reproduce VERDICT. Runs the first such result's reproducer.
reproduce() {
    local line
    line=$(jq -er "first(.results[] | select(.verdict == \"$1\")).reproduce" "$REPORT") || return 99
    unprivileged timeout "$([[ $1 == hang ]] && echo 1 || echo 20)" bash -c "exec $line"
}
