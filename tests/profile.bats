#!/usr/bin/env bats
# --profile.

load helpers
load summaries

teardown() {
    leave_memory
}

# Usage: finds MODE KIND MARK [FILE]
finds() {
    enter_new_directory "$BATS_TEST_TMPDIR/$1"
    summarise --profile "$HABITS" "$1"
    same "$(ask '.findings[] | .kind, (.line | short)')" "$2 $(line_of "$3")"
    [[ -z ${4:-} ]] || same "$(ask '.findings[].file | short')" "$4"
    same "$(ask '.findings[] | (.evidence | test("^[0-9]")), (.cure | length > 20)')" 'true true'
}

@test "each habit gives its one finding, at its line" {
    for kind in tiny-reads tiny-writes sync-per-write repeated-stat repeated-open failed-path-search; do
        finds "${kind//-/_}" "$kind" "$kind" data
    done
    finds synchronous_file sync-per-write synchronous-file data
    finds mmap_churn mmap-churn mmap-churn
    finds busy_poll busy-poll busy-poll
    finds fd_leak fd-leak fd-leak
    same "$(ask '.findings[] | .calls, .files')" '80 80'
}

@test "look-alikes give no finding" {
    for mode in reads writes syncs paths holdings polls; do
        enter_new_directory "$BATS_TEST_TMPDIR/$mode"
        summarise --profile "$HABITS" "innocent_$mode"
        same "$mode: $(ask '.findings[].kind')" "$mode: "
    done
}

@test "well-behaved programs give no finding" {
    for command in 'tar -cf x.tar -C /usr include/linux' 'seq 200000 | sort >sorted' \
        '/usr/bin/python3 -c "import argparse, json, logging"' 'find /usr/include -size +1G' \
        "for i in \$(seq 40); do PATH=/a:/b:/c:/d:/e:/f:/g:/usr/bin /usr/bin/env true; done"; do
        "$TRAPLINE" --profile -o screen sh -c "$command"
        same "$command: $(tail -1 screen)" "$command: No findings."
    done
}

@test "a filter that hides close is no leak" {
    summarise --profile -e openat --save=run "$HABITS" innocent_holdings
    "$TRAPLINE" --profile --json --load=run 2>&1 | cmp - summary
    same "$(ask '(.findings | length), (.profile.notes[] | test("selected"))')" '0 true'
}

# The delay stands in for a disk, which the test's directory may not be on.
check_idle_threads() {
    summarise --profile -e inject=fsync:delay_enter=10ms "$HABITS" idle_beside_syncs
    same "$(ask '.profile | .leading, .busy_threads, .idle_threads,
        (.operations[0] | .syscall, .calls, (.file, .line | short))')" \
        "syncing 1 10 fsync 40 data $(line_of sync-per-write)"
    same "$(ask '.rows | .[0].syscall, (.[] | select(.syscall == "epoll_wait").idle)')" 'fsync true'
}

@test "ten idle threads do not hide the one that syncs" {
    each_engine check_idle_threads
}

@test "sqlite3 with a commit per row syncs per write, and in one transaction does not" {
    enter_memory
    rows=$(seq 220 | sed 's/.*/insert into t values(&);/')
    summarise --profile sqlite3 one.db "create table t(n); $rows"
    same "$(ask '.findings | map(.kind) | unique[]')" sync-per-write
    summarise --profile sqlite3 other.db "create table t(n); begin; $rows commit;"
    same "$(ask '.findings[].kind')" ''
}

@test "sqlite3's looks at its journals are no search, and at a file that it wrote no repeat" {
    mkdir one other
    summarise --profile sqlite3 one/app.db "attach 'other/app.db' as other;
        pragma main.synchronous = off; pragma other.synchronous = off;
        create table t(n); create table other.u(n);
        $(seq -f 'insert into t values(%g); insert into u select max(n) from t;' 220)"
    same "$(ask '.findings[] | select(.kind == "failed-path-search").file')" ''
    summarise --profile sqlite3 plain.db "pragma synchronous = off; create table t(n);
        $(seq -f 'insert into t values(%g);' 220)"
    same "$(ask '.findings[] | .kind, (.file | short)')" 'repeated-stat plain.db-wal'
}

@test "the verdict names what the time goes to" {
    summarise --profile "$HABITS" compute
    [[ $(ask '.profile.verdict') == CPU-bound:* ]]
    summarise --profile "$HABITS" slow_peer
    [[ $(ask '.profile.verdict') == Network-bound:* ]]
    sleep 0.7 | summarise --profile "$HABITS" idle_beside_input
    same "$(ask '.profile | .leading, .idle_threads')" 'pipes 10'
    summarise --profile sh -c 'sleep 0.5; :'
    same "$(ask '.profile | .leading, .operations[0].syscall')" 'sleeping clock_nanosleep'
}

@test "a parent that sleeps while its children work does not look asleep" {
    summarise --profile /usr/bin/python3 -c 'import select, subprocess, sys
for _ in range(2):
    select.select([subprocess.Popen(sys.argv[1:], stdout=-1).stdout], [], [])
    sum(range(2000000))' "$HABITS" compute
    same "$(ask '.profile | .leading, .seconds.sleeping + .seconds.pipes < 0.2')" 'computing true'
}

@test "the stops of an attached process do not count as computing" {
    background dd if=/dev/zero of=/dev/null bs=1
    local target=$!
    run timeout -s INT 1.5 "$TRAPLINE" --profile --json -o summary -p "$target"
    kill "$target"
    same "$(ask '.profile.seconds.computing < .run.wall_seconds / 4, (.findings | map(.kind) | sort[])')" \
        'true tiny-reads tiny-writes'
}

@test "the screen gives the times, and says what it cannot see" {
    run -0 "$TRAPLINE" --profile "$HABITS" use_io_uring
    [[ $output == *$'\nwall '*' user '*' system '*' peak memory '*'Note: The program uses io_uring'* ]]
    run -0 "$TRAPLINE" --profile true
    [[ $output != *io_uring* ]]
}

@test "a saved trace gives the profile of its run" {
    summarise --profile --save=run "$HABITS" tiny_reads
    "$TRAPLINE" --profile --json --load=run -o loaded
    cmp summary loaded
}
