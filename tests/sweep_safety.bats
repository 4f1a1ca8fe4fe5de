#!/usr/bin/env bats
# A sweep changes nothing of the user's.
# shellcheck disable=SC2016 # much of the quoted text is for other programs

load helpers
load sweep

# With the scratch directory inside the working one, a sweep does without a mount namespace.
both_ways() {
    "$@"
    mkdir -m 777 inner
    SCRATCH=$PWD/inner "$@"
}

fingerprint() {
    find ../outside in.txt -printf '%p %m %n %s %T@ %C@\n' | sort
}

make_outside() {
    unprivileged sh -c 'mkdir ../outside && echo mine >../outside/file &&
        ln -s "$(realpath ../outside/file)" link && ln -s "$(realpath ../outside)/new" dangling &&
        ln ../outside/file hard'
    OUTSIDE=$(realpath ../outside)
    BEFORE=$(fingerprint)
}

check_escapes() {
    local code
    while read -r code; do
        echo "$code"
        run -2 sweep perl -e "\$d = '$OUTSIDE'; \$f = \"\$d/file\"; $code"
        [[ $output == *"stopped perl"*"$OUTSIDE"*"--sweep-allow=$OUTSIDE"* ]]
    done <<'END'
open F, ">", $f
open F, "+<", $f
open F, ">>", "link"
open F, ">", "dangling"
symlink $d, "dir"; open F, ">", "dir/../outside/new"
open F, ">", "../outside/file"
unlink "../outside/file"
chdir $d; open F, ">", "new"
open F, "<", $f; open G, ">", "/proc/self/fd/" . fileno F
open F, "<", $f; open G, ">", "/dev/fd/" . fileno F
open F, "<", $f; chmod 0, \*F
open F, "<", $f; ioctl F, 0x40086602, my $flags = "\x40\0\0\0"
sysopen F, $f, 01000
truncate $f, 0
chmod 0, "link"
utime 1, 1, $f
chown -1, -1, $f
link $f, "in"
unlink $f
mkdir "$d/new"
rename $f, "taken"
rename "in.txt", $f
use Socket; socket S, AF_UNIX, SOCK_STREAM, 0; bind S, pack_sockaddr_un "$d/socket"
fork or unlink $f; wait
END
    same "$(fingerprint)" "$BEFORE"
}

@test "each way of changing an outside file is stopped, and named" {
    make_outside
    both_ways check_escapes
}

check_harmless() {
    run -0 sweep -e none sh -ec "echo x >hard; echo x >$PWD/in.txt; rm \$PWD/in.txt; mkdir -p $OUTSIDE
        cat ../outside/file; rm -f $OUTSIDE/none; echo x >/dev/null; echo x >/dev/stdout; mktemp; mkdir d; chmod 0 d
        (echo x >&7) 2>/dev/null || true" 7>>../outside/file
    run sweep -e none perl -e 'open F, ">", "/proc/self/fd/0"; print F "x"' <>../outside/file
    run -2 sweep sh -c "echo x >/proc/$BASHPID/cwd/in.txt"
    run -2 sweep sh -c 'echo x >../escaped'
    [[ $output == *"$(realpath ..)/escaped"* ]]
    same "$(fingerprint)$(ls -A "$SCRATCH")" "$BEFORE"
}

@test "hard links, absolute paths and inherited descriptors reach only the copy" {
    make_outside
    both_ways check_harmless
}

@test "an error path that leaves the copy is stopped too" {
    make_outside
    run -0 sweep -e openat sh -c "cat in.txt || rm $OUTSIDE/file"
    [[ $output == "not-reached: "*"stopped rm"*"--sweep-allow=$OUTSIDE/file"* ]]
    same "$(fingerprint)" "$BEFORE"
}

check_allowed() {
    rm -f ../log
    run -0 sweep -e none --sweep-allow=.. sh -c "echo x >>$(realpath ..)/log; echo x >$PWD/in.txt"
    same "$(<../log)" $'x\nx'
    seq 20000 | cmp - in.txt
}

