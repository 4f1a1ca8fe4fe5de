# On real programs, every engine counts the calls and errors that strace counts.

load helpers

# Prints `NAME CALLS ERRORS` for the rows of a -c table whose name matches $COMPARED.
rows() {
    awk -v names="^(${COMPARED:-.*})\$" '$1 ~ /^[0-9.]+$/ && $NF ~ names {
        print $NF, $4, (NF == 6 ? $5 : 0) }' "$1" | sort
}

compare_with_reference() {
    unprivileged "$TRAPLINE" -c -o ../table "$@" >../output
    diff <(rows ../reference-table) <(rows ../table)
    cmp ../reference-output ../output
}

# The command runs in a new directory each time, and finds its input in the parent.
counts_equal() {
    enter_new_directory reference
    unprivileged strace -f -c -o ../reference-table "$@" >../reference-output
    cd ..
    [ -n "$(rows reference-table)" ]
    each_engine compare_with_reference "$@"
}

make_tree() {
    mkdir -p tree/{1..30}
    tee tree/{1..30}/{1..10} <<<contents >/dev/null
}

@test "dd" {
    counts_equal dd if=/dev/zero bs=1 count=1500 status=none
}

@test "find" {
    make_tree
    counts_equal find ../tree -size -2
}

@test "tar" {
    make_tree
    counts_equal tar --numeric-owner -C .. -cf - tree
}

@test "sqlite3" {
    { echo 'pragma synchronous = off; create table t(n);'; seq -f 'insert into t values(%g);' 100; } >inserts.sql
    counts_equal sqlite3 db '.read ../inserts.sql' 'select sum(n) from t'
}

@test "a static musl program" {
    seq 800 >numbers
    counts_equal "$PROGRAMS/static_reader" ../numbers
}

@test "a threaded Go program" {
    # The runtime's own calls depend on scheduling, and a preemption signal can restart a call.
    GODEBUG=asyncpreemptoff=1 COMPARED='pread64|pwrite64|unlinkat' counts_equal "$PROGRAMS/go_workers" 40
}
