"""Runs pytest on this folder, as tests/python/run.py does on its own."""

import runpy
import sys
from pathlib import Path

FOLDER = Path(__file__).parent
sys.argv[1:] = sys.argv[1:] or [str(FOLDER)]
runpy.run_path(str(FOLDER.parent / "python" / "run.py"), run_name="__main__")
