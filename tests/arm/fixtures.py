"""For .ci/arm: the usual fixtures, but with the host's bundles, since training needs torch."""

import os
from pathlib import Path

import pytest

from wordmote import MissingExtraError

from ..conftest import *  # noqa: F403
from ..fuzz.forgery import BACKENDS, KINDS


@pytest.fixture(scope="session")
def bundles():
    return {kind: Path(os.environ["ARM_ANSWERS"], f"{kind}.mote") for kind in KINDS}


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """Each emulated system has one of the two runtimes."""
    try:
        return (yield)
    except MissingExtraError as error:
        for name in {"onnx", "tflite"} - set(BACKENDS):
            if f"wordmote[{name}]" in str(error):
                pytest.skip(f"{name} is not installed on this system")
        raise
