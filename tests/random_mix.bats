# Every engine must report the per-task sequence that a seeded random program says it made.
# SEEDS='7 8' picks other seeds.

load helpers

# Turns a -f trace into random_mix's form: joins split lines, and keeps the calls of the mix.
per_task() {
    awk '{ pid = $1; sub(/^[0-9]+ +/, "") }
        sub(/ <unfinished \.\.\.>$/, "") { started[pid] = $0; next }
        sub(/^<\.\.\. [a-z0-9_]+ resumed>/, "") { $0 = started[pid] $0 }
        /^fsync\(-/ { task[pid] = substr($0, 8) + 0 }
        !(pid in task) { next }
        /^--- SIGUSR1/ { print task[pid], $1, $2 }
        /^(pread64|pwrite64|writev|access|lseek|fchdir)\(/ { sub(/\) += /, ") = "); print task[pid], $0 }
        ' "$1" | sort -s -n -k 1,1
}

# Usage: check_seeds DEFAULT_SEEDS OPTION...
check_seeds() {
    local seed
    for seed in ${SEEDS:-$1}; do
        echo "seed: $seed"
        unprivileged "$TRAPLINE" -f -o log "${@:2}" "$PROGRAMS/random_mix" "$seed" >expected
        [ -s expected ]
        per_task log >actual
        cmp -s expected actual || { diff expected actual | head -20; false; }
    done
}

@test "all engines report each task's calls, arguments and results in its own order" {
    each_engine check_seeds '1 2 3 4 5 6'
}

@test "so they do when only the calls of the mix are selected" {
    each_engine check_seeds '7 8 9' -e trace=fsync,pread64,pwrite64,writev,access,lseek,fchdir
}
