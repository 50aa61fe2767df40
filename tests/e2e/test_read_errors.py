"""A failed read is never taken for data, and what undo could not restore is never replaced."""

import os
import shutil
import subprocess

import pytest

from machine import NOBODY, needs_root, require, snapshot


def with_failing(m, calls, path, *arguments, result="error=EIO"):
    require(shutil.which("strace"), "strace")
    return m.execute(["strace", "-f", "-o", "/dev/null", "-P", path, "-e", f"inject={calls}:{result}", *m.command(*arguments)])


@pytest.mark.parametrize(("calls", "result"), [
    ("pread64", "error=EIO"), ("pread64", "retval=0"), ("openat", "error=EIO"), ("openat", "error=EMFILE"), ("%%stat", "error=ESTALE"),
])
@pytest.mark.parametrize("victim", ["entry", "library"])
def test_an_entry_is_left_alone_when_it_or_its_driver_cannot_be_read(m, calls, result, victim):
    library = m.registered()
    before = snapshot(m.vendors)
    out = with_failing(m, calls, library if victim == "library" else m.vendors / "acme.icd", "fix", "--write", result=result).stdout
    assert "acme.icd could not be examined" in out and snapshot(m.vendors) == before


@pytest.mark.parametrize("error", ["EIO", "EINVAL", "ELOOP"])
def test_a_link_that_cannot_be_read_is_not_taken_for_a_dangling_one(m, error):
    (m.vendors / "acme.icd").symlink_to(m.write("real.icd", f"{m.driver()}\n"))
    before = snapshot(m.vendors)
    assert "could not be examined" in with_failing(m, "readlink", m.vendors / "acme.icd", "fix", "--write", result=f"error={error}").stdout
    assert snapshot(m.vendors) == before


def test_each_of_many_unreadable_entries_is_blamed_on_its_own_file(m):
    require(shutil.which("strace"), "strace")
    entries = [m.entry(f"e{number}.icd", "libacme.so\n") for number in range(300)]
    failing = [word for entry in entries for word in ("-P", entry)]
    out = m.execute(["strace", "-f", "-o", "/dev/null", *failing, "-e", "inject=pread64:error=EIO", *m.command("scan", "--json")]).stdout
    assert [entry.name for entry in entries if f"cannot read {entry}:" not in out] == []


def test_a_directory_that_cannot_be_listed_is_not_taken_for_an_empty_one(m):
    m.entry("mine.icd", f"{m.driver()}\n")
    assert "could not be read" in with_failing(m, "getdents64", m.vendors, "fix", "--write").stdout
    assert list(m.entries()) == ["mine.icd"]


def test_a_journal_that_cannot_be_listed_is_neither_overwritten_nor_called_empty(m):
    m.driver("one")
    m.run("fix", "--write")
    m.driver("two")
    before = snapshot(m.state), snapshot(m.vendors)
    for command in ("fix", "undo"):
        result = with_failing(m, "getdents64", m.state, command, "--write")
        assert result.returncode == 3 and "Input/output error" in result.stderr
    assert (snapshot(m.state), snapshot(m.vendors)) == before


def test_undo_keeps_the_record_when_it_cannot_read_an_entry(m):
    entry = m.entry("acme.icd", f"{m.driver()}\r\n")
    before = snapshot(m.vendors)
    m.run("fix", "--write")
    assert with_failing(m, "pread64", entry, "undo", "--write").returncode == 3
    m.run("undo", "--write")
    assert snapshot(m.vendors) == before


def attributes(path):
    return {name: os.getxattr(path, name) for name in os.listxattr(path)}


@pytest.mark.parametrize("name", ["user.origin", pytest.param("security.selinux", marks=needs_root)])
def test_extended_attributes_outlive_a_fix_and_come_back_with_undo(m, name):
    corrected, removed = m.entry("acme.icd", f"{m.driver()}\r\n"), m.entry("empty.icd", "")
    try:
        for path in (corrected, removed):
            os.setxattr(path, name, b"system_u:object_r:etc_t:s0\0")
    except OSError:
        pytest.skip("this file system does not keep that attribute")
    before = attributes(corrected)
    m.run("fix", "--write")
    assert attributes(corrected) == before and not removed.exists()
    m.run("undo", "--write")
    assert attributes(corrected) == attributes(removed) == before


def test_an_attribute_that_could_not_be_put_back_keeps_the_entry(m):
    require(shutil.which("strace"), "strace")
    m.driver()
    os.setxattr(m.entry("empty.icd", ""), "user.origin", b"x")
    out = m.execute(["strace", "-o", "/dev/null", "-e", "inject=fsetxattr:error=EOPNOTSUPP", *m.command("fix", "--write")]).stdout
    assert "warning[repair-refused]" in out and sorted(m.entries()) == ["acme.icd", "empty.icd"]


