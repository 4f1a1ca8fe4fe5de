#!/usr/bin/env bats
# Injection, from the command line to the program.

load helpers

# "POSITION:ERRNO " for each of COUNT getppid calls that fails.
failures() {
    local count=$1
    shift
    "$TRAPLINE" -o log "$@" "$PROGRAMS/steps" "getppid:$count"
}

check_when() {
    same "$(failures 3 -e inject=getppid:error=EIO)" "1:5 2:5 3:5 "
    same "$(failures 9 -e inject=getppid:error=ENOSPC:when=3)" "3:28 "
    grep -Ex 'getppid\(\) += -1 ENOSPC \(No space left on device\) \(INJECTED\)' log
    same "$(failures 900 -c --fault=getppid:when=100..700+300)" "100:38 400:38 700:38 "
    same "$(calls_in log getppid)" 900
}

@test "when= picks the calls" {
    each_engine check_when
}

@test "when= goes past 65535" {
    same "$(failures 70001 -c -e inject=getppid:error=1:when=70000)" "70000:1 "
}

check_tasks() {
    same "$("$TRAPLINE" -o log -e fault=getppid:when=2 "$PROGRAMS/steps" getppid:1 fork getppid:2)" \
        "2:38 1:38 "
}

@test "each task has its own count" {
    each_engine check_tasks
}

@test "only traced calls are injected into" {
    same "$(failures 2 -e trace=chdir -e fault=getppid)" ""
}

@test "every rule applies, but under the name strace only the last" {
    local rules=(-e fault=getppid:error=1:when=1 -e fault=getppid:error=2:when=2)
    same "$(failures 3 "${rules[@]}")" "1:1 2:2 "
    ln -s "$TRAPLINE" strace
    same "$(TRAPLINE=./strace failures 3 "${rules[@]}")" "2:2 "
}

check_retval() {
    "$TRAPLINE" -o log -e trace=write -e inject=write:retval=1:when=1..2 /bin/echo abcd >out
    same "$(<out)" cd
}

@test "retval= skips the call" {
    each_engine check_retval
}

check_paths() {
    touch a b
    "$TRAPLINE" -qqq -o log -P b -e fault=fsync:error=EIO:when=2 "$PROGRAMS/steps" \
        sync:a sync:b sync:a sync:b
    same "$(grep ^fsync log | grep -o '= [-0-9]*' | xargs)" "= 0 = -1"
}

@test "-P limits which calls are counted and failed" {
    each_engine check_paths
}

check_delays() {
    "$TRAPLINE" -r -o log -e chdir -e inject=chdir:delay_enter=60ms:delay_exit=0.06s \
        "$PROGRAMS/steps" chdir:/
    grep -E '= 0 \(DELAYED\)$' log
    awk '/exited/ { late = $1 >= 0.12 } END { exit !late }' log
}

@test "delays hold the call back" {
    each_engine check_delays
}

@test "signal= sends a signal" {
    run -138 "$TRAPLINE" -o log -e inject=chdir:signal=USR1 "$PROGRAMS/steps" chdir:/
    grep -x '+++ killed by SIGUSR1 +++' log
}

@test "pokes change memory" {
    echo abc >in
    run -0 "$TRAPLINE" -qqq -o log -P in -e inject=read:poke_exit=@arg2=5859:when=1 head -n1 in
    same "$output" XYc
    grep -F '(INJECTED: args)' log
}
