#!/usr/bin/env bats
# The layout of trace lines, and the choice of which calls get one.

load helpers

# Traces the steps program to standard error, and shows that with pids and uids masked.
traced() {
    local options=()
    while [[ $1 != -- ]]; do
        options+=("$1")
        shift
    done
    shift
    "$TRAPLINE" "${options[@]}" "$PROGRAMS/steps" "$@" 2>&1 | masked
}

masked() {
    sed -E 's/(pid +|Process |PID=|changed to )[0-9]+/\1N/g; s/pid +N/pid N/; s/^[0-9]+ +/N /
            s/ \{si_signo.*\}//' "$@"
}

lines() {
    printf '%s\n' "$@"
}

@test "results line up in column 40, or where -a says" {
    same "$(traced -e chdir -- chdir:/ chdir:/a/path/that/is/long/enough/to/pass/it)" "$(lines \
        'chdir("/")                              = 0' \
        'chdir("/a/path/that/is/long/enough/to/pass/it") = -1 ENOENT (No such file or directory)' \
        '+++ exited with 0 +++')"
    same "$(traced -qq -a 12 -e chdir -- chdir:/)" 'chdir("/")  = 0'
}

check_children() {
    local child=('[pid N] chdir("/") = 0' '[pid N] +++ exited with 0 +++')
    local parent=('--- SIGCHLD ---' 'chdir("/") = 0' '+++ exited with 0 +++')
    same "$(traced -a0 -e chdir -- fork chdir:/)" "$(lines "${child[@]}" "${parent[@]}")"
    same "$(traced -a0 -f -e chdir -- fork chdir:/)" \
        "$(lines 'trapline: Process N attached' "${child[@]}" "${parent[@]}")"
    same "$(traced -a0 -o log -e chdir -- fork chdir:/)" ""
    same "$(masked log)" "$(lines "${child[@]}" "${parent[@]}")"
    same "$(traced -a0 -f -o log -e chdir -- fork chdir:/)" ""
    same "$(masked log)" "$(lines "${child[@]#* N] }" "${parent[@]}" | sed 's/^/N /')"
}

@test "pid prefixes, with and without -f and -o" {
    each_engine check_children
}

@test "-ff gives each task a file, with its own relative times" {
    traced -ff -r -a0 -o log -e chdir -- fork chdir:/
    same "$(head -qn1 log.* | sort)" "$(lines '     0.000000 --- SIGCHLD '"$(grep -oh '{.*' log.*)" \
        '     0.000000 chdir("/") = 0')"
}

check_exec_from_thread() {
    same "$(traced -a0 -e pause,execve -- thread-exec pause | tail -n +2 | sed 's/"\/bin.*\*\///')" \
        "$(lines '[pid N] pause( <unfinished ...>' '[pid N] execve( <unfinished ...>' \
            '[pid N] <... pause resumed>) = ?' '+++ superseded by execve in pid N +++' \
            '<... execve resumed>) = 0' '+++ exited with 0 +++')"
    traced -e execve -- thread-exec pause | grep -F ' <pid changed to N ...>'
}

@test "unfinished, resumed and superseded lines" {
    each_engine check_exec_from_thread
}

@test "signals and deaths obey -e signal but not -qq" {
    same "$(traced -qq -e none -- raise:15)" "$(lines '--- SIGTERM ---' '+++ killed by SIGTERM +++')"
    same "$(traced -e none -e signal='!term' -- raise:17 raise:15)" '--- SIGCHLD ---'
}

@test "a change of ABI is announced, unless -q" {
    same "$(traced -e getpid,chdir -- int80 chdir:/ | grep Process)" \
        "$(lines '[ Process PID=N runs in 32 bit mode. ]' '[ Process PID=N runs in 64 bit mode. ]')"
    same "$(traced -c -e getpid,chdir -- int80 chdir:/ | grep -c Process)" 2
    same "$(traced -q -e getpid -- int80 | grep -c Process)" 0
}

has_form() {
    local form=$1 line
    shift
    line=$("$TRAPLINE" -qq -a0 -e chdir "$@" "$PROGRAMS/steps" chdir:/ 2>&1)
    echo "$*: $line"
    [[ ${line/'chdir("/") = 0'/CALL} =~ ^$form$ ]]
}

@test "times, numbers and addresses" {
    local clock='[0-2][0-9]:[0-5][0-9]:[0-5][0-9]'
    has_form "$clock CALL" -t
    has_form "$clock\.[0-9]{6} CALL" -tt
    has_form '[0-9]{10}\.[0-9]{6} CALL' -ttt
    has_form '[0-9]{10}\.[0-9]{3} CALL' --timestamps=format:unix,ms
    has_form CALL -t --timestamps=none
    has_form "$clock \(\+     0\.000000000\) CALL" -t --relative-timestamps=ns
    has_form 'CALL <0\.[0-9]{6}>' -T
    has_form 'CALL <0>' --syscall-times=s
    has_form '\[  80\] \[0000[0-9a-f]{12}\] CALL' -ni
}

@test "raw= shows plain numbers" {
    has_form 'chdir\(0x[0-9a-f]+\) = 0' -e raw=chdir
    traced -a0 -e raw=all -e openat,mmap -- sync:a >log
    grep -Ex 'openat\(0xffffff9c, 0x[0-9a-f]+, 0x41, 0x1b6\) = 0x[0-9a-f]+' log
}

check_dumps() {
    "$TRAPLINE" -qq -a0 -s2 -o log -e write -e write=1 /bin/echo 'seventeen letters' >/dev/null
    diff - log <<'END'
write(1, "se"..., 18) = 18
 | 00000  73 65 76 65 6e 74 65 65  6e 20 6c 65 74 74 65 72  seventeen letter |
 | 00010  73 0a                                             s.               |
END
    echo hi | "$TRAPLINE" -o log -e read -e read=0 head -c9
    same "$(grep '^ ' log)" ' | 00000  68 69 0a                                          hi.              |'
}

@test "read= and write= dump whole transfers" {
    each_engine check_dumps
}

@test "colour does not move the column" {
    traced --color=always -e chdir -- chdir:/ chdir:/none >coloured
    grep -F $'\e[31m-1 ENOENT' coloured
    same "$(sed $'s/\e\\[[0-9]*m//g' coloured)" "$(traced -e chdir -- chdir:/ chdir:/none)"
}

@test "-Y names the task" {
    has_form '[0-9]+<steps> CALL' -Y --always-show-pid
}

@test "-k names the caller's source line" {
    traced -k -e chdir -- chdir:/ >log
    grep -E '^ > .*libc.*\(syscall\+0x[0-9a-f]+\) \[0x[0-9a-f]+\]' log
    grep -E '^ > .*/steps\(main\+0x[0-9a-f]+\) \[0x[0-9a-f]+\] at .*steps\.c:[0-9]+$' log
}

@test "attaching and detaching are announced" {
    "$PROGRAMS/steps" thread pause 3>&- &
    local target=$!
    await grep -q 'Threads:.2' "/proc/$target/status"
    "$TRAPLINE" -o log -p "$target" 2>messages 3>&- &
    await grep -q attached messages
    await grep -q pause log
    kill -TERM $!
    wait $! || true
    kill "$target"
    same "$(masked messages)" "$(lines 'trapline: Process N attached with 2 threads' \
        'trapline: Process N detached' 'trapline: Process N detached')"
    [[ $(tail -n1 log) == *' <detached ...>' ]]
}

# The paths in the calls that get a line.
chosen() {
    traced -qqq "$@" | grep -oP '^\w+\("?\K[^")]*' | xargs
}

check_outcomes() {
    local steps=(-- chdir:/ chdir:/none chdir:/dev/null)
    same "$(chosen -e chdir -z "${steps[@]}")" /
    same "$(chosen -e chdir -Z "${steps[@]}")" "/none /dev/null"
    same "$(chosen -e chdir --errno=enotdir "${steps[@]}")" /dev/null
    same "$(chosen -e chdir --errno='!ENOTDIR' "${steps[@]}")" /none
    same "$(chosen -e status=unfinished "${steps[@]}")" 0
    traced -qq --slower-than=150ms -e chdir,clock_nanosleep -- chdir:/ sleep:160 >log
    same "$(cut -d'(' -f1 log)" clock_nanosleep
}

@test "calls can be chosen by outcome" {
    each_engine check_outcomes
}

check_files() {
    touch a.db b.txt
    local steps=(-- sync:a.db sync:b.txt sync:new.db)
    same "$(chosen -y -e fsync -P b.txt "${steps[@]}" | sed 's,[0-9]*<[^ ]*/,,g')" "b.txt>"
    same "$(chosen -y -e fsync --path-glob='*.db' "${steps[@]}" | sed 's,[0-9]*<[^ ]*/,,g')" \
        "a.db> new.db>"
    same "$(traced -qqq -P newer -- sync:a.db sync:newer | cut -d'(' -f1 | xargs)" \
        "openat fsync close"
    same "$("$TRAPLINE" -qq -a0 --trace-fds=1 -e write sh -c 'echo a; echo b >&2' 2>&1 >/dev/null |
        grep -c '^write(1')" 2
    same "$(chosen --trace-fds=99 "${steps[@]}")" ""
}

@test "calls can be chosen by file" {
    each_engine check_files
}

@test "--syscall-limit counts only the calls that are shown" {
    run -0 "$TRAPLINE" -o log -e chdir -Z --syscall-limit=2 "$PROGRAMS/steps" \
        chdir:/ chdir:/x chdir:/ chdir:/y chdir:/z
    same "$(grep -o '"/.*"' log | xargs)" "/x /y"
}