def test_a_hard_linked_entry_is_renamed_so_that_undo_restores_the_link(m):
    entry = m.entry("acme.icd", f"{m.driver()}\r\n")
    os.link(entry, m.root / "twin")
    m.repair(sees=["acme"])
    m.run("undo", "--write")
    assert entry.samefile(m.root / "twin")


@needs_root
def test_a_user_does_not_replace_a_file_that_they_could_not_give_back(m):
    m.become_user()
    os.chown(m.vendors, NOBODY.pw_uid, NOBODY.pw_gid)
    m.entry("acme.icd", f"{m.driver()}\r\n")
    m.repair(sees=["acme"])


def test_a_mounted_entry_is_left_with_advice_and_the_rest_are_repaired(m, mount):
    m.driver()
    mount(m.entry("empty.icd", ""), "ro", source=m.write("outside.icd", ""))
    assert "mounted here from elsewhere" in m.run("fix", status=1).stdout
    assert "Take that mount out" in m.json("fix", "--write").only("warning icd-malformed") and m.seen() == ["acme"]


@needs_root
def test_an_immutable_entry_gets_a_command_that_frees_it(m):
    m.driver("other")
    entry = m.entry("acme.icd", f"{m.driver()}\r\n")
    require(subprocess.run(["chattr", "+i", entry], check=False).returncode == 0, "a file system with immutable files")
    try:
        [command] = m.json("fix", "--write", status=1)["findings"][0]["commands"]
        assert m.seen() == ["other"]
        assert "repair-refused" in m.run("fix", "--write", "--disable", "acme", status=1).stdout
        assert m.execute(["sh", "-c", command]).returncode == 0
        m.repair(sees=["acme", "other"])
    finally:
        subprocess.run(["chattr", "-i", entry], check=True)


def test_a_crasher_whose_entry_is_mounted_is_not_sent_to_disable(m, mount):
    mount(m.entry("acme.icd", ""), "ro", source=m.write("outside.icd", f"{m.driver(at_load='crash')}\n"))
    assert "Take that mount out" in m.json("scan", status=1).only("error driver-crashes")
    assert "Take that mount out" in m.json("fix", "--disable", "acme", status=1).text_of("repair-refused")


def test_undo_refuses_to_lose_an_attribute_that_was_set_since(m):
    entry = m.entry("acme.icd", f"{m.driver()}\r\n")
    m.run("fix", "--write")
    os.setxattr(entry, "user.later", b"x")
    assert "has been changed since" in m.run("undo", "--write", status=3).stderr


def test_the_longest_name_can_be_disabled(m):
    m.entry("x" * 251 + ".icd", f"{m.driver()}\n")
    m.registered("other")
    m.repair("--disable", "acme", sees=["other"])


@pytest.mark.parametrize(("command", "words"), [("fix", "1 repair was made; undo"), ("undo", "was reversed")])
def test_a_failure_after_a_change_says_what_was_changed(m, command, words):
    m.driver()
    if command == "undo":
        m.run("fix", "--write")
    result = m.execute(["sh", "-c", '"$@" >/dev/full', "-", *m.command(command, "--write")])
    assert result.returncode == 3 and words in result.stderr


def test_undo_checks_its_options_before_it_undoes(m):
    m.driver()
    m.run("fix", "--write")
    m.run("undo", "--write", "--json", "--search", "/no/such/folder", status=2)
    assert list(m.entries()) == ["acme.icd"]


@pytest.mark.parametrize(("start", "size", "words"), [(b"{", 2 << 30, "the limit is 1 GiB"), (b"{", 900 << 20, "damaged"), (b"[" * 100_000, 100_000, "nested")])
def test_a_huge_journal_is_named(m, start, size, words):
    os.truncate(m.write("state/000001.json", start), size)
    result = m.execute(["sh", "-c", 'ulimit -v 300000; exec "$@"', "-", *m.command("undo")], timeout=10)
    assert result.returncode == 3 and "000001.json" in result.stderr and words in result.stderr


def test_a_preview_shows_an_error_that_the_repair_of_the_same_entry_leaves(m):
    m.entry("acme.icd", f"{m.root}/gone/libacme.so\r\n")
    out = m.run("fix", status=1).stdout
    assert "[icd-target-missing]" in out and "[icd-malformed]" not in out and f"+{m.root}/gone/libacme.so" in out
