#!/bin/sh
# Endless input that is past a limit gets a refusal, in bounded memory, and not a long wait.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:?names the source root}/tests/cli/harness.sh"

# refuses PATTERN MOST_MIB ARGUMENT...: checks standard input, or the file among the arguments.
refuses() {
    pattern=$1 most_kib=$(($2 * 1024))
    shift 2
    needs_gnu_time
    exits 1 env time -o peak -f %M "$CSVJET" check --backend cpu --threads 2 "$@"
    matches err "$pattern"
    echo "$pattern: $(tail -n 1 peak) KiB"
    [ "$(tail -n 1 peak)" -lt "$most_kib" ] || fail "that is over $most_kib KiB"
}

test_an_unclosed_quote_in_a_pipe() {
    { printf 'a,b\n1,"' && yes 2,3; } | refuses ':2: .*max-record-size' 700 -
}

test_an_unclosed_quote_in_a_huge_file() {
    { rows 2000 && printf '1,"'; } >huge.csv
    truncate -s 200G huge.csv || skip "there are no sparse files"
    refuses ':2002: .*max-record-size' 700 huge.csv
}

test_a_million_columns() {
    seq -s , 1000000 | refuses '100,?000' 100 -
}

test_a_compression_bomb_with_no_line_end() {
    yes | tr -d '\n' | head -c 16777216 | gzip >part.gz
    "$CSVJET" check part.gz >/dev/null 2>&1 || skip "there is no zlib"
    while cat part.gz; do :; done | refuses 'max-record-size' 700 -
}

test_an_expression_nested_too_deeply() {
    rows 1 >small.csv
    csvjet 2 check small.csv --where "$(printf '%50000s' '' | tr ' ' '(')"
    has err 200
}

run_tests
