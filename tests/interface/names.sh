#!/bin/sh
# No released name may disappear: lines are added to options.txt and symbols.txt, never removed.
# The help comes from the table of keys, and every other description must agree with it.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:?}/tests/cli/harness.sh"

lists=$srcdir/tests/interface

# options_of COMMAND...: the long options in their help, each once.
options_of() {
    for command; do
        "$CSVJET" help "$command"
    done | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p' | LC_ALL=C sort -u
}

test_exported_symbols_are_the_listed_ones() {
    [ -f "${CSVJET_LIBRARY:-}" ] || skip "there is no shared library"
    nm --dynamic --defined-only "$CSVJET_LIBRARY" | awk '$3 ~ /^csvjet_/ { print $3 }' |
        LC_ALL=C sort | diff "$lists/symbols.txt" -
}

test_options_are_the_listed_ones() {
    options_of head schema check profile convert query serve | diff "$lists/options.txt" -
}

test_help_shows_values_and_negations() {
    csvjet 0 help serve
    has out '--listen HOST:PORT'
    csvjet 0 help convert
    has out '--header, --no-header'
}

test_man_page_has_the_same_options() {
    sed -n '/^\.TP/ { n; s/\\-/-/g; p; }' "$srcdir/docs/csvjet.1" | grep -oE -e '--[a-z-]+' |
        grep -v -e '^--no-' | LC_ALL=C sort -u | diff "$lists/options.txt" -
}

test_options_page_has_the_same_keys() {
    options_of check | grep -v -x -e --job -e --help | cut -c 3- >keys
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    sed -n '/^## Keys/,/^## Environment/ s/^| \(`[^|]*\) |.*/\1/p' "$srcdir/docs/options.md" |
        tr -d '` ' | tr , '\n' | LC_ALL=C sort | diff keys -
}

# offers WORD...: what bash would offer for the last word of this command line.
offers() {
    bash -c '. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _csvjet "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; printf "%s\n" "${COMPREPLY[@]}"' \
        "$srcdir/src/cli/completion/csvjet" "$CSVJET" "$@" | LC_ALL=C sort -u >out
}

test_completion_has_the_same_options() {
    command -v bash >/dev/null || skip "there is no bash"
    offers convert --
    has out --no-header
    grep -v -e '^--no-' out >offered
    options_of convert | diff - offered
    offers c
    holds out check convert
    offers query --t
    holds out --table --thousands --threads --timestamp-format --to --trace --trim --true-values --types
    offers check --on-error ''
    holds out fail null skip
    offers check --isa = av
    holds out avx2 avx512
    offers convert --to ar
    holds out arrow arrows
    offers convert --rejects ''
    holds out ''
}

run_tests
