#!/usr/bin/env bats
# The build's settings, make install, make dist and make deb. All reuse the objects that are built already.

load helpers

run_make() {
    make -s -C "$ROOT" BUILD="$BUILD" "$@"
}

files_in() {
    (cd "$1" && find . ! -type d ! -path '*/doc/trapline/*' | sort | xargs)
}

# Usage: does_main_job TRAPLINE. The page and the recorder must come from inside the binary.
does_main_job() {
    unprivileged "$1" -c -o table --export=html:page.html -P /dev/zero \
        dd if=/dev/zero of=/dev/null bs=1 count=1000 status=none
    same "$(calls_in table read)" 1000
    grep -q '</script>' page.html
}

@test "the user's compiler and flags reach the program, but not the recorder" {
    run_make -n BUILD="$PWD" CC=my-cc CPPFLAGS=-DMINE CFLAGS=-flto LDFLAGS=-Lmine >commands
    grep '^my-cc .* -DMINE -flto -MMD .* cli/main.c$' commands
    grep '^my-cc -flto -Lmine -o .*/trapline ' commands
    grep '^my-cc .* tracer/recorder/.*\.c$' commands >recorder
    run -1 grep -e -DMINE -e -flto recorder
}

@test "a compiler that is too old is named before anything is compiled" {
    run ! run_make BUILD="$PWD" CC='gcc -U__GNUC__ -D__GNUC__=15'
    [[ $output == *'needs GCC 16 or later'* && ! -e base ]]
}

@test "make install honours PREFIX and DESTDIR, and make uninstall undoes it" {
    local stage="$PWD/a stage"
    run_make install PREFIX=/opt/t DESTDIR="$stage"
    same "$(files_in "$stage/opt/t")" "./bin/trapline ./share/bash-completion/completions/trapline \
./share/man/man1/trapline.1 ./share/zsh/site-functions/_trapline"
    grep -q '^.SH EXIT STATUS' "$stage/opt/t/share/man/man1/trapline.1"
    [[ -s $stage/opt/t/share/doc/trapline/faults.md ]]
    does_main_job "$stage/opt/t/bin/trapline"

    run_make uninstall PREFIX=/opt/t DESTDIR="$stage"
    same "$(find "$stage" ! -type d -o -name trapline)" ""
}

@test "the Debian package works, and depends on each library that it loads" {
    DEBFULLNAME="Test Build" DEBEMAIL=build@localhost run_make deb
    local version package depends library
    version=$("$TRAPLINE" -V)
    package=$BUILD/${version/ /_}_amd64.deb
    dpkg-deb --extract "$package" root
    same "$(files_in root/usr)" "./bin/trapline ./share/bash-completion/completions/trapline \
./share/man/man1/trapline.1.gz ./share/zsh/vendor-completions/_trapline"
    grep -q libiberty root/usr/share/doc/trapline/copyright
    does_main_job root/usr/bin/trapline

    same "$(dpkg-deb --field "$package" Maintainer)" "Test Build <build@localhost>"
    depends=$(dpkg-deb --field "$package" Depends)
    [[ $depends == *libdw1* && $depends == *libseccomp2* ]]
    for library in $(objdump -p root/usr/bin/trapline | awk '$1 == "NEEDED" { print $2 }'); do
        dpkg-query --search "*/x86_64-linux-gnu/$library" | cut -d: -f1 >owners
        grep -qwFf owners <<<"$depends" || same "$depends" "a package with $library"
    done
}

@test "the tarball holds the whole source, and nothing built" {
    run_make dist
    local version release
    version=$("$TRAPLINE" -V)
    release=${version/ /-}
    tar -xzf "$BUILD/$release.tar.gz"
    [[ ! -e $release/build && ! -e $release/.git ]]
    make -n -C "$release" BUILD=build install test-programs >/dev/null
    if [[ -e $ROOT/.git ]]; then
        (cd "$release" && find . ! -type d | cut -c3- | sort) >packed
        git -C "$ROOT" -c safe.directory='*' ls-files | sort >tracked
        same "$(comm -13 packed tracked)" ""
    fi
}

@test "links between the docs lead somewhere" {
    local page link target
    for page in "$ROOT"/README.md "$ROOT"/docs/*.md; do
        while read -r link; do
            target=${link%%#*}
            target=${page%/*}/${target:-${page##*/}}
            [[ -e $target ]] || same "$page: $link" "a file"
            [[ $link != *#* ]] ||
                sed -n 's/^#\+ //p' "$target" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-' |
                grep -qx -- "${link#*#}" || same "$page: $link" "a heading"
        done < <(grep -oP '\]\(\K(?!https?:)[^)]+' "$page")
    done
}
