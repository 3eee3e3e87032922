#!/usr/bin/env python3
"""Runs pandas' own parser tests, as installed, with csvjet.pandas in place of pandas.read_csv.

It needs pytest and hypothesis, and takes about a minute. Arguments go to pytest, as in `-k dates`.
A test counts if it called read_csv or read_table, and pandas expects it to pass. Tests that use a
network are left out.
"""

import re
import sys
import tempfile
import warnings
from collections import Counter, defaultdict
from functools import wraps
from pathlib import Path

import pandas
import pytest

import csvjet.pandas

TESTS = Path(pandas.__file__).parent / "tests/io/parser"
LEFT_OUT = ("test_network.py", "test_read_fwf.py")


# A failure is of the first kind whose pattern its test's name and its error match.
KINDS = {
    "pandas' internals": r"test_parallel_read|_engine'|'handles'",
    "expects an engine to refuse": r"^pyarrow .*(DID NOT RAISE|Regex pattern)|test_unsupported",
    "expects a warning of pandas' engines": r"Did not see expected warning",
    "other words or class in an error": r"Regex pattern|Did not see warning",
    "a notice, or other values": r"Notice|are different|AssertionError: assert",
    "other": "",
}


def engine_of(item):
    """The engine whose behaviour the test describes."""
    for value in getattr(item, "funcargs", {}).values():
        value = value[0] if isinstance(value, tuple) and value else value
        if hasattr(value, "float_precision_choices"):
            return value.engine
    return "pyarrow" if "pyarrow" in item.name else "python" if "python" in item.name else "c"


class Substitution:
    def __init__(self):
        self.was_called = False
        self.counts = defaultdict(Counter)
        self.failures = Counter()

    def _noting(self, function):
        @wraps(function)
        def noted(*arguments, **keywords):
            self.was_called = True
            return function(*arguments, **keywords)

        # So that warnings name the test as their caller, as pandas' tests check.
        noted.__code__ = noted.__code__.replace(co_filename=csvjet.pandas.__file__)
        return noted

    def pytest_configure(self):
        for name in ("read_csv", "read_table"):
            function = self._noting(getattr(csvjet.pandas, name))
            for module in (pandas, pandas.io.parsers, pandas.io.parsers.readers):
                setattr(module, name, function)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self):
        self.was_called = False
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", csvjet.Notice)
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item, call):
        report = yield
        if (
            call.when == "call"
            and self.was_called
            and not report.skipped
            and not item.get_closest_marker("xfail")
        ):
            engine = engine_of(item)
            self.counts[engine][report.outcome] += 1
            if report.failed:
                cause = call.excinfo.exconly().partition("\n")[0][:140]
                name = f"{item.path.relative_to(TESTS)}::{item.originalname}"
                self.failures[engine, name, cause] += 1
        return report


def main():
    substitution = Substitution()
    with tempfile.TemporaryDirectory() as folder:
        options = [
            "-q",
            "--no-header",
            "--no-summary",
            "--tb=no",
            "-p",
            "no:cacheprovider",
        ]
        options += ["-m", "not network", "--no-strict-data-files", f"--basetemp={folder}/run"]
        options += [f"--ignore={TESTS / name}" for name in LEFT_OUT]
        pytest.main([str(TESTS), *options, *sys.argv[1:]], [substitution])
    by_kind = defaultdict(Counter)
    for (engine, name, cause), count in sorted(substitution.failures.items()):
        line = f"{engine} {name} ({count}): {cause}"
        by_kind[next(kind for kind in KINDS if re.search(KINDS[kind], line))][line] = count
    for kind, lines in by_kind.items():
        print(f"\n{kind}: {sum(lines.values())}", *lines, sep="\n    ")
    print(f"pandas {pandas.__version__}")
    counts = {**substitution.counts, "all": sum(substitution.counts.values(), Counter())}
    for engine, count in counts.items():
        total = count["passed"] + count["failed"]
        print(
            f"{engine}: {count['passed']} of {total} pass ({count['passed'] / max(total, 1):.1%})"
        )
    return not counts["all"]


if __name__ == "__main__":
    sys.exit(main())
