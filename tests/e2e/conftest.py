import ctypes
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from machine import BUILD, Machine, require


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
    (path / "cache").mkdir()
    (path / "saved").mkdir()
    (path / "saved").chmod(0o1777)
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


@pytest.fixture
def mount(m):
    """Mounts in a namespace of this process's own, so that the machine's real set-up is out of reach."""
    clone_newns = 0x20000
    is_private = ctypes.CDLL(None).unshare(clone_newns) == 0 and subprocess.run(["mount", "--make-rprivate", "/"], check=False).returncode == 0
    require(is_private, "a mount namespace, which needs root,")
    places = []

    def mount_on(place, options="defaults", source=None):
        what = ["--bind", source] if source else ["-t", "tmpfs", "tmpfs"]
        subprocess.run(["mount", *what, "-o", options if source else f"mode=755,{options}", place], check=True)
        places.append(place)

    yield mount_on
    for place in reversed(places):
        subprocess.run(["umount", "--lazy", place], check=True)


@pytest.fixture
def system(m, mount):
    """A machine whose vendors directory is what its programs see as /etc/OpenCL/vendors."""
    mount("/etc/OpenCL", source=m.vendors.parent)
    m.vendors, m.is_the_system = Path("/etc/OpenCL/vendors"), True
    return m
