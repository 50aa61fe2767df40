"""What --save may replace, who may read the result, and snapshots in streams."""

import json
import os
import pty
import shlex
import stat
import subprocess

import pytest

from machine import NOBODY, SOURCE, needs_root, snapshot

SAMPLE = (SOURCE / "icd-fixtures/snapshots/h100-host.json").read_text()


@pytest.fixture(autouse=True)
def driver(m):
    m.registered(at_load=f"mark {m.root}/tmp/probed")


def shell(m, line, **env):
    """`{scan}` and the like stand for those commands on this machine."""
    commands = {name: shlex.join(m.command(name)) for name in ("scan", "verify", "trace", "report", "diff")}
    return m.execute(["bash", "-c", line.format(doctor=m.shared / "icd-doctor", **commands)], timeout=60, **env)


def is_snapshot(text):
    return json.loads(text)["kind"] == "icd-doctor snapshot"


def refusal(m, path, command="scan"):
    """Nothing may have changed, and no driver or program have run."""
    before = snapshot(m.root)
    result = m.run(command, "--save", path, *(["--", "touch", "ran"] if command == "trace" else []), status=2)
    assert snapshot(m.root) == before
    return result.stderr


@pytest.mark.parametrize("command", ["scan", "verify", "trace", "report"])
def test_each_command_spares_another_file(m, command):
    assert "is not a snapshot" in refusal(m, m.write("notes", "precious\n"), command)


@pytest.mark.parametrize("content", ['{"findings": []}', "log\n" + SAMPLE, SAMPLE + "log\n", '["icd-doctor snapshot"]'], ids=range(4))
def test_a_look_alike_is_spared(m, content):
    assert "is not a snapshot" in refusal(m, m.write("notes", content))


@pytest.mark.parametrize("content", ["", SAMPLE, SAMPLE.replace('"format": 1', '"format": 9'), SAMPLE.replace("\n", "\r\n").encode("utf-16")],
                         ids=["empty", "earlier", "newer", "powershell"])
def test_a_snapshot_or_an_empty_file_is_replaced(m, content):
    m.run("scan", "--save", m.write("case.json", content))
    assert "libacme.so" in (m.root / "case.json").read_text()
    assert not list(m.root.glob(".icd-doctor*"))


def test_the_cause_is_named(m):
    assert "read-only" in refusal(m, m.write("kept.json", SAMPLE, 0o444))
    os.link(m.write("one.json", SAMPLE), m.root / "two.json")
    assert "hard link" in refusal(m, "two.json")
    assert "not a file" in refusal(m, "lib")
    assert "no folder" in refusal(m, "absent/case.json") and "no folder" in refusal(m, "absent/")
    assert "not open" in refusal(m, "/dev/fd/77")
    (m.root / "loop").symlink_to("loop")
    assert "too many links" in refusal(m, "loop")


def test_ones_own_links_are_followed(m):
    (m.root / "folder").symlink_to("lib")
    (m.root / "latest").symlink_to("folder/../home/case.json")
    m.run("scan", "--save", "latest")
    assert (m.root / "latest").is_symlink() and is_snapshot((m.root / "home/case.json").read_text())


@needs_root
@pytest.mark.parametrize(("target", "path"), [("kept/case.json", "theirs"), ("kept/new.json", "theirs"), ("kept", "theirs/case.json"),
                                              ("kept", "theirs/../new.json"), ("kept/case.json", "ours")])
def test_another_accounts_link_is_not(m, target, path):
    m.write("kept/case.json", SAMPLE)
    (m.root / "theirs").symlink_to(target)
    (m.root / "ours").symlink_to("theirs")
    os.lchown(m.root / "theirs", NOBODY.pw_uid, -1)
    assert "theirs is another account's link" in refusal(m, path)


@needs_root
def test_nor_is_their_fifo_fed(m):
    os.mkfifo(m.root / "fifo")
    os.chown(m.root / "fifo", NOBODY.pw_uid, -1)
    assert "another account's pipe" in refusal(m, "fifo")


