"""What a report gives away, through the real program. tests/properties/redaction_test.cpp has the rules for each string."""

import json
import re

from machine import replay


def posted(m, *arguments, **env):
    text = m.run("report", *arguments, "--save", "posted.json", **env).stdout
    return text + (m.root / "posted.json").read_text()


def posted_elsewhere(m, file):
    return replay("report", "--from", m.root / file, "--save", m.root / "posted.json")["markdown"] + (m.root / "posted.json").read_text()


def test_a_traced_commands_arguments_are_left_out(m):
    m.registered()
    m.execute(m.command("trace", "--save", "run.json", "--", m.fixture("client", "apollo/renderer"), "--password", "hunter2"))
    assert "hunter2" in (m.root / "run.json").read_text()
    text = posted_elsewhere(m, "run.json")
    assert "/renderer" in text and not re.search("hunter2|apollo", text)


def test_people_stay_hidden_where_no_account_database_knows_them(m):
    m.registered(device="Card of rgarcia")
    m.entry("rgarcia-old.icd", "/gpfs/groups/tnguyen/libx.so\n")
    m.run("scan", "--save", "raw.json", USER="rgarcia")
    text = posted_elsewhere(m, "raw.json")
    assert "<user>-old.icd" in text and not re.search("rgarcia|tnguyen", text)


def test_a_twin_shows_no_difference(m):
    m.registered(path=m.lib / "apollo/libacme.so")
    m.entry("rgarcia.icd", "/srv/gemini/libx.so\n")
    m.env |= {"USER": "rgarcia", "LD_LIBRARY_PATH": "/gpfs/u/jsmith/lib:/srv/gemini", "SLURM_JOB_ID": "4711"}
    m.run("scan", "--save", "raw.json")
    # This folder is met early, and so moves every later placeholder's number.
    assert not re.search("apollo|gemini|jsmith|rgarcia", posted(m, "--state-dir", m.root / "mercury"))
    raw, twin = m.root / "raw.json", m.root / "posted.json"
    for report in (replay("diff", raw, twin), replay("diff", twin, raw), m.json("diff", twin)):
        assert report["changes"] == report["findings"] == []
    assert "LD_LIBRARY_PATH" in m.run("diff", twin, LD_LIBRARY_PATH="/usr/lib").stdout


def test_the_twin_that_the_first_release_made_shows_none_either(m):
    m.registered()
    m.run("scan", "--save", "raw.json", LD_LIBRARY_PATH="/srv/gemini/jsmith_build/lib")
    old = json.loads((m.root / "raw.json").read_text().replace("jsmith", "<user>").replace(str(m.root / "home"), "/home/<you>"))
    assert replay("diff", m.write("old.json", json.dumps(old | {"redacted": True})), m.root / "raw.json")["changes"] == []
