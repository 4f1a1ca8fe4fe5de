# Large programs behave as they do untraced, for an unprivileged user.

export BATS_TEST_TIMEOUT=1800
load ../helpers

# Usage: behaves_alike FUNCTION ARGUMENT...
# The function starts its program with `launch`, and prints what must not differ.
behaves_alike() {
    local tracer=()
    launch() { unprivileged env "HOME=$PWD" "${tracer[@]}" "$@"; }
    enter_new_directory "$BATS_TEST_TMPDIR/untraced"
    "$@" >../expected
    [ -s ../expected ]
    for format in -c -f; do
        enter_new_directory "$BATS_TEST_TMPDIR/traced$format"
        tracer=("$TRAPLINE" "$format" -o "$BATS_TEST_TMPDIR/log")
        "$@" >../actual
        diff ../expected ../actual
        [ -s ../log ]
        rm ../log
    done
}

@test "stress-ng's syscall-heavy stressors" {
    stress() {
        local stressor status
        for stressor in access chdir chmod close dentry dir dup eventfd fcntl flock fork fstat futex \
            get getdent getrandom kill link lockf madvise mmap mprotect mremap msync nanosleep null \
            open pipe poll pthread rename seek sem sendfile sigabrt sigfd sigfpe sigpending sigpipe \
            sigq sigsegv sigsuspend sigtrap splice switch symlink tee timer timerfd vfork wait yield \
            zero; do
            status=0
            launch stress-ng "--$stressor" 2 --timeout 1 --verify --quiet >&2 || status=$?
            echo "$stressor $status"
        done
    }
    behaves_alike stress
}

cpython() {
    launch /usr/bin/python3 -m test -v "$1" >verbose 2>&1 || echo "status $?"
    grep -aE '^(FAIL|ERROR): |^(OK|FAILED)\b' verbose
    grep -aoE '^Ran [0-9]+ tests' verbose
}

@test "CPython's test_os" {
    behaves_alike cpython test_os
}

@test "CPython's test_signal" {
    behaves_alike cpython test_signal
}

@test "CPython's test_subprocess" {
    behaves_alike cpython test_subprocess
}

@test "CPython's test_threading" {
    behaves_alike cpython test_threading
}

@test "a parallel build of trapline" {
    build() {
        tar -C "$ROOT" --exclude=./build --exclude=./.git -cf - . | tar -x
        chmod -R a+rwX .
        launch env -u MAKEFLAGS make -s -j4 BUILD=rebuilt CFLAGS=-O1 >&2
        sha256sum rebuilt/trapline
    }
    behaves_alike build
}

@test "a Go program" {
    behaves_alike launch "$PROGRAMS/go_workers" 20000
}

@test "a Node program" {
    cp "$BATS_TEST_DIRNAME/workers.js" .
    behaves_alike launch node ../workers.js
}

@test "a Java program" {
    cp "$BATS_TEST_DIRNAME/Workers.java" .
    behaves_alike launch java ../Workers.java
}
