#!/bin/sh
# Help, options and exit statuses.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:?}/tests/cli/harness.sh"

test_version() {
    csvjet 0 --version
    matches out '^csvjet [0-9]+\.[0-9]+\.[0-9]+'
}

test_overview_lists_every_command() {
    csvjet 0 --help
    for command in head schema check convert devices serve; do
        matches out "^  $command  "
    done
    mv out overview
    csvjet 2
    is_empty out
    cmp overview err
}

test_command_help_fits_a_terminal() {
    for command in head schema check convert devices serve; do
        csvjet 0 help $command
        has out "Usage: csvjet $command"
        [ -z "$(awk 'length > 80' out)" ] || fail "a line is too long"
        mv out first
        csvjet 0 $command --help
        cmp first out
    done
}

test_unknown_command() {
    csvjet 2 tail "$sample"
    has err "'tail' is not a command"
    csvjet 2 help tail
}

test_unknown_key_names_the_nearest() {
    csvjet 2 head --delimeter ';' "$sample"
    has err delimiter
    csvjet 2 head --no-heder "$sample"
    has err header
    csvjet 2 head -x "$sample"
    has err "'-x'"
}

test_bad_usage() {
    csvjet 2 head
    has err 'needs a file'
    csvjet 2 head "$sample" --delimiter
    has err '--delimiter needs a value'
    csvjet 2 head -n many "$sample"
    csvjet 2 head --no-delimiter "$sample"
    csvjet 2 head --no-header=true "$sample"
    csvjet 2 check -o table.arrow "$sample"
    has err 'check does not take -o'
    csvjet 2 check - -
    csvjet 2 devices "$sample"
}

test_bad_usage_of_serve() {
    csvjet 2 serve
    has err 'serve takes one DIR'
    csvjet 2 serve . .
    for address in 127.0.0.1 127.0.0.1: :80 127.0.0.1:65536 127.0.0.1:0/ ::1:0; do
        csvjet 2 serve absent --listen $address
        has err HOST:PORT
    done
    csvjet 2 serve absent --provider udp
    csvjet 2 serve absent --max-connections 0
    csvjet 2 serve absent --delimiter ';'
    csvjet 2 check --listen 127.0.0.1:0 "$sample"
    csvjet 1 serve "$sample"
    has err 'Not a directory'
}

test_missing_input_is_an_io_error() {
    csvjet 1 check absent.csv
    has err absent.csv
    is_empty out
}

test_arguments_are_escaped_in_messages() {
    csvjet 2 "$(printf '%%s\033[2J\302\233\377\nx')"
    has err "'%s\\x1b[2J\\u009b\\xff\\nx'"
}

test_value_forms() {
    printf 'a;b,c\nx;y,z\n' >in.csv
    csvjet 0 convert --delimiter ';' in.csv
    holds out 'a,"b,c"' 'x,"y,z"'
    csvjet 0 convert in.csv --delimiter=,
    holds out '"a;b",c' 'x;y,z'
}

test_value_may_start_with_a_dash() {
    printf 'a,b\n-,x\n' >in.csv
    csvjet 0 convert --null_values - in.csv
    holds out a,b ,x
}

test_boolean_forms() {
    printf 'a,b\nx,y\n' >in.csv
    for form in --no-header --header=false; do
        csvjet 0 convert $form in.csv
        holds out column_1,column_2 a,b x,y
    done
    csvjet 0 convert --no-header --header in.csv
    holds out a,b x,y
    csvjet 2 convert --header false in.csv
    has err --no-header
}

test_options_override_the_job_wherever_they_stand() {
    printf 'a,b\nx,y\n' >in.csv
    printf 'columns = a\n' >job
    csvjet 0 convert --job job in.csv
    holds out a x
    csvjet 0 convert --columns b --job job in.csv
    holds out b y
    csvjet 0 convert --job=job --columns b in.csv
    holds out b y
}

test_double_dash_ends_options() {
    printf 'a,b\nx,y\n' >./--help
    csvjet 0 convert -- --help
    holds out a,b x,y
}

test_devices_lists_the_cpu_then_opencl() {
    csvjet 0 devices
    head -n 1 out >first
    matches first 'cpu|CPU'
    [ "$(wc -l <out)" -ge 2 ] || fail "nothing is said about OpenCL"
}

run_tests
