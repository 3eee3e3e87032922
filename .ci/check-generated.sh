#!/bin/bash
# Usage: check-generated.sh FOLDER, which holds the tracked files and nothing else.
# Checks that configure, Makefile.in, aclocal.m4 and build-aux are what autoreconf makes.
set -euo pipefail
committed=$1
fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT

cp -R "$committed/." "$fresh"
(cd "$fresh" && autoreconf --force --install && rm -rf autom4te.cache)
find "$fresh" -name '*~' -delete

versions() {
    grep -h -m 1 -oE 'GNU Autoconf [0-9.]+|by automake [0-9.]+|^VERSION=.*' \
        "$1/configure" "$1/Makefile.in" "$1/build-aux/ltmain.sh" | paste -s -d ' '
}

# What comes from this project's own files, whichever release of the tools read them.
our_parts() {
    grep -oE '\b(bench|cl|docs|include|simd|src|tests)/[A-Za-z0-9_/.-]+\.(c|h|cl|mk|sh|py|1)\b' \
        "$1/Makefile.in" | sort -u
    grep -E '^PACKAGE_VERSION=' "$1/configure"
    grep -oE '^  --without-[a-z]+ ' "$1/configure" | sort -u
}

if [ "$(versions "$committed")" = "$(versions "$fresh")" ]; then
    # These two come from a package of their own, which has its own releases.
    diff -r -q -x config.guess -x config.sub "$committed" "$fresh" && exit
else
    echo "committed: $(versions "$committed")"
    echo "installed: $(versions "$fresh")"
    echo "The autotools differ, so only file lists, options and the version are compared."
    diff <(our_parts "$committed") <(our_parts "$fresh") && exit
fi
echo "Run autoreconf --force --install, and commit what it changes."
exit 1
