import os
import shutil
import tempfile
from pathlib import Path

import pytest

from machine import BUILD, Machine


def open_scratch():
    """Unlike pytest's own directories, an ordinary user can enter this one."""
    path = Path(tempfile.mkdtemp(prefix="icd-test-")).resolve()
    path.chmod(0o755)
    return path


@pytest.fixture(scope="session")
def shared():
    """The program where any user can run it, and a kernel cache that the test drivers share."""
    os.umask(0o022)
    path = open_scratch()
    shutil.copy(BUILD / "icd-doctor", path)
    warming = Machine(path / "warming", path)
    warming.registered()
    warming.run("verify")
    yield path
    shutil.rmtree(path)


@pytest.fixture
def m(shared):
    path = open_scratch()
    yield Machine(path, shared)
    for folder, children, _ in os.walk(path):
        for child in children:
            if not Path(folder, child).is_symlink():
                Path(folder, child).chmod(0o755)
    shutil.rmtree(path)
