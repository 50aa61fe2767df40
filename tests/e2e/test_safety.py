"""fix --write leaves nothing worse, and undo restores what it changed."""

import json
import os
import re
import shlex
import shutil
import subprocess
import time

import pytest

from machine import NOBODY, SOURCE, needs_root, require, snapshot, system_library


def test_a_driver_that_would_kill_another_is_left_out_and_the_rest_are_registered(m):
    m.registered("old", at_platforms=f"crash-beside {m.driver('harmful')}")
    m.driver("harmless")
    text = m.json("fix", "--write", status=1).only("error drivers-conflict")
    assert "harmful was not registered" in text and "old and harmful" in text
    assert m.seen() == ["harmless", "old"]


@pytest.mark.parametrize("mode", [0o644, 0o666])
def test_a_driver_that_kills_the_loader_by_itself_is_left_out_even_where_an_entry_is_untrusted(m, mode):
    m.entry("old.icd", f"{m.driver('old')}\n", mode)
    m.driver("new", icd2=1)
    text = m.json("fix", "--write", status=1).text_of("driver-crashes")
    assert "with it alone" in text and "isolate" not in text and m.seen() == ["old"]
    # ocl-icd 2.3.3 knows the handshake, and dies later, of the test driver's devices.
    assert ("cl_khr_icd 2.0" in text) != (b"clIcdSetPlatformDispatchDataKHR" in system_library("libOpenCL.so.1").read_bytes())


@pytest.mark.parametrize("has_flawed_entry", [False, True])
def test_a_driver_with_absurd_counts_is_not_put_in_service(m, has_flawed_entry):
    m.registered("good")
    library = m.driver("wild", devices=4_000_000_000)
    if has_flawed_entry:
        m.entry("wild.icd", f"{library}\r\n")
    assert not m.json("fix", "--write", status=int(has_flawed_entry))["changed"] and m.seen() == ["good"]


def test_undo_keeps_a_directory_that_has_been_filled_since_and_does_not_claim_it(m):
    m.driver()
    m.vendors.rmdir()
    m.run("fix", "--write")
    m.entry("packaged.icd", "libx.so\n")
    assert [edit["path"] for edit in m.json("undo", "--write")["edits"]] == [f"{m.vendors}/acme.icd"]
    assert list(m.entries()) == ["packaged.icd"]


def test_harm_that_shows_only_in_a_kernel_is_rolled_back(m):
    m.registered("old", at_build=f"crash-beside {m.driver('new')}")
    before = snapshot(m.vendors)
    assert "old device could no longer run a kernel" in m.json("fix", "--write", status=1).only("error drivers-conflict")
    assert snapshot(m.vendors) == before and "Nothing to undo" in m.run("undo").stdout


def test_a_loss_that_the_trial_cannot_foresee_is_traced_and_the_rest_are_registered(m):
    # The trial leaves out OCL_ICD_FILENAMES, and nothing gives a simulator an entry unasked.
    m.use_nvidias_loader()
    m.env["OCL_ICD_FILENAMES"] = str(m.driver("shy", m.root / "sim/liboclgrind-rt-icd.so", shy_of=m.driver("harmful")))
    m.driver("harmless")
    assert "With it registered, programs lost shy device" in m.json("fix", "--write", status=1).only("error drivers-conflict")
    assert list(m.entries()) == ["harmless.icd"]


def test_a_loss_without_a_known_cause_rolls_everything_back(m):
    m.registered(needs_node=m.entry("empty.icd", ""))
    before = snapshot(m.vendors)
    text = m.json("fix", "--write", status=1).text_of("drivers-conflict")
    assert "rolled back" in text and "programs lost acme device" in text
    assert snapshot(m.vendors) == before and "Nothing to undo" in m.run("undo").stdout


def test_a_driver_that_computes_wrongly_is_not_kept(m):
    m.driver(cuts_short="copy_words")
    assert "the copy kernel left wrong data" in m.json("fix", "--write", status=1).text_of("wrong-results")
    assert m.entries() == {}


