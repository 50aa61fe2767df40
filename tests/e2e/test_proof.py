"""A device is usable once it has computed, and a cause is what a trial has shown. One test for each mechanism."""

import json
import os
import re
import subprocess

from machine import replay, require, system_library


def states(report):
    return [device["state"] for driver in report["drivers"] for platform in driver["platforms"] for device in platform["devices"]]


def failing_at_first(m, times):
    """A step that fails so many times, and then passes."""
    script = m.write("flaky", f"#!/bin/sh\necho >>{m.root}/tries\n[ $(wc -l <{m.root}/tries) -gt {times} ]\n", 0o755)
    return f"run {script}"


def test_scan_runs_a_kernel_and_quick_claims_less(m):
    m.registered(at_launch=f"mark {m.root}/launched")
    assert not re.search("usable|no problems", m.run("scan", "--quick").stdout)
    assert states(m.json("scan", "--quick")) == ["listed"] and not (m.root / "launched").exists()
    assert "no problems" in m.run("scan").stdout and (m.root / "launched").exists()
    assert states(m.json("scan")) == ["usable"]


def test_a_device_that_cannot_build_fails_scan_and_require(m):
    m.registered(type="gpu", build_options="-Dpattern=(")
    m.registered("other")
    report = m.json("scan", status=1)
    assert "cannot build a kernel" in report.only("error kernel-failed") and "error: " in report.text_of("kernel-failed")
    assert sorted(states(report)) == ["failed", "usable"]
    assert "requirement-unmet" in m.run("scan", "--require", "gpu", status=1).stdout


def test_a_compiler_that_is_older_than_the_processor(m):
    m.registered(build_options="-Dpattern=(")
    m.run("scan", "--save", "case.json", status=1)
    case = m.root / "case.json"
    assert "newer LLVM" not in replay("scan", "--from", case, status=1).only("error kernel-failed")
    case.write_text(case.read_text().replace("error: ", "error: unknown target CPU 'generic' "))
    assert "newer LLVM" in replay("scan", "--from", case, status=1).only("error kernel-failed")


def test_a_device_that_computes_wrongly(m):
    m.registered(reads_nothing=1)
    assert "wrong results" in m.json("scan", status=1).only("error wrong-results")


def test_a_device_that_hangs(m):
    m.registered(at_launch="hang")
    assert "hangs when it runs a kernel" in m.json("scan", "--timeout", "4", status=1).only("error device-hangs")


def test_a_busy_gpu_is_untested_and_meets_require(m):
    m.gpu("1002:744c", "amdgpu", ["kfd", "dri/renderD128"], mem_info_vram_total=str(8 << 30), mem_info_vram_used=str(8 << 30))
    m.write(m.hardware / "proc/77/comm", "trainer\n")
    m.write(m.hardware / "proc/77/fdinfo/5", "drm-memory-vram:\t7340032 KiB\n")
    (m.hardware / "proc/77/fd").mkdir()
    (m.hardware / "proc/77/fd/5").symlink_to("/dev/dri/renderD128")
    m.registered(type="gpu", pci_bus=1, largest_buffer=1)
    report = m.json("scan", "--require", "gpu")
    assert report.problems() == [] and states(report) == ["untested"]
    assert "process 77 (trainer)" in report.text_of("device-busy")
    assert "No device usable, 1 untested." in m.run("scan").stdout


def test_halving_finds_the_two_variables_that_matter_and_stores_no_other(m):
    script = m.write("picky", '#!/bin/sh\n[ -z "$FIRST_HALF" ] || [ -z "$OTHER_HALF" ]\n', 0o755)
    m.registered(needs_to_build=f"run {script}")
    others = {f"PROJECT_{number}": "on" for number in range(20)}
    saved = m.root / "saved.json"
    text = m.json("scan", "--save", saved, status=1, FIRST_HALF="s3cret", OTHER_HALF="s3cret", **others).only("error env-breaks-driver")
    assert re.search("because of (FIRST|OTHER)_HALF\n", text) and "PROJECT_" not in text + saved.read_text()
    assert "s3cret" not in m.run("report", FIRST_HALF="s3cret", OTHER_HALF="s3cret").stdout


def test_each_of_two_harmful_variables_is_named(m):
    script = m.write("picky", '#!/bin/sh\n[ -z "$ONE_FAULT$OTHER_FAULT" ]\n', 0o755)
    m.registered(needs=f"run {script}")
    text = m.json("scan", status=1, ONE_FAULT=1, OTHER_FAULT=1, HARMLESS=1).only("error env-hides-drivers")
    assert "unset ONE_FAULT" in text and "unset OTHER_FAULT" in text and "HARMLESS" not in text


def test_a_fault_that_passes_is_blamed_on_nothing(m):
    m.registered(needs_to_build=failing_at_first(m, 1))
    text = m.json("scan", BYSTANDER=1).only("warning driver-intermittent")
    assert "BYSTANDER" not in text and "because" not in text


def test_two_slow_drivers_are_no_conflict(m):
    for name in ("one", "two"):
        m.registered(name, at_load="run sleep 2")
    assert "drivers-conflict" not in json.dumps(m.json("scan", "--quick", "--timeout", "3.5")["findings"])


def test_a_library_beside_the_driver_is_found_and_its_cure_proved(m):
    m.registered(needs_to_build="load libacme-compiler.so")
    m.fixture("inner.so", m.lib / "private/libacme-compiler.so")
    text = m.json("scan", status=1).only("error dependency-missing")
    assert f"LD_LIBRARY_PATH={m.lib}/private" in text and "Probed again" in text and "package" not in text


