# --stats: which engine ran, how many calls stopped, and why.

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

@test "a thread that signals another stops, so that its target gets to run" {
    "$TRAPLINE" --engine=patch --stats -c -o log perl -e 'syscall(234, $$ + 0, $$ + 0, 0) for 1..1000' 2>stats
    grep -E ' 10[0-9]{2} stopped: the tracer must see' stats
}

@test "the engine is named, and an inherited filter too" {
    "$TRAPLINE" --engine=ptrace --stats -o log true 2>&1 | grep '^trapline: engine: ptrace'
    "$PROGRAMS/in_container" "$TRAPLINE" --stats -o log true 2>&1 |
        grep 'engine: .* (under an inherited seccomp filter)'
}
