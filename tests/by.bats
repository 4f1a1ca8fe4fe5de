#!/usr/bin/env bats
# --by, and the JSON document.
# shellcheck disable=SC2016 # jq has variables too

load helpers
load summaries

check_following() {
    summarise --by=syscall,file "$HABITS" follow_files
    same "$(ask '.rows[] | select(.file == $here + "/dir/followed" and .syscall == "write") |
        .calls, .bytes, .average_bytes')" '4 1111 278'
}

@test "a file is followed through openat, dup, fork and exec" {
    each_engine check_following
}

check_copies() {
    summarise --by=file "$HABITS" copy_files
    same "$(ask '.rows | sort_by(.bytes)[] | select(.file // "" | startswith($here) or
        test("^pipe:\\[[0-9]+\\]$")) | .bytes')" "1 10 100 $((20000 + 111 + 8192))"
}

@test "sendfile, copy_file_range and splice count for both ends, and mmap for its file" {
    each_engine check_copies
}

@test "a socket shows its peer" {
    port=$(summarise --by=file,syscall "$HABITS" slow_peer)
    [[ $(ask '.rows[] | select(.syscall == "read" and .bytes == 77) | .file') == \
        TCP:\[127.0.0.1:*"->127.0.0.1:$port]" ]]
}

@test "a path that is not opened is made absolute" {
    summarise --by=file,errno -e chdir "$PROGRAMS/steps" chdir:/usr chdir:./none chdir:../usr/none
    same "$(ask '.rows | sort_by(.file)[] | .file, .errno // "null", .calls, .errors')" \
        '/usr null 1 0 /usr/none ENOENT 2 2'
}

@test "processes and threads have a row each, under their last name" {
    summarise --by=process -e getppid sh -c '"$0" getppid:3; "$0" getppid:5; :' "$PROGRAMS/steps"
    same "$(ask '.rows | map(select(.process == "steps")) | sort_by(.calls)[].calls')" '3 5'
    summarise --by=process,thread -e epoll_create1 "$HABITS" idle_beside_syncs
    same "$(ask '.rows | length, (map(.pid), map(.tid) | unique | length), .[0].thread')" '5 1 5 habits'
}

check_callers() {
    summarise --by=function,line,library,stack -P data -e read "$HABITS" tiny_reads
    same "$(ask '.rows[] | .calls, .function, (.line, .library | short)')" \
        "2001 tiny_reads $(line_of tiny-reads) habits"
    [[ $(ask '.rows[0].stack') == *read*$'\ntiny_reads at '*$'\nmain at '* ]]
}

@test "function, line and library name the caller of libc, and stack all of them" {
    each_engine check_callers
}

@test "the line is the user's in Rust, Go, C++ and static C" {
    head -c 700 /dev/zero >input
    for source in byte_counter.rs byte_counter_go.go byte_counter_cxx.cpp byte_counter_static.c; do
        summarise --by=line -P input -e read "$PROGRAMS/${source%.*}" input
        same "$(ask '.rows[] | (.line | short), .calls')" "$(line_of byte-by-byte "$source") 701"
    done
}

@test "the loader and the launch are no line of the program" {
    summarise --by=line -e execve,openat true
    same "$(ask '.rows | map(.line) | sort[]')" '[launch] [ld-linux-x86-64.so.2]'
}

@test "every grouping adds up to the total of -c, live or saved" {
    "$TRAPLINE" -c -k --save=run -o table "$HABITS" copy_files
    for key in syscall file process thread errno function line library stack; do
        summarise --by="$key" --load=run
        same "$(ask '.format, .by[], ([.rows[].calls] | add), .total.calls')" \
            "1 $key $(calls_in table total) $(calls_in table total)"
    done
}

@test "a long table has an other row, so that it adds up" {
    "$TRAPLINE" --by=file --top=2 -S calls -O 1s -e chdir -o table "$PROGRAMS/steps" \
        chdir:/ chdir:/ chdir:/ chdir:/a chdir:/a chdir:/b $'chdir:/\e[2J\n'
    diff - table <<'END'
calls  errors  time  bytes  avg  p50  p99  max  file
    3       -   0ns      -    -  0ns  0ns  0ns  /
    2       2   0ns      -    -  0ns  0ns  0ns  /a
    2       2   0ns      -    -  0ns  0ns  0ns  other (2)
    7       4   0ns      -    -  0ns  0ns  0ns  total
END
}

@test "a hostile name stays text" {
    run -0 "$TRAPLINE" --by=file -e chdir "$PROGRAMS/steps" $'chdir:/\e[2J\n\xff'
    [[ $output == *'  /\33[2J\n\377'$'\n'* ]]
    summarise --by=file -e chdir "$PROGRAMS/steps" $'chdir:/"\xff'
    same "$(ask '.rows[].file')" '/"\xff'
}

@test "percentiles tell the usual call from the slowest" {
    summarise -c -e clock_nanosleep "$PROGRAMS/steps" sleep:10 sleep:10 sleep:300
    same "$(ask '.rows[] | .p50_seconds >= 0.009, .p50_seconds < .p99_seconds, .max_seconds >= 0.29')" \
        'true true true'
}

@test "-c --json describes the run, and keeps its status" {
    run -3 summarise -c sh -c 'exit 3'
    same "$(ask '.run | .command[], .exit_status, .runs, .wall_seconds > 0, .peak_resident_bytes > 0')" \
        'sh -c exit 3 3 1 true true'
    same "$(wc -l <summary)" 1
}

@test "a wrong key is refused" {
    run -1 "$TRAPLINE" --by=fiel true
    [[ $output == *"'fiel'"*"'file'"* ]]
    run -1 "$TRAPLINE" --by=file,file true
    [[ $output == *'given twice' ]]
}