@test "--sweep-allow opens a path, but never the working directory" {
    both_ways check_allowed
}

@test "signals reach only the command's own processes" {
    background "${UNPRIVILEGED[@]}" sleep 100
    local sleeper=$!
    run -2 sweep sh -c "kill $sleeper"
    [[ $output == *"process $sleeper"*"--sweep-allow=processes"* ]]
    run -0 sweep sh -c 'sleep 100 & trap "" TERM; kill -9 $!; kill 0; wait; cat in.txt'
    run ! has_ended "$sleeper"
    kill "$sleeper"
}

@test "only the command's own sockets can be reached" {
    background "${UNPRIVILEGED[@]}" perl -MIO::Socket::INET -MIO::Socket::UNIX -MIO::Select -e '
        @all = (IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 1),
            IO::Socket::INET->new(LocalAddr => "127.0.0.1", Proto => "udp"),
            IO::Socket::UNIX->new(Local => "../socket", Listen => 1));
        open F, ">", "../ports"; print F $all[0]->sockport, " ", $all[1]->sockport, "\n"; close F;
        IO::Select->new(@all)->can_read(50)'
    local server=$! tcp udp
    await test -s ../ports
    read -r tcp udp <../ports
    run -2 sweep bash -c "echo x >/dev/tcp/127.0.0.1/$tcp"
    [[ $output == *"127.0.0.1:$tcp"*"--sweep-allow=network"* ]]
    run -2 sweep perl -MSocket -e "socket S, AF_INET, SOCK_DGRAM, 0;
        send S, 'x', 0, pack_sockaddr_in $udp, INADDR_LOOPBACK"
    [[ $output == *"127.0.0.1:$udp"* ]]
    run -2 sweep perl -MIO::Socket::UNIX -e "IO::Socket::UNIX->new('$(realpath ../socket)')"
    [[ $output == *"connect to $(realpath ../socket)"* ]]
    run ! has_ended "$server"

    sweep_json 0 -e connect perl -MIO::Socket::INET -e '
        $server = IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 1);
        IO::Socket::INET->new("127.0.0.1:" . $server->sockport) or die'
    holds '.verdicts.reported == 2'
    run -0 sweep -e none --sweep-allow=network bash -c "(: >/dev/tcp/127.0.0.1/$tcp) 2>&-; true"
    await has_ended "$server"
}

@test "a directory that is too large is refused" {
    truncate -s 1T big
    run -2 sweep true
    [[ $output == *"too large"*"256 MiB"* ]]
    same "$(ls -A "$SCRATCH")" ""
}

check_interrupt() {
    local name=$BATS_TEST_TMPDIR/sleep-$TRAPLINE_ENGINE status=0
    cp /bin/sleep "$name"
    seq 3 >in.txt
    background "${UNPRIVILEGED[@]}" env TMPDIR="$SCRATCH" "$TRAPLINE" --sweep \
        sh -c "trap '' INT; cat in.txt || { setsid $name 100 & $name 100; }"
    local sweeper=$!
    await pgrep -f "^$name"
    kill -INT "$sweeper"
    wait "$sweeper" || status=$?
    same "$status $(ls -A "$SCRATCH")" "130 "
    await none_running "$name"
}

none_running() {
    ! pgrep -f "$1"
}

@test "Ctrl-C leaves no process and no scratch file" {
    each_engine check_interrupt
}

@test "a daemon that the command leaves is ended, and is no hang" {
    cp /bin/sleep ../daemon
    run -0 sweep -e none sh -c "setsid $(realpath ../daemon) 100 &"
    none_running "^$(realpath ../daemon)"
}

@test "killing the sweep outright leaves no process" {
    local name=$BATS_TEST_TMPDIR/sleeper
    cp /bin/sleep "$name"
    background "${UNPRIVILEGED[@]}" env TMPDIR="$SCRATCH" "$TRAPLINE" --sweep "$name" 100
    local sweeper=$!
    await pgrep -f "^$name"
    kill -KILL "$sweeper"
    await none_running "$name"
}
