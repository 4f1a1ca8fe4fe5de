#!/usr/bin/env bats
# Standing in for strace: command lines from other projects' scripts, and the rarer options.

load helpers
load until_stopped

setup() {
    mkdir bin && ln -s "$TRAPLINE" bin/strace
    PATH=$PWD/bin:$PATH
}

@test "short writes injected into one descriptor" {
    strace -qqq -o /dev/null --trace-fds=1 -e trace=write -e inject=write:retval=1:when=1..5 \
        sh -c 'cat missing; echo abcdefgh' >out 2>errors
    same "$(<out)" fgh
    same "$(<errors)" 'cat: missing: No such file or directory'
}

@test "every read of a directory fails" {
    run -1 strace -f -o /dev/null -P . -e '/read,splice' -e fault=all:error=EIO cat .
    same "${lines[-1]}" 'cat: .: Input/output error'
}

@test "two faults on one file" {
    echo data >file
    run -1 strace -o out -e fault=ftruncate:error=EPERM -e fault=fstat:error=EPERM -P file \
        -e quiet=path-resolution truncate -s 1 file
    same "$output" "truncate: failed to truncate 'file' at 1 bytes: Operation not permitted"
    grep -E '^ftruncate\([0-9]+, 1\) += -1 EPERM .* \(INJECTED\)$' out
    same "$(<file)" data
}

@test "a name from another ABI" {
    echo data >file
    strace -o out -e fadvise64,fadvise64_64 cat file 3>&-
    same "$(tr -s ' ' <out)" $'fadvise64(3, 0, 0, POSIX_FADV_SEQUENTIAL) = 0\n+++ exited with 0 +++'
}

@test "a daemon tracer that pipes to a command" {
    local shell=$BASHPID
    # shellcheck disable=SC2016
    strace -D -f -qq -yy -e trace=%file -s 4096 -o '|cat >out' -- sh -c 'echo $PPID >parent; cat /dev/null' 3>&-
    same "$(<parent)" "$shell"
    await grep -E '^[0-9]+ +openat\(AT_FDCWD<.*>, "/dev/null", O_RDONLY\) = 3</dev/null<char 1:3>>$' out
}

@test "an attached process is held at umount2, and let go at its exec" {
    mkfifo go
    # Under Yama a process must consent to a tracer that is not its ancestor.
    background /usr/bin/python3 -c 'import ctypes, os
libc = ctypes.CDLL(None)
libc.prctl(0x59616d61, ctypes.c_long(-1))
open("ready", "w").close()
open("go").read()
libc.umount2(b"no-such-mount", 0)
os.execvp("grep", ["grep", "TracerPid", "/proc/self/status"])' >out
    local target=$!
    await test -e ready
    background strace -p "$target" -f -b execve -e trace=umount2 -e inject=umount2:delay_enter=300000 2>log
    local tracer=$!
    await grep attached log
    local before=${EPOCHREALTIME/./}
    : >go
    ends_with 0 "$tracer"
    ((${EPOCHREALTIME/./} - before >= 300000))
    ends_with 0 "$target"
    grep -E '^umount2\(.*\) += -1 E.* \(DELAYED\)$' log
    same "$(tail -1 log)" "strace: Process $target detached"
    same "$(<out)" $'TracerPid:\t0'
}

# Usage: shown OPTION... COMMAND...
shown() {
    strace -qq -a0 -o log "$@" >/dev/null 3>&- 4>&-
    sed -E 's/0x[0-9a-f]{6,}/ADDRESS/g' log
}

@test "-N and -X" {
    local command=(-P made -e openat "$PROGRAMS/steps" sync:made)
    same "$(shown -N "${command[@]}")" 'openat(dirfd=AT_FDCWD, pathname="made", flags=O_WRONLY|O_CREAT, mode=0666) = 3'
    same "$(shown -X raw "${command[@]}")" 'openat(-100, "made", 0x41, 0666) = 3'
    same "$(shown -X verbose "${command[@]}")" 'openat(-100 /* AT_FDCWD */, "made", 0x41 /* O_WRONLY|O_CREAT */, 0666) = 3'
}

@test "abbrev= and verbose= choose by call" {
    local command=(-e execve -E A=1 /bin/true)
    [[ $(shown -e 'abbrev=!execve' "${command[@]}") == *'"A=1"]) = 0' ]]
    [[ $(shown -e abbrev=execve "${command[@]}") == *' vars */) = 0' ]]
    same "$(shown -e 'verbose=!execve' "${command[@]}")" 'execve("/bin/true", ADDRESS, ADDRESS) = 0'
    same "$(shown -e verbose=none -e write echo hi)" 'write(1, "hi\n", 3) = 3'
}

