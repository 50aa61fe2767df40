"""The arm64 release under qemu-user, with Debian's arm64 loader and PoCL."""

import re
import subprocess

from machine import BUILD, SOURCE, require


def test_the_main_job():
    require((BUILD / "labs/arm64/ready").exists(), "the arm64 lab (make arm64-lab)")
    script = """export POCL_CACHE_DIR=/tmp/cache
                icd-doctor --quick --timeout 300 || echo status $?
                icd-doctor fix --write --timeout 300
                icd-doctor trace --timeout 300 clinfo -l
                icd-doctor undo --write; clinfo -l; echo end"""
    result = subprocess.run([SOURCE / "tests/labs/arm64/enter", BUILD, script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=900, check=False)
    steps = ["driver-unregistered", "status 1", r"\+libpocl", "passed the checked kernels", "Platform #0: Portable", "clinfo listed devices", r"on record\.\s+end"]
    assert re.search(".*".join(steps), result.stdout, re.S), result.stdout
