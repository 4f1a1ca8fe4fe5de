#!/usr/bin/env bats
# The command line: errors, help, start-up options and destinations.

load helpers

# One line that holds the text, a failing status, no run and no harm to the output file.
refuses() {
    local text=$1
    shift
    echo precious >log
    run "$TRAPLINE" -o log "$@" touch ran
    echo "$*: $output"
    [[ $status == 1 && ${#lines[@]} == 1 && $output == "trapline: "*"$text"* ]]
    [[ ! -e ran && $(<log) == precious ]]
}

@test "a mistyped name gets the nearest one" {
    refuses "'--summary-only'" --sumary-only
    refuses openat -e trace=opennat
    refuses ENOSPC -e inject=write:error=ENOSPACE
    refuses "'inject'" -e injct=write:error=EIO
    refuses "'delay_exit'" -e inject=write:delay_exti=1
    refuses "'ptrace'" --engine=ptrce
    refuses "'calls'" -c -S cals
    TRAPLINE_ENGINE=fast refuses "TRAPLINE_ENGINE: 'fast' is not one of"
}

@test "bad options and values name their cause" {
    refuses "unknown option '-j'" -j
    refuses "--summary-only --summary " --summ
    refuses "--stats takes no argument" --stats=1
    refuses "-s: '-1' is not a whole number" -s -1
    refuses "above the limit" -s 99999999999999999999
    refuses "-p: 0 is too small" -p 0
    refuses "'5 minutes' is not a time" --slower-than='5 minutes'
    refuses "given twice" -c -U calls,count
    refuses "only on execve" -b open
    refuses "exclude" -c -C
    refuses "exclude" -c -ff
    refuses "exclude" -f --no-follow
    refuses "-w needs -c" -w
    run -1 "$TRAPLINE" -o
    same "$output" "trapline: -o needs an argument: FILE"
    run -1 "$TRAPLINE"
    [[ $output == *"give a command"* ]]
}

@test "a program that cannot run is refused" {
    refuses "cannot find 'no-such-program' on PATH" no-such-program
    refuses "No such file" ./missing
    refuses "Is a directory" /tmp
    touch plain
    refuses "Permission denied" ./plain
    cp /bin/true here
    refuses "did you mean './here'" here
}

@test "an unwritable output is refused" {
    refuses "cannot write to 'no/log'" -o no/log
    refuses "cannot write to 'no/log.PID'" -ff -o no/log
    refuses "cannot pipe" -ff -o '|cat'
}

@test "a refused attach leaves the output file as it was" {
    echo precious >log
    run -1 "$TRAPLINE" -o log -p 2147483647
    same "$(<log)" precious
}

@test "help fits two screens and starts with examples" {
    run -0 "$TRAPLINE" --help
    (($(wc -l <<<"$output") <= 70))
    same "${lines[2]}" Examples:
    same "$(awk 'length > 80' <<<"$output")" ""
    run -0 "$TRAPLINE" -V
    [[ $output == "trapline "[0-9]* ]]
}

@test "options end at the command, and may be clustered or shortened" {
    run -0 "$TRAPLINE" -qqechdir -a0 --string-l=1 "$PROGRAMS/steps" chdir:/
    same "$output" 'chdir("/") = 0'
    run -0 "$TRAPLINE" -qq -e none echo -c --help
    same "$output" "-c --help"
}

@test "PATH is searched past what cannot run" {
    mkdir -p a/tool b c
    touch b/tool
    cp /bin/true c/tool
    PATH=$PWD/a:$PWD/b:$PWD/c "$TRAPLINE" -e execve -o log tool
    grep -F "execve(\"$PWD/c/tool\", [\"tool\"]" log
}

@test "-E and --argv0 change only what they name" {
    run -0 env -i A=1 B=2 AB=3 "$TRAPLINE" -o log -E A=x -E B -E C=y=z /usr/bin/env
    same "${lines[*]}" "A=x AB=3 C=y=z"
    run -0 "$TRAPLINE" -o log --argv0=other cat /proc/self/cmdline
    [[ $output == other* ]]
}

@test "-u needs root, and then sets the user" {
    run -1 unprivileged "$TRAPLINE" -u 1:2 true
    [[ $output == *"only root"* ]]
    ((EUID == 0)) || return 0
    run -0 "$TRAPLINE" -o log -u 1234:5678 sh -c 'id -u; id -G'
    same "${lines[*]}" "1234 5678"
    run -0 "$TRAPLINE" -o log -u nobody id -un
    same "$output" nobody
}

@test "the command inherits exactly our descriptors, even closed ones" {
    # shellcheck disable=SC2016
    local list='for fd in 0 1 2 3 4 5 6 7 8 9; do [ -e /proc/$$/fd/$fd ] && s=$s$fd; done; echo $s >$0'
    sh -c "$list" untraced <&- >&- 2>&-
    "$TRAPLINE" -o log sh -c "$list" traced <&- >&- 2>&-
    same "$(<traced)" "$(<untraced)"
    grep -q '+++ exited with 0 +++' log
}

@test "-o replaces a file, and -A adds to it" {
    seq 1000 >log
    "$TRAPLINE" -e none -o log true
    "$TRAPLINE" -e none -Ao log true
    same "$(<log)" $'+++ exited with 0 +++\n+++ exited with 0 +++'
}

@test "-o pipes to a command, and waits for it" {
    "$TRAPLINE" -e none -o '|sleep 0.1; tr a-z A-Z >log' true
    same "$(<log)" "+++ EXITED WITH 0 +++"
}

@test "a write error gives one message and a failing status, and the program runs on" {
    local mode
    for mode in -q -c -C; do
        run -1 "$TRAPLINE" "$mode" -o /dev/full sh -c 'sleep 0.2; echo done >out'
        same "$output" "trapline: cannot write to /dev/full: No space left on device"
        await test -s out
        rm out
    done
    run -1 "$TRAPLINE" -o '|true' sh -c 'sleep 0.2; echo done >out'
    same "$output" "trapline: cannot write to |true: Broken pipe"
    await test -s out
}

@test "through a link named strace, only -f follows children" {
    ln -s "$TRAPLINE" strace
    ./strace -e chdir -o plain "$PROGRAMS/steps" fork chdir:/
    ./strace -f -e chdir -o followed "$PROGRAMS/steps" fork chdir:/
    "$TRAPLINE" --no-follow -e chdir -o unfollowed "$PROGRAMS/steps" fork chdir:/
    same "$(grep -c chdir plain followed unfollowed | xargs)" "plain:1 followed:2 unfollowed:1"
}
