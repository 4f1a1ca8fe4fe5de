# Exact counts and flat memory over long runs.

export BATS_TEST_TIMEOUT=1800
load ../helpers

@test "100 million calls across 64 threads under a signal storm are counted exactly" {
    unprivileged "$TRAPLINE" -c -o table "$PROGRAMS/call_storm" 64 1562500 >counted
    read -r calls signals <counted
    ((calls > 100000000 && signals > 1000))
    same "$(calls_in table lseek)" "$calls"
    same "$(calls_in table rt_sigreturn)" "$signals"
}

@test "the tracer's memory and descriptors stay flat over 20,000 short processes" {
    cat >spawn.sh <<'END'
tracer=$(sed -n 's/^TracerPid:\t//p' /proc/$$/status)
for processes in 2000 18000; do
    for ((n = 0; n < processes; n++)); do /bin/true; done
    echo "$(awk '/^VmRSS/ { print $2 }' "/proc/$tracer/status") $(ls "/proc/$tracer/fd" | wc -l)"
done
END
    "$TRAPLINE" -c -o table bash spawn.sh | tee usage
    { read -r early_kib early_fds && read -r late_kib late_fds; } <usage
    (($(calls_in table execve) > 20000))
    ((early_kib > 0 && late_kib - early_kib < 512 && late_fds - early_fds < 8))
}

@test "a hundred random mixes give the same trace on every engine" {
    SEEDS=$(seq 100 199) bats "$ROOT/tests/random_mix.bats"
}