@test "each kind of --decode-fds stands alone" {
    closes() {
        shown --decode-fds="$1" -e close perl -e 'open A, "/dev/null"; open B, "/"; socket C, 1, 1, 0; close A; close B; close C' |
            tail -3 | sed -E 's/[0-9]{3,}/N/; s/ = 0//' | xargs
    }
    same "$(closes path)" 'close(3</dev/null>) close(4</>) close(5<socket:[N]>)'
    same "$(closes dev)" 'close(3</dev/null<char 1:3>>) close(4) close(5)'
    same "$(closes socket)" 'close(3) close(4) close(5<UNIX-STREAM:[N]>)'
}

@test "a recorded call knows the kind of its file whenever some report needs it" {
    local opens=(perl -e 'open A, "/dev/null" and close A for 1..500')
    "$TRAPLINE" --decode-fds=dev -e close -o log "${opens[@]}"
    (($(grep -c '<char 1:3>' log) >= 500))
    "$TRAPLINE" -y -e close -o log --save=run "${opens[@]}"
    (($("$TRAPLINE" --load=run --decode-fds=dev 2>&1 | grep -c '<char 1:3>') >= 500))
}

@test "-y leaves the descriptors after a result bare" {
    shown -y -e /select /usr/bin/python3 -c 'import select; select.select([], [1], [])' >out
    [[ $(<out) == *'[1</dev/null>]'*' = 1 (out [1])' ]]
}

@test "write= dumps each message of a sendmmsg" {
    shown -e sendmmsg -e write=all /usr/bin/python3 -c 'import ctypes, socket, struct
kept = []
def at(data):
    kept.append(ctypes.create_string_buffer(data))
    return ctypes.addressof(kept[-1])
def message(*parts):
    vector = b"".join(struct.pack("PN", at(part), len(part)) for part in parts)
    return struct.pack("16xPN32x", at(vector), len(parts))
a, b = socket.socketpair()
ctypes.CDLL(None).sendmmsg(a.fileno(), message(b"ab", b"c") + message(b"def"), 2, 0)' >out
    same "$(tail -n +2 out | tr -s ' ')" ' = 2 buffers in vector 0
 * 2 bytes in buffer 0
 | 00000 61 62 ab |
 * 1 bytes in buffer 1
 | 00000 63 c |
 = 1 buffers in vector 1
 * 3 bytes in buffer 0
 | 00000 64 65 66 def |'
}

@test "syscall= makes a harmless call in place of the skipped one" {
    same "$(shown -e mkdir -e inject=mkdir:retval=0:syscall=getpid mkdir made)" 'mkdir("made", 0777) = 0 (INJECTED)'
    [[ ! -e made ]]
}

@test "signal= takes any number" {
    same "$(shown -e none -e signal=0,255 "$PROGRAMS/steps" raise:17)" ''
}

