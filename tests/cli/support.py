"""What the command's Python tests share."""

import os
import shutil
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path

COMMAND = os.path.abspath(shutil.which(os.environ["CSVJET"]) or os.environ["CSVJET"])

Test = Callable[[Path], None]


def run_tests(tests: Iterable[tuple[str, Test]]) -> None:
    """Gives each test an empty folder, prints the totals and exits."""
    passed = failed = 0
    for name, test in tests:
        with tempfile.TemporaryDirectory() as folder:
            try:
                test(Path(folder))
                passed += 1
            except Exception:  # noqa: BLE001 (whatever a test raises is its failure)
                print(f"FAIL: {name}\n{traceback.format_exc()}")
                failed += 1
    print(f"{passed} passed, {failed} failed")
    sys.exit(1 if failed else 0)
