# For tests that act on the until_stopped program while it runs.

export WORKER=$PROGRAMS/until_stopped

# Runs a function on every engine and then, if we are root, with a $TRAPLINE that is unprivileged.
everywhere() {
    each_engine "$@"
    ((EUID == 0)) || return 0
    local wrapper=$BATS_TEST_TMPDIR/trapline
    printf '#!/bin/sh\nexec %s "$@"\n' "${UNPRIVILEGED[*]} $TRAPLINE" >"$wrapper"
    chmod +x "$wrapper"
    echo "unprivileged"
    enter_new_directory "$(mktemp -d "$PWD/unprivileged.XXX")"
    TRAPLINE=$wrapper TRAPLINE_ENGINE=patch "$@"
    cd .. || return
}

worker_pid() {
    await test -e worker.pid
    cat worker.pid
}

# Lets the worker finish, and requires that its calls worked to the end.
worker_finishes() {
    touch stop
    await test -e finished
}

# Usage: ends_with STATUS PID, for a process started by `background`
ends_with() {
    local status=0
    await has_ended "$2"
    wait "$2" || status=$?
    same "$status" "$1"
}

on_terminal() {
    "$ROOT/tests/terminal.py" "$@" 3>&-
}

teardown() {
    local file pid
    while read -r file; do
        pid=$(<"$file")
        [[ ! /proc/$pid/exe -ef $WORKER ]] || kill -KILL "$pid"
    done < <(find "$BATS_TEST_TMPDIR" -name worker.pid)
}