@test "-Y names the pids in arguments, results and signals" {
    shown -Y -e kill,getpid "$PROGRAMS/steps" raise:17 >named
    same "$(sed -E 's/[0-9]+</N</; s/, si_uid.*//' named)" 'getpid() = N<steps>
kill(N<steps>, SIGCHLD) = 0
--- SIGCHLD {si_signo=SIGCHLD, si_code=SI_USER, si_pid=N<steps>'
}

check_namespaces() {
    "$TRAPLINE" -f -a0 -o log --pidns-translation -e namespace=new -e unshare,getpid,kill \
        unshare -Urpf sh -c 'sleep 9 & kill $!; wait; readlink /proc/self/ns/user' >user
    grep -F "$(<user))" log | grep -E ' unshare\(.*\) = 0 \(pid:\[[0-9]+\], user:'
    grep -E "^([0-9]+) +(getpid\(|<... getpid resumed>)\) = 1 /\* \1 in strace's PID NS \*/$" log
    local killed
    killed=$(awk '/killed by SIGTERM/ { print $1 }' log)
    grep -F "kill(2 /* $killed in strace's PID NS */, SIGTERM" log
}

@test "pids are translated, and new namespaces named" {
    unshare -Urpf true || skip "this system allows no user namespaces"
    each_engine check_namespaces
}

@test "STRACE_COLORS changes the palette, and can hold nothing but colours" {
    STRACE_COLORS=$'syscall=1;4:argval=\e[2J:retval=:x' shown --color=always -e chdir "$PROGRAMS/steps" chdir:/ >out
    same "$(<out)" $'\e[1;4mchdir\e[0m(\e[35m"/"\e[0m) = \e[32m0\e[0m'
}

@test "--stack-trace-frame-limit" {
    shown -k --stack-trace-frame-limit=1 -e chdir "$PROGRAMS/steps" chdir:/ >out
    same "$(tail -n +3 out)" ' > too many stack frames'
}

@test "-D, -DD and -DDD move the tracer further away" {
    # Prints whether the tracer shares the command's process group, and its session.
    shares() {
        # shellcheck disable=SC2016
        strace "$1" -o /dev/null sh -c 'ps -o pgid=,sid= -p $$,$(sed -n "s/^TracerPid:\t//p" /proc/$$/status)' 3>&- |
            xargs | awk 'NF == 4 { print $1 == $3, $2 == $4 }'
    }
    same "$(shares -D)" '1 1'
    same "$(shares -DD)" '0 1'
    same "$(shares -DDD)" '0 0'
}

@test "--kill-on-exit takes the command down with the tracer" {
    background strace --kill-on-exit -o /dev/null "$WORKER"
    local worker
    worker=$(worker_pid)
    kill -KILL "$(tracer_of "$worker")"
    await has_ended "$worker"
}

# Usage: real_trace TRACER COMMAND...
# Leaves out the calls whose data varies from run to run, and rseq, which strace 6.1 does not decode.
real_trace() {
    rm -rf work && mkdir work && seq 3000 >work/in
    (cd work && env -i PATH=/usr/bin PYTHONHASHSEED=0 PERL_HASH_SEED=0 setarch -R "$1" -f -a0 -o ../log \
        -e 'trace=!rseq,getrandom,sysinfo,fstatfs' "${@:2}" </dev/null >/dev/null)
    # A size may happen to equal the pid, so that is masked only in calls that deal in pids.
    sed -E "s/^[0-9]+ +//; s/0x[0-9a-f]{6,}/ADDRESS/g
            /^(getpid|gettid|set_tid_address|sched_getaffinity)\(/s/\b$(awk '{ print $1; exit }' log)\b/PID/
            s/(tv_[nu]?sec=)[0-9]+/\1TIME/g; s, /\* [0-9]{4}-[-0-9T:.+]+ \*/,,g
            s/^(getppid.. = ).*/\1PID/; s/^(read\([0-9]+, )\".*\"(, 4\))/\1SEED\2/" log
}

@test "ten real programs give the installed strace's trace" {
    local reference command
    reference=$(PATH=${PATH#*:} command -v strace)
    while read -r command; do
        echo "$command"
        eval "set -- $command"
        real_trace "$reference" "$@" >expected
        real_trace "$TRAPLINE" "$@" >actual
        (($(wc -l <expected) > 30))
        diff expected actual
    done <<'END'
ls -l /usr/include/linux
find /usr/include/linux -size +9 -name '*.h'
tar cf out.tar -C /usr/include asm-generic
sort -o out in
cp -a in out
grep -rn EPERM /usr/include/asm-generic
bash -c 'echo 1 >out; read -r line <out; ulimit -n; umask'
jq -s add in
perl -MPOSIX -e 'print strftime("%Y", gmtime 0)'
python3 -Bc 'import select, socket; a, b = socket.socketpair(); a.send(b"x"); select.select([b], [], [])'
END
}

@test "--syscall-limit detaches as soon as enough calls have passed the filters" {
    run -0 strace --syscall-limit=1 -Z -e chdir "$PROGRAMS/steps" chdir:/ chdir:none raise:17
    same "${lines[1]}" 'strace: System call limit has been reached, detaching tracees'
    [[ ${lines[0]} == 'chdir("none")'* && ${lines[2]} == 'strace: Process '*' detached' && ${#lines[@]} == 3 ]]
}

@test "-I 2 lets a signal end an attach, and -I 3 does not" {
    background "$WORKER"
    local worker tracer
    worker=$(worker_pid)
    background strace -I 2 -p "$worker" -e access 2>log
    tracer=$!
    await grep -q ^access log
    kill -TERM "$tracer"
    await has_ended "$tracer"

    background strace -I 3 -p "$worker" -e access 2>later
    tracer=$!
    await grep -q ^access later
    kill -TERM "$tracer"
    await awk -v before="$(wc -l <later)" 'END { exit NR < before + 60 }' later
    worker_finishes
    ends_with 0 "$tracer"
    same "$(tail -1 later)" '+++ exited with 0 +++'
}
