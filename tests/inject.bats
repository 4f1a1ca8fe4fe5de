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
    same "$(failures 2 -e trace=chdir -e fault=getppid 2>/dev/null)" ""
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

# Usage: outcome PERL_CODE OPTION...
outcome() {
    local code=$1
    shift
    "$TRAPLINE" -o /dev/null "$@" perl -e "$code" 2>&1 3>&- 4>&-
}

# shellcheck disable=SC2016
check_selectors() {
    local code='mkdir "d"; for ("a", "d/a", "b:c") { open F, ">", $_ and syswrite F, "x" or print "$_ " }'
    same "$(outcome "$code" -e inject=@open:error=EIO:path=a)" "a d/a "
    same "$(outcome "$code" -e inject=@write:error=EIO:path=./a)" "a "
    same "$(outcome "$code" -e 'inject=@write:path=b:*:error=EIO')" "b:c "
    same "$(outcome "$code" -e 'inject=@open:error=EIO:flags=O_CREAT|O_WRONLY:when=2')" "d/a "
    same "$(outcome "$code" -e inject=write:error=EIO:fd=3:comm=perl:when=3)" "b:c "
    same "$(outcome "$code" -e inject=write:error=EIO:comm=sh)" \
        "trapline: rule 'write:error=EIO:comm=sh' never fired: it matched 0 calls"
}

@test "selectors choose the calls that are counted" {
    each_engine check_selectors
}

@test "caller= takes a function, a file or a line" {
    local caller line
    line=$(grep -n 'save(file' "$ROOT/tests/programs/flawed.c" | cut -d: -f1)
    seq 3 >in.txt
    for caller in save flawed.c "programs/flawed.c:$line"; do
        run -1 "$TRAPLINE" -o log -e "inject=write:caller=$caller:error=EIO:when=1" "$PROGRAMS/flawed"
        same "$output" "out: Input/output error"
    done
    run -0 "$TRAPLINE" -o log -e inject=write:caller=count_input:error=EIO "$PROGRAMS/flawed"
    run -1 "$TRAPLINE" -o log --require-inject -e inject=write:caller=flawed.c:1:error=EIO \
        "$PROGRAMS/flawed"
}

check_scope() {
    local steps=("$PROGRAMS/steps" getppid:1 fork getppid:2)
    same "$("$TRAPLINE" -o log -e fault=getppid:when=2:scope=process "${steps[@]}")" "2:38 1:38 "
    same "$("$TRAPLINE" -o log -e fault=getppid:when=2:scope=tree "${steps[@]}")" "1:38 "
}

@test "scope= counts across tasks" {
    each_engine check_scope
}

check_short() {
    same "$("$TRAPLINE" -o log -e inject=writev:short=50% -e inject=readv:short=25% \
        -e inject=sendmsg:short=3 -e inject=pwrite64:short=2 /usr/bin/python3 -c '
import os, socket
a, b = socket.socketpair()
parts = [bytearray(1), bytearray(7)]
print(os.writev(a.fileno(), [b"abc", b"defgh"]), a.sendmsg([b"12", b"345"]),
      os.readv(b.fileno(), parts), parts[1][:2].decode().strip("\0"), b.recv(9).decode(),
      os.pwrite(os.open("file", os.O_CREAT | os.O_WRONLY), b"xyz", 0), open("file").read())')" \
        "4 3 2 b cd123 2 xy"
}

@test "short= really moves fewer bytes" {
    each_engine check_short
}

# shellcheck disable=SC2016
check_close() {
    local code='open F, ">", "a"; close F or print "failed "; open F, ">", "b"; print fileno F'
    same "$(outcome "$code" -e inject=close:path=a:error=EIO)" "failed 3"
    same "$(outcome "$code" -e inject=close:path=a:retval=0)" "4"
}

@test "a failed close still closes" {
    each_engine check_close
}

@test "a family looks at its own end of a copy" {
    seq 9 >in
    run -1 "$TRAPLINE" -o log -e inject=@write:path=out:error=ENOSPC cp in out
    run -1 "$TRAPLINE" -o log -e inject=@read:path=in:error=EIO cp in out
    run -0 "$TRAPLINE" -o log -e inject=@write:path=in:error=EIO cp in out
}

# shellcheck disable=SC2016
@test "persist= keeps failing that one file" {
    same "$(outcome 'open A, ">a"; open B, ">b"; print syswrite($_, "x") + 0 for A, A, B, A' \
        -e inject=write:error=EIO:when=2:persist=yes)" 1010
}

check_seed() {
    same "$(failures 2000 -c --seed="$1" -e inject=getppid:error=EIO:prob=10%)" "$2"
}

@test "prob= repeats with the seed that was printed" {
    local first seed
    first=$(failures 2000 -c -e inject=getppid:error=EIO:prob=0.1 2>said)
    seed=$(sed -n 's/^trapline: injecting with --seed=//p' said)
    (($(wc -w <<<"$first") > 100 && $(wc -w <<<"$first") < 300))
    each_engine check_seed "$seed" "$first"
    run ! check_seed $((seed + 1)) "$first"
}

# shellcheck disable=SC2016
@test "error=any draws what the file could give" {
    same "$(outcome 'open F, ">a"; syswrite F, "x" or $seen{$! + 0}++ for 1..99;
        print join " ", sort keys %seen' --seed=1 -e inject=write:path=a:error=any)" "122 28 5"
}
