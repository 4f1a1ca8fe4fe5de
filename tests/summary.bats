#!/usr/bin/env bats
# The table of -c.

load helpers

check_table() {
    "$TRAPLINE" -c -O 1s -S calls -e chdir,getppid,exit_group -o table "$PROGRAMS/steps" \
        getppid:500 fork chdir:/ chdir:/none
    diff - table <<'END'
% time     seconds  usecs/call     calls    errors syscall
------ ----------- ----------- --------- --------- ----------------
  0.00    0.000000           0       500           getppid
  0.00    0.000000           0         4         2 chdir
------ ----------- ----------- --------- --------- ----------------
100.00    0.000000           0       504         2 total
END
}

@test "the table has strace's layout, and covers children" {
    each_engine check_table
}

check_other_numbers() {
    "$TRAPLINE" -c -o table "$PROGRAMS/steps" number:999 number:999 number:400 int80
    same "$(calls_in table syscall_0x3e7) $(calls_in table syscall_0x190)" "2 1"
    sed -n '/^System call usage summary for 32 bit mode:$/,$p' table >table32
    same "$(calls_in table32 getpid) $(calls_in table32 total)" "1 1"
}

@test "unknown numbers are counted, and 32-bit calls have a table of their own" {
    each_engine check_other_numbers
}

@test "time is wall-clock time, and sorts the table" {
    "$TRAPLINE" -c -U max-time -e chdir,clock_nanosleep -o table "$PROGRAMS/steps" chdir:/ sleep:200
    awk 'NR == 3 { exit !($1 >= 0.19 && $2 == "clock_nanosleep") }' table
}

@test "-c leaves standard input and output alone, and keeps the status" {
    run -3 --separate-stderr "$TRAPLINE" -c sh -c 'cat; exit 3' <<<text
    same "$output" text
    # shellcheck disable=SC2154
    [[ $stderr == "% time"*total ]]
}

@test "-C prints the table after the trace, and filters apply to both" {
    run -0 "$TRAPLINE" -C -Z -a0 -U calls -e chdir "$PROGRAMS/steps" chdir:/ chdir:/none
    same "${lines[0]}" 'chdir("/none") = -1 ENOENT (No such file or directory)'
    same "${lines[1]}" '+++ exited with 0 +++'
    same "${lines[4]}" '        1 chdir'
}

@test "a call that is still blocked when tracing ends is counted" {
    "$PROGRAMS/steps" pause 3>&- &
    local target=$!
    await grep -q '^34 ' "/proc/$target/syscall"
    "$TRAPLINE" -C -o table -p "$target" 3>&- &
    await grep -q pause table
    kill -TERM $!
    wait $! || true
    kill "$target"
    same "$(calls_in table pause)" 1
}

@test "a thread's blocked call is counted after SIGINT, but not after a plain exit" {
    "$TRAPLINE" -c -o table "$PROGRAMS/steps" thread sleep:100
    same "$(calls_in table pause)" 0
    run env --default-signal=INT "$TRAPLINE" -c -o table "$PROGRAMS/steps" thread sleep:100 raise:2
    same "$(calls_in table pause)" 1
}
