"""A FUSE mount whose server never answers stands for a network server that is down."""

import ctypes
import os
import shutil
import signal
import struct
import subprocess
import time

import pytest

from machine import require, system_library


@pytest.fixture
def dead(m, mount):
    require(os.access("/dev/fuse", os.R_OK | os.W_OK), "/dev/fuse")
    servers = {}

    def mount_dead(place):
        place.mkdir(parents=True, exist_ok=True)
        servers[place] = os.open("/dev/fuse", os.O_RDWR)
        options = f"fd={servers[place]},rootmode=40755,user_id=0,group_id=0,allow_other"
        assert ctypes.CDLL(None).mount(b"server:/export", bytes(place), b"fuse", 0, options.encode()) == 0
        return servers[place]

    yield mount_dead
    for place, server in servers.items():
        os.close(server)
        subprocess.run(["umount", "--lazy", "--no-canonicalize", place], check=True)


def quickly(m, *arguments, status=0, **env):
    result = m.execute(m.command(*arguments, "--timeout", "1"), timeout=15, **env)
    assert result.returncode == status, result.stdout + result.stderr
    return " ".join((result.stdout + result.stderr).split())


@pytest.mark.parametrize("command", [["scan"], ["fix"], ["devices"], ["report"], ["isolate", "acme", "--output", "only"]])
def test_each_command_goes_on_and_names_the_mount(m, dead, command):
    m.registered()
    dead(m.lib / "shared")
    mount = "/lib/shared (<private>)" if command == ["report"] else f"the mount {m.lib}/shared (server:/export)"
    assert f"{mount} did not answer" in quickly(m, *command)


def test_a_mount_that_is_reached_through_links_or_on_path(m, dead):
    m.registered()
    dead(m.root / "net")
    (m.root / "hop").symlink_to("net/tools")
    (m.lib / "libfar.so").symlink_to(m.root / "hop/libfar.so")
    assert f"{m.root}/net (server" in quickly(m, "scan", PATH=f"{m.root}/hop:/usr/bin")
    assert "did not answer" in m.execute(m.command("isolate", "acme", "--timeout", "1", "--", "true"), timeout=15, PATH=f"{m.root}/hop:/usr/bin").stderr


def test_a_server_that_takes_the_request_and_then_falls_silent(m, dead):
    """As sshfs does. Not even SIGKILL frees a process that waits for it."""
    m.registered()
    server = dead(m.lib / "shared")
    unique = struct.unpack_from("IIQ", os.read(server, 1 << 20))[2]
    answer = struct.pack("IIIIHHI", 7, 22, 0, 0, 0, 0, 4096)
    os.write(server, struct.pack("IiQ", 16 + len(answer), 0, unique) + answer)
    with subprocess.Popen(["sh", "-c", "while dd bs=1M count=1 status=none; do :; done"], stdin=server, stdout=subprocess.DEVNULL, start_new_session=True) as reader:
        try:
            assert "did not answer" in quickly(m, "scan")
        finally:
            os.killpg(reader.pid, signal.SIGKILL)


def test_an_entry_that_names_a_dead_mount_is_blamed_and_kept(m, dead):
    m.registered()
    m.entry("far.icd", f"{m.root}/net/libfar.so\n")
    dead(m.root / "net")
    text = quickly(m, "fix", "--write", status=1)
    assert "far.icd could not be examined: the mount" in text and "loader-fails" not in text and "far.icd" in m.entries()
    quickly(m, "fix", "--write", "--disable", "far.icd")
    assert m.seen() == ["acme"]


def test_a_users_compilers_are_not_sent_to_a_dead_folder(m, dead):
    m.entry("pocl.icd", "libpocl.so.2\n")
    m.become_user()
    dead(m.root / "net")
    result = m.execute(m.command("verify", "--size", "1M", "--timeout", "8"), PATH=f"{m.root}/net/bin:/usr/bin")
    assert "1 device passed" in result.stdout and "did not answer" in result.stderr
    assert "gave no answer for 6 s" in quickly(m, "sdk", CPATH=f"{m.root}/net:/usr/include", CXX="true", LIBRARY_PATH=system_library("libOpenCL.so").parent)


def test_the_entries_are_read_before_the_walk_can_meet_a_dead_mount(m, dead):
    """After that, a slow mount that holds a driver gets only a quarter of the deadline."""
    require(shutil.which("strace"), "strace")
    m.registered()
    dead(m.root / "net")
    command = [word for word in m.command("scan") if word != "--search-only"]
    m.execute(["strace", "-f", "-e", "trace=%file", "-o", m.root / "calls", *command])
    calls = (m.root / "calls").read_text()
    assert calls.index("/acme.icd") < calls.index('"/usr/libexec"')


def test_a_dead_home(m, dead):
    m.entry("pocl.icd", "libpocl.so.2\n")
    dead(m.root / "home")
    m.state = m.root / "home/state"
    assert m.execute([m.shared / "icd-doctor", "explain"], timeout=3, TMPDIR=m.root / "home").returncode == 0
    assert "did not answer" in quickly(m, "undo", status=3)
    assert f"{m.root}/home" in quickly(m, "scan", POCL_CACHE_DIR=m.root / "home/cache", status=1)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_first_signal_ends_the_wait(m, dead, number):
    dead(m.lib / "shared")
    with subprocess.Popen(m.command("scan", "--timeout", "60"), env=m.env, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as doctor:
        time.sleep(0.5)
        doctor.send_signal(number)
        assert doctor.wait(3) == -number
