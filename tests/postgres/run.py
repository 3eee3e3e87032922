"""Runs pytest on this folder, by way of tests/python/run.py."""

import runpy
import sys
from pathlib import Path

from server import PROGRAMS

if not PROGRAMS:
    print("skipped: PostgreSQL is not installed")
    sys.exit(77)
HERE = Path(__file__).parent
sys.argv[1:] = sys.argv[1:] or [str(HERE)]
runpy.run_path(str(HERE.parent / "python" / "run.py"), run_name="__main__")
