"""Read-only, full and noexec file systems: real ones, mounted in a namespace."""

import pwd
from pathlib import Path

import pytest

from machine import snapshot, system_library


def fill(folder):
    with pytest.raises(OSError, match="No space"):
        (folder / "ballast").write_bytes(bytes(4 << 20))
    return folder / "ballast"


def platforms_after(m, command):
    return m.execute(["sh", "-c", f"{command} && clinfo -l"]).stdout


@pytest.mark.parametrize("as_user", [False, True])
def test_on_a_read_only_file_system_the_advice_is_isolate_and_it_works(m, mount, as_user):
    if as_user:
        m.become_user()
    m.driver()
    mount(m.vendors, "ro")
    report = m.json("scan", status=1)
    assert "read-only file system" in report.only("error driver-unregistered")
    [command] = report["findings"][0]["commands"]
    for text in (m.run("fix", status=1).stdout, m.run("fix", "--write", status=3).stderr):
        assert "is on a read-only file system" in " ".join(text.split()) and command in text and "sudo" not in text
    assert "acme device" in platforms_after(m, command)


def test_with_a_read_only_home_too_the_directory_is_temporary(m, mount):
    m.driver()
    mount(m.vendors, "ro")
    mount(m.root / "home", "ro")
    [command] = m.json("scan", status=1)["findings"][0]["commands"]
    assert "mktemp -d" in command and "acme device" in platforms_after(m, command)


def test_a_crasher_on_a_read_only_file_system_cannot_be_disabled(m, mount):
    m.registered(at_load="crash")
    mount(m.vendors, "ro", source=m.vendors)
    text = m.json("scan", status=1).only("error driver-crashes")
    assert "Remount it" in text and "--disable" not in text


def test_undo_on_a_read_only_file_system_keeps_the_record(m, mount):
    m.driver()
    m.run("fix", "--write")
    mount(m.vendors, "ro", source=m.vendors)
    record = snapshot(m.state)
    assert "read-only file system, so nothing was undone" in m.run("undo", "--write", status=3).stderr
    assert snapshot(m.state) == record


def test_no_repair_is_made_without_a_journal(m, mount):
    m.driver()
    m.state.mkdir()
    mount(m.state, "ro")
    assert "--state-dir" in m.run("fix", "--write", status=3).stderr and m.entries() == {}


@pytest.mark.parametrize("full", ["vendors", "state"])
def test_a_full_disk_leaves_the_old_entries_and_the_next_run_repairs_them(m, mount, full):
    m.state.mkdir()
    mount(getattr(m, full), "size=64k")
    (m.vendors / "a-dangling.icd").symlink_to("/nowhere")
    m.entry("acme.icd", f"{m.driver()}\r\n")
    ballast = fill(getattr(m, full))
    before = snapshot(m.vendors)
    message = m.run("fix", "--write", status=3).stderr
    assert "No space left on device" in message and "No repair was made" in message
    assert snapshot(m.vendors) == before and not list(m.state.glob("*.json"))
    ballast.unlink()
    m.repair(sees=["acme"])


def test_an_undo_that_meets_a_full_disk_is_finished_by_the_next(m, mount):
    mount(m.vendors, "size=64k")
    m.entry("acme.icd", f"{m.driver()}\r\n")
    before = snapshot(m.vendors)
    m.run("fix", "--write")
    ballast = fill(m.vendors)
    assert "undo --write finishes the work" in m.run("undo", "--write", status=3).stderr and m.seen() == ["acme"]
    ballast.unlink()
    m.run("undo", "--write")
    assert snapshot(m.vendors) == before


@pytest.mark.parametrize(("options", "words"), [("noexec", "mounted noexec"), ("ro", "read-only file system"), ("size=64k", "disk is full")])
def test_real_pocl_with_its_cache_on_an_unfit_file_system(m, mount, options, words):
    m.entry("pocl.icd", "libpocl.so.2\n")
    mount(m.root / "home", options)
    if "size" in options:
        fill(m.root / "home")
    assert words in m.json("scan", status=1).only("error cache-unusable")


def test_with_no_temporary_directory_the_commands_still_answer(m, mount):
    m.registered()
    m.entry("pocl.icd", "libpocl.so.2\n")
    for writable in (m.shared, m.root):
        mount(writable, source=writable)
    for place in ("/tmp", "/var/tmp", "/dev/shm", pwd.getpwuid(0).pw_dir):
        if Path(place).is_dir():
            mount(place, "rbind", source=place)
            assert m.execute(["mount", "-o", "remount,bind,ro", place]).returncode == 0
    m.env["TMPDIR"] = "/tmp"
    assert m.json("verify", "acme")["devices"][0]["ok"]
    assert "not built: no temporary directory is writable" in m.run("sdk", CPATH="/usr/include", LIBRARY_PATH=system_library("libOpenCL.so").parent).stdout
    assert "No other could be tried" in m.json("scan", status=1, HOME="/var/tmp").only("error cache-unusable")
