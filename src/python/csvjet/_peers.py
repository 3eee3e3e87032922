"""The packages that only some methods need."""

import importlib
from typing import Any


def peer(name: str, method: str) -> Any:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        raise ModuleNotFoundError(f"{method} needs {name}: pip install {name}", name=name) from None
