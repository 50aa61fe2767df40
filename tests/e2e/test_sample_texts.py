"""All that scan says of each sample snapshot. With REWRITE_TEXTS=1, the expected texts are written afresh."""

import os
import re
import subprocess

import pytest

from machine import BUILD, SOURCE

SAMPLES = SOURCE / "icd-fixtures/snapshots"


@pytest.mark.parametrize("name", sorted(path.stem for path in SAMPLES.glob("*.json")))
def test_the_text_is_as_expected(name):
    result = subprocess.run([BUILD / "icd-doctor", "-v", "--from", SAMPLES / f"{name}.json"], env={}, capture_output=True, encoding="utf-8", check=False)
    said, expected = f"{result.stdout}\nexit status {result.returncode}\n", SAMPLES / f"expected/{name}.txt"
    if os.environ.get("REWRITE_TEXTS"):
        expected.write_text(said, encoding="utf-8")
    assert said == expected.read_text(encoding="utf-8")


def test_the_rules_still_know_each_purpose_of_format_one():
    purposes = re.findall(r"experiments\.purpose=(\w+)", (SOURCE / "icd-fixtures/snapshots/format-1-words.txt").read_text())
    code = "".join(path.read_text() for path in (SOURCE / "src").glob("*/*.*"))
    assert [purpose for purpose in purposes if f'"{purpose}"' not in code] == ["ByRealPath"]  # No rule has ever read that one.