def test_a_link_is_replaced_not_written_through(m):
    elsewhere = m.write("elsewhere.txt", f"{m.driver()}\r\n")
    (m.vendors / "acme.icd").symlink_to(elsewhere)
    m.repair(sees=["acme"])
    assert elsewhere.read_bytes().endswith(b"\r\n")


def test_undo_goes_back_one_fix_at_a_time(m):
    states = []
    for name in ("one", "two"):
        m.driver(name)
        states.append(snapshot(m.vendors))
        m.run("fix", "--write")
    assert "-" + str(m.lib / "libtwo.so") in m.run("undo").stdout
    for state in reversed(states):
        assert m.json("undo", "--write")["changed"] and snapshot(m.vendors) == state
    assert not m.json("undo", "--write")["changed"]


def test_undo_refuses_to_lose_an_edit(m):
    m.driver("one")
    m.driver("two")
    m.run("fix", "--write")
    m.entry("one.icd", "libmine.so\n")
    before = snapshot(m.vendors)
    assert "one.icd has been changed since" in m.run("undo", "--write", status=3).stderr
    assert snapshot(m.vendors) == before


@needs_root
def test_undo_restores_owners(m):
    m.registered()
    os.chown(m.entry("empty.icd", "", 0o664), NOBODY.pw_uid, NOBODY.pw_gid)
    m.repair(sees=["acme"])


def test_a_run_killed_after_its_edits_is_reversed_and_redone(m):
    library = m.driver()
    m.entry("acme.icd", f"{library}\r\n")
    before = snapshot(m.vendors)
    m.run("fix", "--write")
    # As a kill between the last edit and the confirmation leaves things.
    [record] = m.state.glob("*.json")
    record.write_text(json.dumps(json.loads(record.read_text()) | {"finished": False}))
    m.entry(".icd-doctor.tmp", "half")
    assert "cut short" in m.json("fix", "--write")["remarks"][0]
    assert m.entries() == {"acme.icd": f"{library}\n"}
    m.run("undo", "--write")
    assert snapshot(m.vendors) == before


def test_a_kill_at_any_moment_leaves_each_entry_whole(m):
    library = m.driver()
    for step in range(12):
        m.entry("acme.icd", f"{library}\r\n")
        with subprocess.Popen(m.command("fix", "--write"), env=m.env, stdout=subprocess.DEVNULL) as doctor:
            time.sleep(step * 0.015)
            doctor.kill()
        assert [path.read_bytes().rstrip() for path in m.vendors.glob("*.icd")] == [bytes(library)]
    m.run("fix", "--write")
    assert m.entries() == {"acme.icd": f"{library}\n"} and not list((m.root / "tmp").glob("*/files"))


