# When the tracer is in trouble or must leave early, the program is not harmed.

load helpers
load until_stopped

# Usage: one_message FILE PATTERN
one_message() {
    cat "$1"
    same "$(wc -l <"$1")" 1
    grep -qE "^trapline: .*$2" "$1"
}

# Usage: survives_output_error PATTERN OUTPUT [WRAPPER...]
survives_output_error() {
    background "${@:3}" "$TRAPLINE" -o "$2" "$WORKER" 2>messages
    await test -s messages
    worker_finishes
    await has_ended $!
    if wait $!; then false; fi
    one_message messages "$1"
}

@test "a full disk gives one message and a failure status, and the program runs on" {
    everywhere survives_output_error 'No space left on device' /dev/full
}

@test "so does the limit on file size" {
    everywhere survives_output_error 'File too large' log prlimit --fsize=4096
}

@test "so does a closed pipe" {
    check() {
        mkfifo -m 666 pipe
        background head -1 pipe >/dev/null
        survives_output_error 'Broken pipe' pipe
    }
    everywhere check
}

@test "a table that cannot be written gives one message and a failure status" {
    check() {
        run ! "$TRAPLINE" -c -o /dev/full touch ran
        echo "$output" >messages
        one_message messages 'No space left on device'
        [ -e ran ]
    }
    everywhere check
}

@test "when the pipe on stderr closes, the program runs on" {
    check() {
        touch stop
        "$TRAPLINE" "$WORKER" 2>&1 | head -1
        ((PIPESTATUS[0] != 0))
        await test -e finished
    }
    everywhere check
}

@test "trapline waits for a daemon, and says nothing when not on a terminal" {
    check() {
        background "$TRAPLINE" -c -o table "$WORKER" daemon 2>messages
        local tracer=$!
        worker_pid
        sleep 0.2
        run ! has_ended "$tracer"
        worker_finishes
        ends_with 0 "$tracer"
        same "$(calls_in table getppid)" 1500
        same "$(<messages)" ''
    }
    everywhere check
}

@test "on a terminal it names the daemon once, and Ctrl-C returns without killing it" {
    check() {
        on_terminal "type:$TRAPLINE -c -o table $WORKER daemon" 'until:test -e worker.pid' \
            'see:^trapline: .*until_stopped' ctrl:c see:prompt | tee screen
        ((PIPESTATUS[0] == 0))
        same "$(grep -c "^trapline: .*\\b$(worker_pid)\\b" screen)" 1
        same "$(calls_in table getppid)" 500
        worker_finishes
    }
    everywhere check
}

@test "after Ctrl-C the tracer holds no pipe open, and ends with the last survivor" {
    check() {
        mkfifo -m 666 pipe
        background cat pipe
        local reader=$! tracer
        background "$TRAPLINE" -c -o table "$WORKER" daemon >pipe 2>&1
        tracer=$(tracer_of "$(worker_pid)")
        kill -INT $!
        await has_ended $!
        await has_ended "$reader"
        worker_finishes
        await has_ended "$tracer"
    }
    everywhere check
}

@test "the tracer's death leaves no program behind with a filter and no tracer" {
    check() {
        background "$TRAPLINE" -o log "$WORKER"
        local worker
        worker=$(worker_pid)
        kill -KILL "$(tracer_of "$worker")"
        await has_ended $!
        if wait $!; then false; fi
        [[ $TRAPLINE_ENGINE == ptrace ]] || await has_ended "$worker"
    }
    everywhere check
}

@test "an attached process gets no filter, and outlives a killed tracer" {
    background "$WORKER"
    local worker filters
    worker=$(worker_pid)
    filters=$(grep ^Seccomp "/proc/$worker/status")
    background "$TRAPLINE" -o log -p "$worker"
    await grep -qs ^access log
    same "$(grep ^Seccomp "/proc/$worker/status")" "$filters"
    kill -KILL "$(tracer_of "$worker")"
    worker_finishes
}

@test "a second tracer's refusal is explained" {
    check() {
        run "$TRAPLINE" -o log strace -o inner true
        grep -E '^trapline: .*(ptrace|tracer)' <<<"$output"
    }
    everywhere check
}

@test "an ignored setuid bit is explained" {
    check() {
        unprivileged "$TRAPLINE" -o log /usr/bin/su --version 2>messages
        one_message messages 'set-?uid'
    }
    each_engine check
}

@test "seccomp's strict mode works, or its failure is explained" {
    check() {
        run "$TRAPLINE" -o log /usr/bin/python3 -Sc 'import ctypes
libc = ctypes.CDLL(None)
libc.syscall(60, -libc.prctl(22, 1, 0, 0, 0))  # PR_SET_SECCOMP, then exit'
        if grep -q '^Seccomp:.2' /proc/self/status; then
            same "$status" 1 # as it is untraced
        elif [[ $TRAPLINE_ENGINE == ptrace ]]; then
            same "$status $output" '0 '
        else
            same "$status" 1
            [[ $output == 'trapline: '*strict*--engine=ptrace* ]]
        fi
    }
    each_engine check
}
