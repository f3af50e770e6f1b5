#!/usr/bin/env bash
# rbc builds as a subproject, and its setup finds its dependencies or says what is wrong with them.
set -euo pipefail
source=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    cat log >&2
    echo "$*" >&2
    exit 1
}

# refused MESSAGE [MESON_OPTION...]
refused() {
    rm -rf refused
    if meson setup refused "$source" -Dtests=false "${@:2}" >log 2>&1; then
        fail "setup did not refuse: $1"
    fi
    grep -q "ERROR: .*$1" log || fail "setup did not say: $1"
}

# prefix FOLDER SQLITE_VERSION: where another package manager has put its files.
prefix() {
    mkdir -p "$1"/{include/libsvm,lib/pkgconfig}
    printf '%s\n' 'Name: SQLite' 'Description: SQLite' "Version: $2" "Cflags: -I$PWD/$1/include" \
        "Libs: $(pkg-config --libs sqlite3)" >"$1/lib/pkgconfig/sqlite3.pc"
}

prefix old 3.36.0
refused 'sqlite3.*3\.37' -Dpkg_config_path="$PWD/old/lib/pkgconfig"

mkdir hidden
echo '#error missing' >hidden/uthash.h
refused 'uthash\.h' -Dc_args="-I$PWD/hidden"

# The host finds svm.h at the top of the include folder, as conda-forge and Homebrew have it.
prefix flat "$(pkg-config --modversion sqlite3)"
cp "$(find /usr/include -name svm.h -print -quit)" flat/include
echo '#error missing' >flat/include/libsvm/svm.h

mkdir -p host/subprojects
ln -s "$source" host/subprojects/solver
printf '%s\n' '[wrap-file]' 'directory = solver' '[provide]' 'dependency_names = rbc' \
    >host/subprojects/rbc.wrap
cp "$source/examples/solve.c" host
cat >host/meson.build <<'TEXT'
project('host', 'c', default_options: ['buildtype=plain', 'force_fallback_for=rbc'])
executable('solve', 'solve.c', dependencies: dependency('rbc', version: '>=0.1'))
TEXT
meson setup build host -Dpkg_config_path="$PWD/flat/lib/pkgconfig" >log 2>&1 ||
    fail "the host cannot be set up"
[[ $(meson introspect build --tests) == '[]' ]] || fail "the host got our tests"
for kind in shared static; do
    meson configure build -Drbc:default_library=$kind >log 2>&1
    ninja -C build -j2 solve >log 2>&1 || fail "the host does not build with a $kind library"
    build/solve "$source"/examples/rack/{catalog,demands}.csv >log
    grep -q ': [0-9]' log || fail "the host got no answers"
done
[[ $(readelf -d build/solve) != *librbc* ]] || fail "the static host needs the shared library"
