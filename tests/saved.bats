# --save and --load.

load helpers

SAMPLE=$ROOT/tests/data/version1.trapline
# Threads, children, signals, both ABIs, an unknown call, and an exec from a thread.
STEPS=(sync:file thread int80 number:999 raise:17 fork chdir:missing thread-exec pause)

# Usage: same_when_loaded OPTION... Compares a live run's report with that of its saved trace.
same_when_loaded() {
    echo "options: $*"
    "$TRAPLINE" --save=run -o live "$@" "$PROGRAMS/steps" "${STEPS[@]:0:7}" || true
    "$TRAPLINE" --load=run -o loaded "$@" || true
    [[ -s live ]]
    diff live loaded
}

# Usage: refused MESSAGE OPTION...
refused() {
    run -1 "$TRAPLINE" "${@:2}"
    [[ ${#lines[@]} == 1 && $output == *"$1"* ]]
}

# Usage: overwrite FILE OFFSET BYTES
overwrite() {
    printf %b "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

save_many() {
    "$TRAPLINE" --save="$1" "$PROGRAMS/steps" getppid:100000
}

@test "the text of a saved trace is the live text, on every engine" {
    round_trip() {
        "$TRAPLINE" --save=run -o live -f -yy -k -i -n -Y -v -ttt -T --absolute-timestamps=ns \
            --inject=fsync:error=EIO --read=all "$PROGRAMS/steps" "${STEPS[@]:0:5}" "${STEPS[@]:6}"
        "$TRAPLINE" --load=run -o loaded -f -yy -k -i -n -Y -v -ttt -T --absolute-timestamps=ns --read=all
        grep -q 'superseded by execve' live
        grep -q INJECTED live
        diff live loaded
    }
    each_engine round_trip
}

@test "every report of a saved trace is the live one" {
    same_when_loaded --json -k -y
    same_when_loaded -c
    same_when_loaded -C -r
    same_when_loaded --by=file,line,thread
    same_when_loaded --by=stack --json
    same_when_loaded --profile
    same_when_loaded --profile -e trace=openat
    same_when_loaded --budget='fsync<=0'
}

@test "--interval needs the samples that it records" {
    "$TRAPLINE" --save=run -o live --interval=100ms "$PROGRAMS/steps" thread sleep:250
    "$TRAPLINE" --load=run -o loaded --interval=100ms
    grep -q pause live
    diff live loaded
    refused "saved with --interval=0.1s" --load=run --interval=1s
}

@test "filters choose from a full trace what they would have chosen live" {
    command=("$PROGRAMS/steps" sync:file raise:17 chdir:missing getppid:20)
    "$TRAPLINE" --save=run "${command[@]}"
    for filter in '--trace=fsync,chdir' '-Pfile' '--path-glob=*/missing' '--errno=ENOENT' \
        '--trace=getppid --syscall-limit=7' '--trace=chdir --signal=none'; do
        read -ra options <<<"$filter"
        "$TRAPLINE" -o live "${options[@]}" "${command[@]}"
        "$TRAPLINE" -o loaded "${options[@]}" --load=run
        [[ -s live ]]
        diff <(sed -E 's/[0-9]{2,}/N/g' live) <(sed -E 's/[0-9]{2,}/N/g' loaded)
    done

    "$TRAPLINE" --save=run "$PROGRAMS/steps" fork chdir:missing
    "$TRAPLINE" --load=run -c -o all
    "$TRAPLINE" --load=run -c -o first --no-follow
    same "$(calls_in all chdir) $(calls_in first chdir)" "2 1"
}

@test "a plain --save prints nothing, keeps the status, and is private" {
    echo old >run
    run -3 "$TRAPLINE" --save=run sh -c 'exit 3'
    same "$output" ""
    same "$(stat -c %a run)" 600
    "$TRAPLINE" --save=fresh true
    same "$(stat -c %a fresh)" 600
    run -0 "$TRAPLINE" --load=run
    same "${lines[-1]}" "+++ exited with 3 +++"
}

@test "a trace can be piped, and cut down into another" {
    "$TRAPLINE" --save=/dev/stdout "$PROGRAMS/steps" getppid:5 |
        "$TRAPLINE" --load=/dev/stdin --trace=getppid --save=small
    "$TRAPLINE" --load=small -c -o table
    same "$(calls_in table total)" 5
    refused "a --trace that includes them" --load=small --trace=read
}

@test "asking for what was not recorded names the option that records it" {
    "$TRAPLINE" --save=run --trace=%file true
    echo kept >out
    refused "again with -k" --load=run -k -o out
    refused "again with -k" --load=run --by=line
    refused "again with -k" --load=run --export=folded:out
    refused "again with -s 99" --load=run -s 99
    refused "again with -v" --load=run -v
    refused "again with --read=SET" --load=run --read=3
    refused "again with --interval" --load=run --interval=1s
    refused "again with --pidns-translation" --load=run --pidns-translation
    refused "'read<=0'" --load=run --budget='read<=0'
    same "$(cat out)" kept
    run -0 "$TRAPLINE" --load=run --trace=openat,read -o out
    [[ $output == *"lacks some of these calls"* ]]
}

@test "mistakes are refused, and change no file" {
    "$TRAPLINE" --save=run true
    cp run copy
    refused "excludes a command" --load=run true
    refused "excludes injection" --load=run --inject=read:error=EIO
    refused "both name" --load=run --save=./run
    refused "both name" --load=run -o run
    refused "cannot write to 'missing/run'" --save=missing/run touch started
    refused "cannot find" --save=run no-such-command
    cmp run copy
    [[ ! -e started ]]
    refused "No space left" --save=/dev/full true
}

@test "a foreign, newer or empty file gives a clear error" {
    refused "No such file" --load=missing
    refused "Is a directory" --load=.
    refused "is not a saved trace" --load="$TRAPLINE"
    : >empty
    refused "is empty" --load=empty
    cp "$SAMPLE" newer && overwrite newer 8 '\2'
    refused "format version 2" --load=newer
    cp "$SAMPLE" other && overwrite other 12 '\267'
    refused "another architecture" --load=other
    head -c 30 "$SAMPLE" >stub
    refused "cut short" --load=stub
}

@test "a file cut short gives its whole blocks, and says so" {
    save_many run
    "$TRAPLINE" --load=run -o whole
    head -c $(($(stat -c %s run) * 3 / 4)) run >short
    run -0 "$TRAPLINE" --load=short -o part
    [[ $output == *"'short' was cut short"* ]]
    count=$(($(wc -l <part) - 1))
    ((count > 30000 && count < 100000))
    cmp <(head -n $count whole) <(head -n $count part)

    truncate -s +4096 short # as a power failure may leave it
    run -0 "$TRAPLINE" --load=short -o padded
    cmp part padded
}

@test "the trace of a killed tracer holds the call that was blocked" {
    background "$TRAPLINE" --save=run "$PROGRAMS/steps" getppid:10 pause
    front=$!
    shows_pause() { "$TRAPLINE" --load=run 2>&1 | grep -q '^pause('; }
    await shows_pause
    pid=$("$TRAPLINE" --load=run --always-show-pid 2>&1 | awk 'NR == 1 { print $1 }')
    kill -KILL "$(tracer_of "$pid")"
    wait "$front" || true
    run -0 "$TRAPLINE" --load=run -c -o table
    [[ $output == *"cut short"* ]]
    same "$(calls_in table getppid) $(calls_in table pause)" "10 1"
}

@test "damage is an error, after the blocks before it" {
    save_many run
    overwrite run $(($(stat -c %s run) * 3 / 4)) damage
    run -1 "$TRAPLINE" --load=run -c -o table
    [[ $output == *"'run' is damaged in the block at byte "* ]]
    (($(calls_in table getppid) > 30000))
}

@test "a loop's trace is under a tenth of its text" {
    save_many run
    "$TRAPLINE" --load=run -o text
    (($(stat -c %s run) * 10 < $(stat -c %s text)))
}

@test "the version 1 sample opens" {
    "$TRAPLINE" --load="$SAMPLE" -c -o table
    same "$(calls_in table pwrite64) $(calls_in table total)" "620 776"
    "$TRAPLINE" --load="$SAMPLE" -y -k -Y -ttt -o text
    grep -m 1 -A 4 pwrite64 text >first
    grep -qF '1798911783.791123 pwrite64(3</tmp/sample/file>, "0123456789", 10, 0) = 10' first
    grep -qE '\(put_often\+0x.*\) .* at /tmp/sample/known_costs.c:[0-9]+$' first
    grep -qE -- '--- SIGCHLD \{.*si_code=CLD_EXITED' text
    grep -qF '= -1 EIO (Input/output error) (INJECTED)' text
    "$TRAPLINE" --load="$SAMPLE" --interval=100ms -o intervals
    grep -q wait4 intervals
    "$TRAPLINE" --load="$SAMPLE" --export=folded:folded --weight=calls
    grep -qE '^worker;.*;strange;put_often;put;.*;pwrite64 300$' folded
}
