# Everyday commands on real programs, as an unprivileged user on the default engine.

load helpers

teardown() {
    [[ -z ${target:-} ]] || kill "$target"
}

@test "trapline ls prints a line for each call on stderr" {
    mkdir listed && cd listed && touch one two
    run -0 --separate-stderr unprivileged "$TRAPLINE" ls
    same "$output" $'one\ntwo'
    [[ ${stderr_lines[0]} =~ ^execve\(\".*/ls\",\ \[\"ls\"\],\ 0x.*\ =\ 0$ ]]
    grep -Ex 'write\(1, "one\\ntwo\\n", 8\) += 8' <<<"$stderr"
    same "${stderr_lines[-1]}" '+++ exited with 0 +++'
}

@test "-c in a pipeline leaves stdin and stdout untouched" {
    seq 50000 | jq -s . >big.json
    jq . big.json | unprivileged "$TRAPLINE" -c jq . >copy.json 2>table
    cmp big.json copy.json
    same "$(head -1 table)" '% time     seconds  usecs/call     calls    errors syscall'
    (($(calls_in table write) >= $(stat -c %s big.json) / 65536))
    (($(calls_in table read) > 0))
}

@test "-T -tt -k with a filter shows times and stacks of the selected calls" {
    echo 'print(open("app.py").read(5))' >app.py
    run -0 unprivileged "$TRAPLINE" -T -tt -k -e trace=openat,read -o log /usr/bin/python3 app.py
    same "$output" print
    grep -A 40 -E '[0-9:]{8}\.[0-9]{6} openat\(AT_FDCWD, "app.py", .* = [0-9]+ <[0-9.]+>$' log >opening
    grep '^ > .*/libc\.so\.6' opening
    grep '^ > .*/python3.*_PyEval_EvalFrameDefault' opening
    same "$(sed -nE 's/^[0-9:. ]+ ([a-z0-9_]+)\(.*/\1/p' log | sort -u | xargs)" 'openat read'
}

@test "an injected ENOSPC fails the third write" {
    seq 20000 >in
    run -2 unprivileged "$TRAPLINE" -e inject=write:error=ENOSPC:when=3 sort -o out in
    [[ $output == *'write failed: out'*': No space left on device'* ]]
    same "$(grep -E '^write\(' <<<"$output" | grep -n INJECTED | cut -d: -f1)" 3
}

@test "an injected delay holds each sync" {
    local before=${EPOCHREALTIME/./}
    run -0 --separate-stderr unprivileged "$TRAPLINE" -e inject=fsync,fdatasync:delay_exit=50ms \
        sqlite3 db 'create table t(n); insert into t values(7); select n from t'
    same "$output" 7
    delayed=$(grep -cE '^f(data)?sync\(.* = 0 \(DELAYED\)$' <<<"$stderr")
    ((${EPOCHREALTIME/./} - before >= delayed * 50000))
}

@test "-c -p prints the table on Ctrl-C, and the target runs on" {
    # Under Yama a process must consent to a tracer that is not its ancestor.
    background "${UNPRIVILEGED[@]}" /usr/bin/python3 -uc 'import ctypes, time
ctypes.CDLL(None).prctl(0x59616d61, ctypes.c_long(-1))
while True: print(); time.sleep(0.005)' >beats
    target=$!
    beats_on() {
        local before
        before=$(wc -l <beats)
        await awk -v before="$before" 'END { exit NR < before + 5 }' beats
    }
    beats_on
    background "${UNPRIVILEGED[@]}" "$TRAPLINE" -c -p "$target" 2>table
    tracer=$!
    await grep -q '^TracerPid:.[1-9]' "/proc/$target/status"
    beats_on
    kill -INT "$tracer"
    await has_ended "$tracer"
    (($(calls_in table write) >= 3))
    grep -x 'TracerPid:.0' "/proc/$target/status"
    beats_on
}
