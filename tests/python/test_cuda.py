import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from common import output_of, start_python

HERE = Path(__file__).parent
MOCK_OPENCL = Path(os.environ.get("CSVJET_MOCK_OPENCL", "absent"))
TOOLKIT = Path(shutil.which("nvcc") or "/usr/bin/nvcc").resolve().parents[1]


def test_the_hand_over_against_mocks():
    pytest.importorskip("numpy")
    pytest.importorskip("pyarrow")
    devices = output_of(start_python("print(csvjet.devices()[1])"))
    if os.environ.get("CSVJET_OPENCL") == "no" or not MOCK_OPENCL.exists():
        pytest.skip("this needs OpenCL, and the mocks that `make check` builds")
    if "Portable Computing Language" not in devices:
        assert os.environ.get("CSVJET_OPENCL") != "yes" or "none" not in devices, devices
        pytest.skip("the mocks need pocl as the first OpenCL device")
    environment = {**os.environ, "CSVJET_MOCK_CUDA": str(MOCK_OPENCL.with_name("libcuda.so.1"))}
    command = [sys.executable, HERE / "run.py", *sorted(HERE.glob("cuda_*checks.py"))]
    checks = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert checks.returncode == 0, checks.stdout + checks.stderr
    if "SKIPPED" in checks.stdout:
        pytest.skip(checks.stdout)


def test_a_machine_that_cannot_has_a_clear_error():
    code = """
        try:
            csvjet.read_csv(b"a,b\\n1,2\\n", device="cuda:63")
        except csvjet.DeviceError as error:
            print(error)
    """
    assert output_of(start_python(code)).startswith(("no CUDA device: ", "cuda:63: "))


@pytest.mark.only_if((TOOLKIT / "include/cuda.h").exists() and MOCK_OPENCL.exists())
def test_the_declarations_match_the_real_headers():
    top = HERE.parents[1]
    folders = [TOOLKIT / "include", top / "include", top / "src", Path.cwd()]
    flags = ["-fsyntax-only", *(f"-I{folder}" for folder in folders)]
    subprocess.run(["cc", *flags, HERE / "cuda_declarations.c"], check=True)
