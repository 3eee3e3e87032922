#!/bin/sh
# Stands in for the suites in a build without Check, so that their absence shows.
echo "skipped: the library's suites need Check (Debian: check); install it and configure again"
exit 77
