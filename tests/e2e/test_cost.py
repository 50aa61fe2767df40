"""What a scan costs, counted in system calls, since a clock would measure the machine's other work too."""

import re
import shutil

from machine import needs_root, require, system_library


def calls_of_scan(m):
    require(shutil.which("strace"), "strace")
    result = m.execute(["strace", "-ff", "-y", "-o", m.root / "calls", *m.command("scan")])
    assert result.returncode == 0, result.stdout + result.stderr
    return [line for log in m.root.glob("calls.*") for line in log.read_text().splitlines()]


def test_a_link_to_a_neighbour_costs_one_call(m):
    m.registered()
    (m.lib / "libnear.so").symlink_to("libacme.so")
    assert len([call for call in calls_of_scan(m) if "/libnear.so" in call]) == 1


def test_a_real_librarys_tables_are_not_read_over_and_over(m):
    m.entry("pocl.icd", f"{system_library('libpocl.so.2')}\n")
    reads = [call for call in calls_of_scan(m) if re.match(r"pread64\(\d+<[^>]*/libstdc\+\+", call)]
    assert 0 < len(reads) <= 30


@needs_root
def test_the_gate_looks_once_at_each_mapping_and_once_more_for_each_file(m):
    m.entry("pocl.icd", f"{system_library('libpocl.so.2')}\n")
    calls = calls_of_scan(m)
    mappings = [call for call in calls if "NOTIF_RECV" in call]
    looks = [call for call in calls if re.search(r'"/proc/\d+/fd/', call)]
    assert len(mappings) <= len(looks) < 1.5 * len(mappings)
