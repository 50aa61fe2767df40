"""--save, --from and diff. machine.py also replays every scan of the other tests."""

import copy
import json
import shutil

import pytest

from machine import SOURCE, replay, snapshot

SAMPLE = SOURCE / "icd-fixtures/snapshots/h100-host.json"


def saved(m, name, command="scan", status=0, **env):
    m.run(command, "--save", m.root / name, status=status, **env)
    return m.root / name


def test_a_snapshot_outlives_its_machine_and_loads_nothing(m):
    m.driver(at_load=f"mark {m.root}/loaded")
    preview = m.json("fix", status=1)
    file = saved(m, "case.json", status=1)
    (m.root / "loaded").unlink()
    before = snapshot(m.root)
    assert replay("fix", "--from", file, status=1)["edits"] == preview["edits"] != []
    assert "driver-unregistered" in replay("report", "--from", file)["markdown"]
    assert snapshot(m.root) == before
    shutil.rmtree(m.lib)
    assert "acme" in replay("scan", "--from", file, status=1).only("error driver-unregistered")


def test_nothing_is_written_on_a_snapshots_word(m):
    m.driver()
    assert "--write does not go with --from" in replay("fix", "--write", "--from", saved(m, "case.json", status=1), status=2)["error"]
    assert not m.entries()


def test_only_the_variables_that_rules_read_are_kept(m):
    m.registered()
    text = saved(m, "case.json", API_TOKEN="hunter2", CUDA_VISIBLE_DEVICES="3").read_text()
    assert "hunter2" not in text and "API_TOKEN" not in text and "CUDA_VISIBLE_DEVICES" in text


def test_the_snapshot_of_a_report_is_redacted_and_still_compares(m):
    m.entry("acme.icd", f"{m.driver(path='home/sdk/libacme.so')}\n")
    file = saved(m, "case.json", "report")
    assert str(m.root / "home") not in file.read_text()
    assert replay("scan", "--from", file).working() == ["acme"]
    assert m.json("diff", file)["changes"] == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_snapshot_that_passed_through_windows_opens(m, encoding):
    file = m.write("mailed.json", SAMPLE.read_text().replace("\n", "\r\n").encode(encoding))
    assert replay("scan", "--from", file) == replay("scan", "--from", SAMPLE)


@pytest.mark.parametrize(("damage", "words"), [
    (lambda text: "", "it is empty"),
    (lambda text: text[:len(text) // 2], "damaged"),
    (lambda text: "[" * 100_000, "damaged"),
    (lambda text: text + " " * (32 << 20), "the limit"),
    (lambda text: '{"findings": []}', "--save"),
    (lambda text: text.replace('"format": 1', '"format": 9'), "format 9"),
    (lambda text: text.replace('"Finished"', '"Done"'), "ending"),
], ids=["empty", "cut", "deep", "huge", "json-output", "newer", "unknown-name"])
def test_a_damaged_snapshot_is_refused_by_name(m, damage, words):
    error = replay("scan", "--from", m.write("bad.json", damage(SAMPLE.read_text())), status=3)["error"]
    assert "bad.json" in error and words in error


def test_a_snapshots_text_stays_text(m):
    file = m.write("case.json", SAMPLE.read_text().replace("NVIDIA H100", "NVIDIA\\u001b[2J"))
    for command in ("scan", "devices", "fix", "report"):
        result = m.execute([m.shared / "icd-doctor", command, "--from", file])
        assert "NVIDIA" in result.stdout and "\x1b" not in result.stdout + result.stderr


def test_diff_is_quiet_until_something_changes_and_then_names_it(m):
    m.registered(hidden_by="CUDA_VISIBLE_DEVICES")
    old = saved(m, "old.json")
    assert len(m.run("diff", old).stdout.splitlines()) == 1
    assert "acme" in m.json("diff", old, status=1, CUDA_VISIBLE_DEVICES="none").text_of("device-lost")
    assert "CUDA_VISIBLE_DEVICES" in m.run("diff", old, status=1, CUDA_VISIBLE_DEVICES="none").stdout
    m.registered("second")
    assert "second.icd" in m.run("diff", old).stdout


def test_an_upgrade_that_renames_a_device_loses_nothing(m):
    m.registered(device="Card", version="OpenCL 3.0 old")
    old = saved(m, "old.json")
    m.registered(device="Card Mk II", version="OpenCL 3.0 new")
    assert "Card Mk II" in m.run("diff", old).stdout


@pytest.mark.parametrize(("factor", "status"), [(0.99, 0), (0.5, 1)])
def test_a_rate_counts_as_fallen_only_beyond_its_spread(m, factor, status):
    m.registered(type="gpu")
    case = json.loads(saved(m, "run.json", "verify").read_text())
    for name, scale in (("old.json", 1), ("new.json", factor)):
        changed = copy.deepcopy(case)
        for rate in changed["tests"][0]["probe"]["measurement"]["rates"]:
            rate.update(lowest=99.0 * scale, median=100.0 * scale, highest=101.0 * scale)
        m.write(name, json.dumps(changed))
    assert set(replay("diff", m.root / "old.json", m.root / "new.json", status=status).problems()) == ({"error device-slowed"} if status else set())


@pytest.mark.parametrize("entry", ["acme.icd", "acme-2.0.icd"])
def test_a_disabled_driver_that_an_installer_brings_back_is_noticed(m, entry):
    m.registered("other")
    library = m.registered()
    m.run("fix", "--write", "--disable", "acme")
    m.entry(entry, f"{library}\n")
    assert "--disable" in m.json("scan").only("warning driver-returned")
    m.run("fix", "--write", "--disable", "acme")
    assert not m.json("scan").problems() and m.seen() == ["other"]


def test_a_snapshot_chooses_no_program(m):
    for name, key, value in (("icd-malformed", "host", {"program": "/sbin/reboot", "program_for_sudo": "/sbin/reboot"}), ("wrong-platform", "program", {})):
        snapshot = json.loads((SAMPLE.parent / f"{name}.json").read_text().replace('"strict"', '"/sbin/reboot"'))
        snapshot["facts"][key].update(value)
        commands = [c for f in replay("scan", "--from", m.write("case.json", json.dumps(snapshot)), status=1)["findings"] for c in f["commands"]]
        assert commands and all(c.startswith("icd-doctor ") and "reboot" not in c for c in commands), commands


def test_commands_are_spelled_for_fish_where_that_is_the_shell(m):
    m.registered()
    report = m.json("scan", status=1, OCL_ICD_VENDORS="/nowhere", SHELL="/usr/bin/fish")
    [command] = report["findings"][0]["commands"]
    assert m.execute(["fish", "--no-config", "-c", f"{command}; printenv OCL_ICD_VENDORS; echo gone"], OCL_ICD_VENDORS="/nowhere").stdout == "gone\n"
