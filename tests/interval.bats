#!/usr/bin/env bats
# --interval, and summaries on a terminal.

load helpers
load summaries

teardown() {
    [[ -z ${target:-} ]] || kill "$target"
}

# Usage: on_terminal COLUMNS COMMAND... Prints what the command writes to a terminal of 24 lines.
on_terminal() {
    local columns=$1
    shift
    TERM=dumb script -qec "stty cols $columns rows 24; ${*@Q}" /dev/null </dev/null | tr -d '\r'
}

check_blocked_threads() {
    { await grep -qs '"threads":11' summary && sleep 0.2; } |
        summarise -k --interval=50ms "$HABITS" idle_beside_input
    jq -s 'map(select(.interval.threads == 11)) | max_by([.threads[].blocked_seconds] | min)' \
        summary >one && mv one summary
    same "$(ask '.threads | map(.syscall) | group_by(.)[] | .[0], length')" 'epoll_wait 5 futex 5 read 1'
    same "$(ask '.interval | .processes, .resident_bytes > 100000')" '1 true'
    [[ $(ask '.threads[] | select(.syscall == "read") | .file') == pipe:* ]]
    [[ $(ask '.threads[] | select(.syscall == "epoll_wait") | .stack') == *"/$(line_of idle-in-epoll)"* ]]
}

@test "each interval shows the call, file and stack that each thread is blocked in" {
    each_engine check_blocked_threads
}

@test "the intervals add up to the run" {
    summarise --interval=20ms "$PROGRAMS/steps" getppid:300 sleep:100 getppid:400 sleep:100 getppid:500
    same "$(jq -s '[.[].rows[] | select(.syscall == "getppid").calls] | add' summary)" 1200
    summarise --interval=50ms "$HABITS" compute
    same "$(jq -s '[.[].interval.cpu_seconds] | add | . > 0.1 and . < 0.4' summary)" true
}

@test "with -p it goes on until a signal, and appends to a file" {
    background "$PROGRAMS/steps" pause
    target=$!
    background "$TRAPLINE" --interval=50ms -o screens -p "$target"
    await awk '/CPU 0% +resident .* 1 thread$/ { seen++ } END { exit seen < 2 }' screens
    kill -INT $!
    await has_ended $!
    grep -E "^ *$target +0% +steps +pause " screens
    run -1 grep $'\e' screens
}

@test "on a terminal it redraws in place, within the screen" {
    on_terminal 80 "$TRAPLINE" -k --interval=50ms sh -c "sleep 0.6 | $HABITS idle_beside_input" >screens
    grep -q 'more lines)' screens
    awk '/the end$/ { exit } /\033\[H/ { screens++; lines = 0 } NF && ++lines > 23 { tall = 1 }
        END { exit tall || screens < 3 }' screens
}

@test "tables fit a narrow terminal, and keep whole names on a wide one" {
    enter_new_directory "$(printf 'long%.0s' {1..10})"
    for report in --profile --by=file --by=syscall,file,line --by=stack; do
        on_terminal 80 "$TRAPLINE" $report "$HABITS" tiny_reads >narrow
        (($(wc -L <narrow) <= 80 && $(wc -l <narrow) > 5))
    done
    on_terminal 200 "$TRAPLINE" --by=file "$HABITS" tiny_reads | grep -F " $(pwd -P)/data"
}

@test "an interval without a unit is refused" {
    run -1 "$TRAPLINE" --interval=1 true
    [[ $output == *'as in 1s' ]]
}
