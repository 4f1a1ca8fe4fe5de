# --stats: which engine ran, how many calls stopped, and why.
# shellcheck disable=SC2016 # the dollars are Perl's

load helpers

@test "each call counts once, as recorded or as stopped, and each stop has a reason" {
    for engine in ptrace seccomp patch; do
        "$TRAPLINE" --engine=$engine --stats -c -o log "$BUILD/tests/cases/moved_address" 2>stats
        total=$(awk '$NF == "total" { print $4 }' log)
        read -r recorded stopped < <(awk '$2 == "calls:" { print $3, $5 }' stats)
        explained=$(awk '$3 == "stopped:" { sum += $2 } END { print sum }' stats)
        # The summary leaves out the thread's exit and the process's, which never return.
        ((recorded + stopped == total + 2))
        ((explained == stopped))
    done
}

@test "a thread stops if it keeps signalling one other thread, so that its target gets to run" {
    stops_for() {
        "$TRAPLINE" --engine=patch --stats -c -o log perl -e "syscall(234, 0 + \$\$, $1, 0) for 1..1000" 2>&1 |
            awk '/the tracer must see/ { print $2 }'
    }
    (($(stops_for '$$ + 1') > 900))
    (($(stops_for '$$ + 0') < 100))
    (($(stops_for '$$ + 1 + $_ % 2') < 100))
}

@test "the engine is named, and an inherited filter too" {
    "$TRAPLINE" --engine=ptrace --stats -o log true 2>&1 | grep '^trapline: engine: ptrace'
    "$PROGRAMS/in_container" "$TRAPLINE" --stats -o log true 2>&1 |
        grep 'engine: .* (under an inherited seccomp filter)'
}