@pytest.mark.parametrize(("meanwhile", "status"), [("echo precious >out/case.json", 3), ("ln -s ../kept/case.json out/case.json", 3),
                                                   ("mv out moved; ln -s kept out", 0)])
def test_a_traced_program_cannot_redirect_the_write(m, meanwhile, status):
    m.write("kept/case.json", "precious\n")
    (m.root / "out").mkdir()
    m.run("trace", "--save", "out/case.json", "--", "sh", "-c", meanwhile, status=status)
    assert (m.root / "out/case.json").read_text() == (m.root / "kept/case.json").read_text() == "precious\n"


@pytest.mark.parametrize(("command", "umask", "mode"), [("scan", "000", 0o600), ("scan", "277", 0o400), ("report", "022", 0o644), ("report", "077", 0o600)])
def test_the_mode(m, command, umask, mode):
    shell(m, f"umask {umask}; {{{command}}} --save case.json")
    assert stat.S_IMODE((m.root / "case.json").stat().st_mode) == mode


@needs_root
def test_under_sudo_the_caller_gets_the_file_only_in_a_place_of_theirs(m):
    os.chown(m.root / "home", NOBODY.pw_uid, -1)
    for path, owner in (("home/case.json", NOBODY.pw_uid), ("case.json", 0)):
        m.run("scan", "--save", path, SUDO_UID=NOBODY.pw_uid)
        assert (m.root / path).stat().st_uid == owner


@pytest.mark.parametrize("line", ["{scan} --save -", "{report} --save /dev/stdout", "{verify} --save /dev/fd/3 3>&1", "{trace} --save - -- echo noise"])
def test_standard_output_holds_the_snapshot_alone(m, line):
    result = shell(m, line)
    assert is_snapshot(result.stdout) and result.stderr.strip()


def test_json_cannot_share_it(m):
    assert "standard output" in m.json("scan", "--save", "-", status=2)["error"]


@pytest.mark.parametrize("name", ["/dev/stdout", "link"])
def test_a_log_behind_standard_output_is_kept(m, name):
    log = m.write("log", "precious\n")
    (m.root / "link").symlink_to("/dev/stdout")
    shell(m, f"{{scan}} --save {name} >>log")
    first, rest = log.read_text().split("\n", 1)
    assert first == "precious" and is_snapshot(rest)


@pytest.mark.parametrize("line", ["{scan} --save - 2>/dev/null | {doctor} --from -", "{doctor} --from <({scan} --save - 2>/dev/null)",
                                  "mkfifo fifo; {scan} --save fifo >/dev/null & {doctor} --from fifo"])
def test_a_snapshot_passes_through_a_pipe(m, line):
    result = shell(m, line)
    assert result.returncode == 0 and "acme" in result.stdout


def test_diff_reads_streams(m):
    m.run("scan", "--save", "case.json")
    assert [shell(m, line).returncode for line in ("{diff} - <case.json", "{doctor} diff <(cat case.json) - <case.json", "{doctor} diff - -")] == [0, 0, 2]


def test_an_endless_stream_is_cut_off(m):
    assert "the limit" in shell(m, "yes | {doctor} --from -").stderr


def test_a_terminal_takes_a_snapshot(m):
    master, terminal = pty.openpty()
    with subprocess.Popen(["sh", "-c", "cat >seen"], stdin=master, cwd=m.root, stderr=subprocess.DEVNULL):
        try:
            m.run("scan", "--save", os.ttyname(terminal))
        finally:
            os.close(terminal)
    os.close(master)
    assert '"facts"' in (m.root / "seen").read_text()


def test_a_file_behind_a_descriptor_is_added_to(m):
    m.registered()
    notes = m.write("notes", "precious\n")
    m.execute(["sh", "-c", f'exec "$@" 3<>{notes}', "-", *m.command("scan", "--save", "/dev/fd/3")])
    assert notes.read_text().startswith("precious\n{")
