# Job control, Ctrl-C, exit status and the order of output, on every engine.

load helpers
load until_stopped

# Steps for on_terminal.
STARTED='until:test -e worker.pid'
STOPPED="until:grep -q '^State:.[Tt]' /proc/\$(<worker.pid)/status"
STAYS_STOPPED='until:touch stop; sleep 0.3; test ! -e finished'

@test "Ctrl-Z stops the job until fg" {
    check() {
        on_terminal "type:$TRAPLINE -o log $WORKER" "$STARTED" ctrl:z see:Stopped "$STOPPED" \
            "$STAYS_STOPPED" 'type:fg; echo status $?' 'see:^status 0'
        [ -e finished ]
    }
    everywhere check
}

@test "Ctrl-Z runs the program's SIGTSTP handler before the shell takes the terminal back" {
    check() {
        on_terminal "type:$TRAPLINE -o log $WORKER suspends" "$STARTED" ctrl:z see:suspending \
            see:Stopped "$STOPPED" "$STAYS_STOPPED" 'type:fg; echo status $?' see:resumed \
            'see:^status 0'
    }
    everywhere check
}

@test "Ctrl-Z does not stop a job whose program ignores it" {
    check() {
        on_terminal "type:$TRAPLINE -o log $WORKER tireless; echo status \$?" "$STARTED" ctrl:z \
            'until:grep -q -e "--- SIGTSTP" log' 'until:touch stop' 'see:status 0'
    }
    everywhere check
}

@test "a program that alone is stopped and continued stays stopped in between" {
    check() {
        background "$TRAPLINE" -o log "$WORKER"
        kill -STOP "$(worker_pid)"
        await grep -q 'stopped by SIGSTOP' log
        bash -c "${STAYS_STOPPED#until:}"
        kill -CONT "$(worker_pid)"
        ends_with 0 $!
        [ -e finished ]
    }
    everywhere check
}

@test "Ctrl-C ends the program, and -c prints its table with the call that was blocked" {
    check() {
        on_terminal "type:$TRAPLINE -c sh -c 'echo \$\$ >pid; exec sleep 50'" \
            "until:test -s pid && grep -q '^230 ' /proc/\$(<pid)/syscall" ctrl:c \
            'see: 1 +(1 +)?clock_nanosleep$' see:prompt 'type:echo status $?' 'see:status 130'
    }
    everywhere check
}

@test "Ctrl-C returns in the middle of a vfork, and -c counts it" {
    check() {
        on_terminal "type:$TRAPLINE -c $WORKER vforks stubborn" "$STARTED" ctrl:c \
            'see: 1 +(1 +)?vfork$' see:prompt 'until:touch stop' 'until:test -e finished'
    }
    everywhere check
}

@test "Ctrl-C reaches the program's handler once, and the status is the program's" {
    cat >count.py <<'END'
import signal, sys, time
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
print("waiting", flush=True)
signal.sigwait([signal.SIGINT])
sys.exit(8 if signal.sigtimedwait([signal.SIGINT], 0.2) else 7)
END
    check() {
        on_terminal "type:$TRAPLINE -o log /usr/bin/python3 -S ../count.py; echo status \$?" \
            see:waiting ctrl:c 'see:status 7'
    }
    everywhere check
}

@test "the status is the first process's, though a child exits later with another" {
    check() {
        run -3 "$TRAPLINE" -o log sh -c '(sleep 0.1; touch late; exit 9) & exit 3'
        [ -e late ]
    }
    everywhere check
}

@test "a death by a signal is mirrored as a death, though a child exits later" {
    check() {
        run -0 python3 -Sc 'import subprocess, sys; print(subprocess.call(sys.argv[1:]))' \
            "$TRAPLINE" -o log sh -c "sleep 0.1 & kill -$1 \$\$"
        same "$output" "-$1"
    }
    everywhere check 9
    everywhere check 10
}

@test "a signal sent to trapline reaches the program" {
    check() {
        background "$TRAPLINE" -o log "$WORKER"
        local worker
        worker=$(worker_pid)
        kill -TERM $!
        ends_with 143 $!
        await has_ended "$worker"
    }
    everywhere check
}

@test "a blocked hot call shows while it blocks" {
    check() {
        mkfifo -m 666 pipe
        background "$TRAPLINE" -o log dd if=pipe of=/dev/null bs=1 status=none
        exec 7>pipe
        printf '%0500dZ' 0 >&7
        blocked_after_last_byte() { [[ $(tail -2 log) == 'write(1, "Z"'*$'\nread(0' ]]; }
        await blocked_after_last_byte
        exec 7>&-
        ends_with 0 $!
    }
    everywhere check
}

@test "a write to a pipe starts before the read that it wakes returns" {
    cat >ping_pong.py <<'END'
import os
there, back = os.pipe(), os.pipe()
child = os.fork()
for n in range(400):
    if child:
        os.write(there[1], b"ping %d" % n)
        os.read(back[0], 32)
    else:
        os.read(there[0], 32)
        os.write(back[1], b"pong %d" % n)
END
    check() {
        "$TRAPLINE" -f -e trace=read,write -o log /usr/bin/python3 -S ../ping_pong.py
        same "$(awk -F'"' '$2 ~ /^p[io]ng / && !seen[$2]++ && $1 ~ /write\(/' log | wc -l)" 800
    }
    everywhere check
}

@test "a trace that shares a file with the program's output keeps their order" {
    check() {
        "$TRAPLINE" -e trace=write bash -c "for n in {1..300}; do echo line \$n; done" >both 2>&1
        same "$(grep -oE 'line [0-9]+' both | uniq -c | awk '$1 == 2' | wc -l)" 300
    }
    everywhere check
}

@test "after an attach, restart_syscall names the interrupted call or none" {
    background /usr/bin/python3 -Sc 'import ctypes, select
ctypes.CDLL(None).prctl(0x59616d61, ctypes.c_long(-1))  # consent, under Yama
select.poll().poll(20000)'
    local target=$! log
    await grep -q '^7 ' "/proc/$target/syscall"
    for log in first second; do # the second finds it in restart_syscall already
        background "$TRAPLINE" -o "$log" -p "$target"
        await grep -qs restart_syscall "$log"
        kill -INT $!
        await has_ended $!
    done
    run ! has_ended "$target"
    kill "$target"
    run ! grep -P 'resuming interrupted (?!poll |system call )' first second
}
