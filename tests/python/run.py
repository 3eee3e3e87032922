"""Runs pytest on this folder, against the package that `make python` assembled.

Run it in the build folder. Any arguments go to pytest in place of the folder.
"""

import os
import sys
from pathlib import Path

SKIPPED = 77


class Plugin:
    def pytest_configure(self, config):
        config.addinivalue_line("markers", "only_if(condition): leaves the test out otherwise")

    def pytest_collection_modifyitems(self, config, items):
        """A skip means that something is not installed, and fails CI. Tests that are meant for
        other hardware, or for a thorough run, are left out instead."""
        unwanted = [i for i in items if not all(m.args[0] for m in i.iter_markers("only_if"))]
        config.hook.pytest_deselected(items=unwanted)
        items[:] = [item for item in items if item not in unwanted]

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
    plugin = Plugin()
    status = pytest.main(["-q", "-rsfE", "-p", "no:cacheprovider", *arguments], [plugin])
    counts = getattr(plugin, "counts", {})
    failed = counts.get("failed", 0) + counts.get("error", 0)
    print(f"{counts.get('passed', 0)} passed, {failed} failed")
    return int(status)


if __name__ == "__main__":
    sys.exit(main())