def test_a_file_that_no_package_holds_names_its_first_missing_part(m):
    m.registered(needs_to_build=f"read {m.root}/llvm/bin/../../lib/base.h")
    text = m.json("scan", status=1).only("error kernel-failed")
    assert f"{m.root}/llvm/bin/../../lib/base.h" in text and re.search(rf"{m.root}/llvm\b[^/]", text)
    assert "package that holds" not in text


def test_a_release_with_files_for_other_gpus_only(m):
    for gpu in ("gfx900", "gfx906"):
        m.write(f"clc/{gpu}-amdgcn.bc", "x")
    m.registered(type="gpu", needs_to_build=f"read {m.root}/clc/gfx1031-amdgcn.bc")
    assert "has no gfx1031-amdgcn.bc" in m.json("scan", status=1).only("error gpu-unsupported")


def test_a_missing_proc_is_named(m):
    require(m.execute(["unshare", "--mount", "true"]).returncode == 0, "a mount namespace")
    m.registered(needs="read /proc/self/maps")
    without_proc = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs tmpfs /proc && exec "$@"', "-"]
    findings = json.loads(m.execute([*without_proc, *m.command("scan", "--json")]).stdout)["findings"]
    assert findings[0]["code"] == "mount-missing" and "mount -t proc proc /proc" in findings[0]["remedy"]


def test_a_full_scratch_directory_costs_no_diagnosis(m, mount):
    mount(m.root / "tmp", "size=4k")
    m.write("tmp/filler", "x" * 4096)
    m.registered(at_platforms="crash")
    assert m.json("scan", status=1).problems() == ["error driver-crashes"]


def test_verify_fails_where_an_error_kept_a_gpu_from_its_test(m):
    m.gpu("1002:744c", "amdgpu", ["kfd", "dri/renderD128"])
    m.driver("card", type="gpu", pci_bus=1)
    m.registered()
    assert "error driver-unregistered" in m.json("verify", "--size", "1M", status=1).problems()
    m.run("verify", "acme", "--size", "1M")


def test_a_companion_that_is_some_other_library(m):
    m.registered("nvidia", path=m.lib / "libnvidia-opencl.so.1", needs_to_build="read /tmp/nvidia-mps/control")
    m.fixture("inner.so", m.lib / "libnvidia-ptxjitcompiler.so.1")
    text = m.json("scan", status=1, LD_LIBRARY_PATH=m.lib).only("error dependency-missing")
    assert "libnvidia-ptxjitcompiler.so.1 is some other library" in text and "mps" not in text


def test_a_path_that_is_unset_or_lacks_the_system(m):
    m.registered(needs_to_build="run /usr/bin/printenv PATH | /usr/bin/grep -q /usr/bin")
    assert "export PATH=/usr/local/bin:/usr/bin:/bin" in m.json("scan", status=1, PATH="/opt").only("error env-breaks-driver")
    del m.env["PATH"]
    assert "because of PATH" in m.json("scan", status=1).only("error env-breaks-driver")


def test_a_fault_of_every_other_run_is_blamed_on_no_variable(m):
    script = m.write("flaky", f"#!/bin/sh\necho >>{m.root}/tries\n[ $(($(wc -l <{m.root}/tries) % 2)) = 0 ]\n", 0o755)
    m.registered(needs_to_build=f"run {script}")
    for count in range(1, 4):
        m.write("tries", "")
        assert "because" not in m.json("scan", **{f"BYSTANDER_{n}": 1 for n in range(count)}).only("warning driver-intermittent")


def real_pocl(m):
    m.entry("pocl.icd", f"{system_library('libpocl.so.2')}\n")


def test_the_driver_chooses_the_work_groups(m):
    real_pocl(m)
    assert "unset POCL_MAX_WORK_GROUP_SIZE" in m.json("scan", status=1, POCL_MAX_WORK_GROUP_SIZE=3).only("error env-breaks-driver")


def test_a_cache_with_a_very_long_path(m):
    real_pocl(m)
    assert "too long" in m.json("scan", status=1, POCL_CACHE_DIR=f"{m.root}/{'aaaaaaaaa/' * 93}").only("error cache-unusable")


def test_unsetting_the_caches_variable_is_advised_only_if_it_helps(m):
    real_pocl(m)
    assert "unset POCL_CACHE_DIR" in m.json("scan", status=1, POCL_CACHE_DIR="/dev/null/x").only("error cache-unusable")
    assert "export POCL_CACHE_DIR=" in m.json("scan", status=1, POCL_CACHE_DIR="/dev/null/x", XDG_CACHE_HOME="/dev/null").only("error cache-unusable")


def test_a_disk_without_inodes_is_blamed_only_if_the_driver_uses_it(m, mount):
    real_pocl(m)
    mount(m.root / "tmp", "nr_inodes=5")
    assert not m.json("scan").problems()
    assert "disk is full" in m.json("scan", status=1, POCL_CACHE_DIR=m.root / "tmp").only("error cache-unusable")


def test_a_small_stack_is_enough(m):
    m.registered()
    assert m.execute(["prlimit", "--stack=102400:", *m.command("scan", "--quick")]).returncode == 0


def test_a_terminal_shows_what_is_being_waited_for(m):
    m.registered(at_build="run sleep 1")
    screen, terminal = os.openpty()
    subprocess.run(m.command("scan"), env=m.env | {"TERM": "xterm"}, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen)
    os.close(terminal)
    assert "acme device: building a kernel" in shown and shown.endswith("\r\033[K")
