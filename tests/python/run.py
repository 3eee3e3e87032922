"""Runs pytest on this folder, against the package that `make python` assembled.

Run it in the build folder. Any arguments go to pytest in place of the folder.
"""

import os
import sys
from pathlib import Path

SKIPPED = 77


class Totals:
    def pytest_terminal_summary(self, terminalreporter):
        self.counts = {outcome: len(tests) for outcome, tests in terminalreporter.stats.items()}


def main():
    if sys.version_info < (3, 9):  # noqa: UP036 (this runs under any Python)
        print("skipped: the package needs Python 3.9")
        return SKIPPED
    try:
        import pytest
    except ImportError:
        print("skipped: pytest is not installed")
        return SKIPPED

    site = os.path.abspath("src/python/site")
    if not os.path.isdir(site):
        print("skipped: the package is not built; it needs shared libraries")
        return SKIPPED
    sys.path.insert(0, site)
    os.environ["PYTHONPATH"] = site  # for the processes that tests start
    arguments = sys.argv[1:] or [str(Path(__file__).parent)]
    totals = Totals()
    status = pytest.main(["-q", "-rsfE", "-p", "no:cacheprovider", *arguments], [totals])
    counts = getattr(totals, "counts", {})
    failed = counts.get("failed", 0) + counts.get("error", 0)
    print(f"{counts.get('passed', 0)} passed, {failed} failed")
    return int(status)


if __name__ == "__main__":
    sys.exit(main())
