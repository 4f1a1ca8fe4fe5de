#!/usr/bin/env bats
# Every call is decoded as strace decodes it: see tests/differential/README.md.

load helpers

DIFFERENTIAL=$ROOT/tests/differential/run.py

@test "the probes' traces are strace's on the ptrace engine" {
    "$DIFFERENTIAL" compare --engine ptrace
}

@test "the probes' traces are strace's on the seccomp engine" {
    "$DIFFERENTIAL" compare --engine seccomp
}

@test "the probes' traces are strace's on the patch engine" {
    "$DIFFERENTIAL" compare --engine patch
}

@test "the patch engine records the probes' calls without stopping" {
    "$DIFFERENTIAL" stops
}

@test "the probes' JSON parses, and no object has a key twice" {
    "$DIFFERENTIAL" json
}

@test "some probe makes every x86_64 call" {
    "$DIFFERENTIAL" coverage
}
