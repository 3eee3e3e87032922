# shellcheck shell=sh
# Sourced by the command's tests. A test is a function that runs in a subshell, in an empty
# folder, and fails at its first failing command. It may `skip`.

srcdir=$(cd "${srcdir:?names the source root}" && pwd) || exit 99
case ${CSVJET:?names the command under test} in
/*) ;;
*/*) CSVJET=$PWD/$CSVJET ;;
esac
# shellcheck disable=SC2034 # for the scripts that source this one
sample=$srcdir/docs/sample.csv

scratch=$(mktemp -d) || exit 99
trap 'rm -rf "$scratch"' EXIT
trap 'exit 99' HUP INT TERM
passed=0
failed=0

check() {
    mkdir "$scratch/$1" || exit 99
    (
        set -e
        cd "$scratch/$1"
        "$1"
    ) </dev/null
    case $? in
    0) passed=$((passed + 1)) ;;
    77) echo "skipped: $1" ;;
    *)
        failed=$((failed + 1))
        echo "FAIL: $1"
        ;;
    esac
}

# Checks every function of the calling script whose name starts with test_.
run_tests() {
    # shellcheck disable=SC2013 # function names are single words
    for name in $(sed -n 's/^\(test_[a-z0-9_]*\)() {$/\1/p' "$0"); do
        check "$name"
    done
    echo "$passed passed, $failed failed"
    [ "$failed" -eq 0 ] && [ "$passed" -gt 0 ]
}

skip() {
    echo "$1"
    exit 77
}

# `env` passes over the shell's own `time`, which cannot report memory.
needs_gnu_time() {
    env time -o "$scratch/probe" -f %M true 2>/dev/null ||
        skip "measuring memory needs GNU time"
}

fail() {
    printf '%s\n' "$1"
    for file in out err; do
        if [ -s "$file" ]; then
            head -n 20 "$file" | sed "s/^/  $file: /"
        fi
    done
    exit 1
}

# exits STATUS COMMAND...: runs it, with its output in the files `out` and `err`.
exits() {
    expected=$1
    shift
    actual=0
    "$@" >out 2>err || actual=$?
    [ "$actual" -eq "$expected" ] || fail "exit status $actual, not $expected: $*"
}

# csvjet STATUS ARGUMENT...
csvjet() {
    expected=$1
    shift
    exits "$expected" "$CSVJET" "$@"
}

has() {
    grep -q -F -e "$2" "$1" || fail "$1 lacks: $2"
}

lacks() {
    ! grep -q -F -e "$2" "$1" || fail "$1 has: $2"
}

matches() {
    grep -q -E -e "$2" "$1" || fail "no line of $1 matches: $2"
}

# holds FILE LINE...: the file is exactly these lines.
holds() {
    file=$1
    shift
    printf '%s\n' "$@" | diff - "$file" || fail "$file differs"
}

is_empty() {
    [ ! -s "$1" ] || fail "$1 is not empty"
}

# lists FOLDER NAME...: the folder has exactly these entries, hidden ones included.
lists() {
    ls -A "$1" >listing
    shift
    if [ $# -eq 0 ]; then is_empty listing; else holds listing "$@"; fi
}

# Prints a header and N rows of two columns.
rows() {
    awk -v n="$1" 'BEGIN { print "id,label"; for (i = 1; i <= n; i++) print i ",row" i }'
}