def test_runs_at_once_take_turns(m):
    m.driver()
    runs = [subprocess.Popen(m.command("fix", "--write"), env=m.env, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [run.wait(120) for run in runs] == [0, 0, 0]
    assert list(m.entries()) == ["acme.icd"] and len(list(m.state.glob("*.json"))) == 1


def test_a_write_that_fails_changes_nothing(m):
    m.registered()
    m.entry("empty.icd", "")
    before = snapshot(m.vendors)
    result = m.execute(["sh", "-c", "trap '' XFSZ; ulimit -f 0; " + shlex.join(m.command("fix", "--write"))])
    assert result.returncode == 3 and "cannot write" in result.stderr and snapshot(m.vendors) == before


def test_a_journal_of_format_1_can_be_undone(m):
    for name, content in {"pocl.icd": "libpocl.so.2\n", "nvidia.icd": "libnvidia-opencl.so.1\n", "acme.icd.disabled": "libacme.so\n", "intel.icd": "libigdrcl.so\n"}.items():
        m.entry(name, content)
    m.write("state/000001.json", (SOURCE / "icd-fixtures/journal-v1/000001.json").read_text().replace("@PLACE@", str(m.vendors)))
    m.run("undo", "--write")
    assert sorted(path.name for path in m.vendors.iterdir()) == ["acme.icd", "gone.icd", "intel.icd", "pocl.icd"]
    assert (m.vendors / "pocl.icd").read_bytes() == b"\xef\xbb\xbflibpocl.so.2\r\n" and os.readlink(m.vendors / "gone.icd") == "/nowhere"
    assert (m.vendors / "intel.icd").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("content", "words"), [('{"format": 3}', "use a newer icd-doctor"), ("{", "damaged")])
def test_a_journal_that_cannot_be_read_is_named_and_kept(m, content, words):
    record = m.write("state/000001.json", content)
    assert words in m.run("undo", "--write", status=3).stderr and record.exists()


@needs_root
@pytest.mark.parametrize("spoil", [
    lambda library: os.chown(library, NOBODY.pw_uid, -1), lambda library: library.chmod(0o757), lambda library: library.parent.chmod(0o777),
    lambda library: os.chown(library.parent.parent, NOBODY.pw_uid, -1), lambda library: os.chown(library.parent / "inner.so", NOBODY.pw_uid, -1),
], ids=["owner", "mode", "folder", "grandparent", "dependency"])
def test_root_loads_nothing_that_a_user_could_replace(m, spoil):
    mark = m.root / "mark"
    m.registered("good")
    library = m.registered(path=m.lib / "a/b/libacme.so", fixture="needy.so", at_load=f"mark {mark}")
    for name in ("outer.so", "inner.so"):
        m.fixture(name, library.parent / name)
    spoil(library)
    assert "It was not probed" in m.json("scan").only("warning driver-untrusted")
    for command in (["fix", "--write"], ["verify"], ["verify", library], ["devices"], ["sdk"], ["report"], ["isolate", "--each", "--", "clinfo"]):
        m.execute(m.command(*command))
    assert not mark.exists()
    assert "acme" in m.json("scan", "--driver", library).working() and mark.exists()


@needs_root
def test_under_sudo_a_users_driver_is_probed_as_that_user_and_not_registered(m):
    mark = m.root / "home/mark"
    os.chown(mark.parent, NOBODY.pw_uid, -1)
    library = m.driver(at_load=f"mark {mark}")
    os.chown(library, NOBODY.pw_uid, -1)
    report = m.json("fix", "--write", status=1, SUDO_UID=NOBODY.pw_uid)
    assert f"--driver {library}" in report.text_of("driver-unregistered")
    assert mark.stat().st_uid == NOBODY.pw_uid and m.entries() == {}


@needs_root
@pytest.mark.parametrize("fault", ["owner", "variable"])
def test_the_sudo_command_that_a_user_is_given_makes_the_repair(m, fault):
    m.become_user()
    m.state = m.root / "state"
    library = m.driver(path=m.root / "far/libacme.so")
    m.entry("acme.icd", "$SDK/libacme.so\n" if fault == "variable" else f"{library}\r\n")
    if fault == "owner":
        os.chown(library, NOBODY.pw_uid, -1)
    [command] = m.json("scan", status=1, SDK=library.parent)["findings"][0]["commands"]
    m.user = {}
    assert command.startswith("sudo ") and m.execute(shlex.split(command)[1:], SUDO_UID=NOBODY.pw_uid).returncode == 0
    assert m.entries() == {"acme.icd": f"{library}\n"}


@needs_root
def test_kernels_run_as_the_caller_get_a_scratch_cache_too(m):
    m.become_user()
    library = m.registered()
    os.chown(library, NOBODY.pw_uid, -1)
    m.user = {}
    assert m.json("verify", "acme", SUDO_UID=NOBODY.pw_uid)["devices"][0]["ok"]  # That user has no home.
    assert not list((m.root / "tmp").iterdir())


@needs_root
def test_root_refuses_a_journal_that_a_user_could_write(m):
    m.driver()
    m.state.mkdir()
    m.state.chmod(0o777)
    for command in ("fix", "undo"):
        assert "writable by everyone" in m.run(command, "--write", status=3).stderr
    assert m.entries() == {}


@needs_root
def test_root_makes_no_cache_in_a_users_home(m):
    m.entry("pocl.icd", "libpocl.so.2\n")
    os.chown(m.root / "home", NOBODY.pw_uid, -1)
    m.run("scan")
    assert not list((m.root / "home").iterdir())


def twins(m, **settings):
    """The copy whose entry is acme.icd is conda's, so the other has the id acme."""
    m.write("conda/conda-meta/history", "")
    m.entry("acme.icd", f"{m.driver('stable', m.root / 'conda/lib/libacme.so')}\n")
    m.entry("beta.icd", f"{m.driver('beta', m.root / 'beta/libacme.so', **settings)}\n")


def test_an_id_wins_over_an_entry_of_that_name(m):
    twins(m, at_platforms="crash")
    m.run("fix", "--write", "--disable", "acme")
    assert m.seen() == ["stable"]


def test_the_advised_disable_is_harmless_when_it_is_repeated(m):
    twins(m, at_platforms="crash")
    [command] = m.json("scan", status=1)["findings"][0]["commands"]
    assert [m.execute(["sh", "-c", command]).returncode for _ in range(2)] == [0, 0] and m.seen() == ["stable"]


@pytest.mark.parametrize("command", [["fix", "--write", "--disable"], ["verify"], ["isolate", "--output", "only"]])
def test_an_ambiguous_name_is_refused_with_the_candidates(m, command):
    twins(m)
    message = m.run(*command, "libacme.so", status=2).stderr
    assert "acme (" in message and "acme-2 (" in message and m.seen() == ["beta", "stable"]


def test_a_disabling_that_costs_another_driver_its_device_is_rolled_back(m):
    m.registered("one")
    m.registered("two", needs_node=m.vendors / "one.icd")
    assert "programs lost two device" in m.json("fix", "--write", "--disable", "one", status=1).text_of("drivers-conflict")
    assert m.seen() == ["one", "two"]


@pytest.mark.parametrize("shell", ["sh", "bash", "zsh", "fish"])
@pytest.mark.parametrize("folder", ["a\tb", "新しい\u3000フォルダ", "my\u00a0sdk  'x'", os.fsdecode(b"donn\xe9es"), "two\nlines", "$(touch pwned)\x1b[0m"], ids=ascii)
def test_a_printed_command_works_when_it_is_pasted(m, shell, folder):
    require(shutil.which(shell), shell)
    m.lib = m.root / folder
    m.vendors = m.lib / "vendors"
    m.driver(path=m.root / "libacme.so")
    m.entry("acme.icd", f"{m.root}/libacme.so\r\n")
    command = re.search(r"fix: (.*)", m.run("scan", status=1).stdout)[1]
    assert command == m.json("scan", status=1)["findings"][0]["commands"][0]
    assert m.execute([shell, "-c", command]).returncode == 0 and m.seen() == ["acme"] and not (m.root / "pwned").exists()


@pytest.mark.parametrize("left", ["", "in-use", "files/x"])
def test_scratch_that_a_kill_left_at_any_stage_is_cleared(m, left):
    m.registered()
    (m.root / "tmp/icd-doctor-scratch-1").mkdir()
    if left:
        m.write(f"tmp/icd-doctor-scratch-1/{left}", "")
    m.run("scan")
    assert not list((m.root / "tmp").iterdir())


def test_a_chroot_without_device_nodes(m, mount):
    m.driver()
    mount("/dev")
    result = subprocess.run(m.command("fix", "--write"), env=m.env, input="", capture_output=True, text=True, check=False)
    assert result.returncode == 0 and list(m.entries()) == ["acme.icd"], result.stderr
