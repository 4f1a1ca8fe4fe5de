#!/usr/bin/env bats
# -k, from the command line to the text.

load helpers

# Leaves the stacks of the command's getppid calls in ./log.
stacks_of() {
    unprivileged "$TRAPLINE" -k -e trace=getppid -o log "$@"
    cat log
}

line_of() {
    grep -n "// line: $2\$" "$ROOT/tests/programs/$1" | cut -d: -f1
}

has_frame() {
    grep -Eq "^ > .*$1" log
}

lacks_frame() {
    ! has_frame "$1"
}

has_source_of_plain() {
    local name
    for name in leaf folded plain; do
        has_frame "\($name.*stack_shapes\.c:$(line_of stack_shapes.c "$name")\b"
    done
}

names_and_lines() {
    local program
    for program in stack_shapes stack_shapes_{static,musl,i386}; do
        stacks_of "$PROGRAMS/$program" plain
        has_frame "/$program\(leaf\+0x[0-9a-f]+\) \[0x[0-9a-f]+\]"
        has_source_of_plain
    done
}

@test "frames have functions, lines and inlined calls" {
    each_engine names_and_lines
}

@test "offsets in the file equal strace's" {
    stacks_of "$PROGRAMS/stack_shapes" callback
    strace -k -e trace=getppid -o reference "$PROGRAMS/stack_shapes" callback
    offsets() { grep -Eo '\[0x[0-9a-f]+\]' "$1" | uniq; }
    (($(offsets log | wc -l) > 5))
    same "$(offsets log)" "$(offsets reference)"
}

@test "C++ and Rust names are demangled" {
    stacks_of "$PROGRAMS/stack_names"
    has_frame 'shop::Cart<int>::add\(int\)'
    has_frame 'crate::older'
    has_frame 'crate::newer'
}

@test "a stripped Go program keeps its names and lines" {
    strip "$PROGRAMS/stack_go" -o stripped
    stacks_of ./stripped
    has_frame "main\.leaf.*stack_go\.go:$(line_of stack_go.go leaf)\b"
    has_frame 'runtime\.goexit'
}

@test "code outside any symbol does not take a neighbour's name" {
    objcopy --strip-debug --strip-symbol=plain "$PROGRAMS/stack_shapes" partial
    stacks_of ./partial plain
    same "$(grep -Eo '/partial\([a-z_]*' log | xargs)" \
        '/partial(leaf /partial( /partial(main /partial(_start'
}

split_debug_file() {
    objcopy --only-keep-debug --compress-debug-sections "$1" program.debug
    objcopy --strip-all --add-gnu-debuglink=program.debug "$1" program
}

@test "a separate debug file is used only if it belongs to the program" {
    objcopy --remove-section=.note.gnu.build-id "$PROGRAMS/stack_shapes" without-id
    for whole in "$PROGRAMS/stack_shapes" without-id; do
        split_debug_file "$whole"
        mkdir -p .debug && mv program.debug .debug
        stacks_of ./program plain
        has_source_of_plain

        objcopy --only-keep-debug "$PROGRAMS/stack_names" .debug/program.debug
        stacks_of ./program plain
        has_frame '/program\(\)'
        lacks_frame '/program\([a-z]'
    done
}

@test "a FIFO in place of the debug file is not opened" {
    split_debug_file "$PROGRAMS/stack_shapes"
    rm program.debug && mkfifo program.debug
    stacks_of ./program plain
    has_frame '/program\(\)'
}

@test "a deleted program keeps its names" {
    cp "$PROGRAMS/stack_shapes" doomed
    stacks_of ./doomed plugins '+rm doomed' "$PROGRAMS/stack_plugin"
    has_frame '/doomed\(plugins\+'
}

reused_address() {
    NAME=other "$ROOT/scripts/build-program" "$ROOT/tests/programs/stack_plugin.c" other.so
    stacks_of "$PROGRAMS/stack_shapes" plugins "$PROGRAMS/stack_plugin" ./other.so
    same "$(grep -Eo '\((first|other)\+' log | xargs)" '(first+ (other+'
}

@test "a library that takes another's address has its own names" {
    each_engine reused_address
}

across_a_signal() {
    stacks_of "$PROGRAMS/stack_shapes" interrupted
    has_frame '\(handler\+'
    has_frame '\(trap[.a-z]*\+0x0\)'
    has_frame '\(main\+'
}

@test "a stack crosses a signal handler" {
    each_engine across_a_signal
}

@test "a program in a chroot, on an overlay in its own mount namespace, keeps its names" {
    unprivileged unshare -Urm true || skip "this machine forbids user namespaces"
    mkdir -m 777 top
    cat >enter <<END
mount -t tmpfs none top && cd top && mkdir lower upper work root
cp $PROGRAMS/stack_shapes_musl lower/program
mount -t overlay none -o lowerdir=lower,upperdir=upper,workdir=work root
exec /usr/sbin/chroot root /program plain
END
    stacks_of unshare -Urm sh -e enter
    has_source_of_plain
}
