#!/bin/sh
# Runs a Python test under $PYTHON, or skips it where there is no Python.
python=${PYTHON:-python3}
if ! command -v "$python" >/dev/null; then
    echo "skipped: $python is not installed"
    exit 77
fi
exec "$python" "$@"
