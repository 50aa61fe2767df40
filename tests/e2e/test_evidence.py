"""Causes that no table foresees, found by watching the driver fail."""

import fcntl
import os
import re

import pytest

from machine import NOBODY, needs_root, require

NOISE = "; ".join(f"try /etc/acme/profile-{number}.rc" for number in range(30))


def declines(m, steps, status=1, **env):
    """A driver that no table knows looks for thirty optional files, and gives up at the first of `steps` that fails."""
    m.registered(needs=f"{NOISE}; {steps}")
    return m.json("scan", status=status, **env)


def limited(m, limit, *arguments):
    return m.execute(["prlimit", limit, *m.command(*arguments)]).stdout


def test_a_healthy_machine_gets_no_further_probe(m):
    m.registered(needs=NOISE)
    m.registered("idle", path=m.lib / "libamdocl64.so", devices=0)
    assert len(re.findall(" probed ", m.run("scan", "-v").stderr)) == 4  # Two drivers, the loader, and the one device.


def test_a_missing_file_stands_out_from_the_noise(m):
    report = declines(m, f"read {m.root}/firmware/core.bin")
    text = report.only("error driver-declines")
    assert f"The last thing that failed was:\n  open {m.root}/firmware/core.bin: No such file" in text
    assert "profile-" not in text and "because" not in text
    assert sum("profile-" in line for line in report["findings"][0]["evidence"]) == 30
    assert "profile-29.rc" in m.run("scan", "-v", status=1).stdout


def test_beside_a_working_driver_it_is_a_warning_and_noise_alone_is_not(m):
    m.registered("other")
    assert declines(m, f"read {m.root}/core.bin", status=0).problems() == ["warning driver-declines"]
    assert declines(m, "read /dev/acme0", status=0).problems() == []


def test_a_file_that_is_found_later_is_no_suspect(m):
    m.write("second/table.bin", "x")
    text = declines(m, f"try {m.root}/first/table.bin; read {m.root}/second/table.bin; read /dev/acme0").only("error driver-declines")
    assert "table.bin" not in text and "/dev/acme0" in text


def test_an_empty_file(m):
    assert "core.bin: the file is empty" in declines(m, f"read {m.write('core.bin', '')}").only("error driver-declines")


def test_a_closed_file(m):
    m.become_user()
    assert re.search(r"Permission denied\n.*namei -l", declines(m, f"read {m.write('core.bin', 'x', 0)}").only("error driver-declines"))


@needs_root
def test_a_users_driver_is_watched_as_that_user(m):
    os.chown(m.registered(needs=f"read {m.write('core.bin', 'x', 0o600)}"), NOBODY.pw_uid, NOBODY.pw_gid)
    assert "core.bin: Permission denied" in m.json("scan", status=1, SUDO_UID=NOBODY.pw_uid).text_of("driver-declines")


def test_a_read_only_mount(m, mount):
    (m.root / "spool").mkdir()
    mount(m.root / "spool", "ro")
    assert "is on a read-only mount" in declines(m, f"write {m.root}/spool/x").only("error driver-declines")


def test_a_failure_in_a_thread_or_a_helper(m):
    assert "in-thread.bin" in declines(m, f"thread {m.root}/in-thread.bin").only("error driver-declines")
    assert "in-helper.bin (in cat)" in declines(m, f"run cat {m.root}/in-helper.bin").only("error driver-declines")
    assert f"exec {m.root}/acme-setup" in declines(m, f"run {m.root}/acme-setup").only("error driver-declines")


def test_a_library_that_the_driver_opens_itself(m):
    outer = m.fixture("outer.so", m.lib / "outer.so")
    assert "outer.so -> inner.so (not found)" in declines(m, f"load {outer}").only("error driver-declines")
    m.write(m.lib / "inner.so", "")
    assert f"{m.lib}/inner.so is empty" in declines(m, f"load {outer}").only("error driver-declines")
    assert "load libabsent.so.9: not found" in declines(m, "load libabsent.so.9").only("error driver-declines")


def test_without_ptrace_it_says_so_and_still_sees_libraries(m):
    m.registered(needs="load libabsent.so.9")
    out = m.execute(["strace", "-f", "-o", "/dev/null", *m.command("scan", "--json")]).stdout  # A process has only one tracer.
    assert "could not be watched" in out and "load libabsent.so.9: not found" in out
    m.registered(error=-1001)
    assert "could not be watched" in " ".join(m.execute(["strace", "-f", "-o", "/dev/null", *m.command("scan")]).stdout.split())


def test_the_package_that_owns_a_lost_file_is_named(m, mount):
    require(os.path.exists("/usr/share/doc/clinfo/copyright"), "clinfo's documentation")
    mount("/usr/share/doc/clinfo")
    assert "apt reinstall clinfo" in declines(m, "read /usr/share/doc/clinfo/copyright").only("error driver-declines")


@pytest.mark.parametrize(("limit", "step", "words"), [
    ("--as=4000000000:unlimited", "map 9000000000", r"because ulimit -v limits its address space to 3.73 GiB.*raised, it lists 1 device"),
    ("--as=4000000000", "map 9000000000", r"because ulimit -v.*It needs at least"),
    ("--memlock=65536:4000000", "lock 1000000", r"because ulimit -l limits its locked memory to 64 KiB"),
    ("--data=300000000:unlimited", "keep 900000000", r"because ulimit -d limits its data to 286 MiB.*raised, it lists 1 device"),
    ("--stack=1048576:unlimited", "stack 3000000", r"crashes, because ulimit -s limits its stack to 1 MiB"),
    ("--fsize=100000:unlimited", "grow 200000", r"crashes, because ulimit -f limits its file size"),
    ("--nofile=64:1024", "descriptors 200", r"because ulimit -n limits its open files to 64"),
    ("--nproc=200:2000", "threads 300", r"because ulimit -u limits its processes and threads to 200")])
def test_a_limit(m, limit, step, words):
    m.registered(needs=step)
    m.become_user()
    out = " ".join(limited(m, limit, "scan").split())
    assert re.search(words, out) and "1 error" in out and "--disable" not in out, out


def test_a_limit_that_the_driver_gets_past_is_not_blamed(m):
    m.registered(needs=f"wish 9000000000; read {m.root}/core.bin")
    m.become_user()
    out = limited(m, "--as=4000000000", "scan")
    assert "because" not in out and "core.bin" in out


def test_drivers_that_exhaust_a_limit_together_are_not_in_conflict(m):
    for name in "ab":
        m.registered(name, needs="keep 600000000")
    out = " ".join(limited(m, "--as=1100000000:unlimited", "scan").split())
    assert "not together, because ulimit -v" in out and "--disable" not in out


def test_the_command_that_raises_a_limit_stays_within_the_hard_one(m):
    m.registered(needs="descriptors 200")
    m.become_user()
    command = re.search(r"ulimit -n \".*\"", limited(m, "--nofile=64:1024", "scan"))[0]
    assert m.execute(["prlimit", "--nofile=64:1024", "sh", "-c", f"{command} && ulimit -n"]).stdout == "1024\n"
    assert "hard limit too" in limited(m, "--nofile=64", "scan")


@pytest.mark.parametrize("path", ["lib/../share/types.h", ".venv/lib/table.dat", "cuda-tools/table.dat", "etc.d/core.bin"])
def test_a_vital_file_in_a_place_that_looks_optional(m, path):
    m.registered("other")
    assert f"{m.root}/{path}" in declines(m, f"read {m.root}/{path}", status=0).only("warning driver-declines")


def test_a_harmless_refusal_does_not_hide_what_failed_later(m):
    m.become_user()
    text = declines(m, f"try {m.write('tuning.dat', 'x', 0)}; read {m.root}/core.bin").only("error driver-declines")
    assert "tuning.dat" in text and f"hold {m.root}/core.bin" in text


def test_a_node_that_is_missed_last_outranks_an_optional_library(m):
    steps = f"try {m.root}/plug-in.dat; read /dev/acme0"
    assert re.search(r"failed were:\n  open /dev/acme0.*module that makes /dev/acme0", declines(m, steps).only("error driver-declines"), re.S)
    m.registered("other")
    assert not declines(m, steps, status=0).problems()


def test_a_flood_of_noise_does_not_push_the_cause_out(m):
    flood = "; ".join(f"try /sys/acme/{number}" for number in range(300))
    assert "core.bin" in declines(m, f"try {m.root}/core.bin; {flood}; read /proc/acme").only("error driver-declines")


def test_calls_that_open_no_file(m):
    assert "Start the service that makes /run/acme.sock" in declines(m, "connect /run/acme.sock").only("error driver-declines")
    assert re.search(r"getpriority: Operation not permitted", declines(m, "seccomp refuses").only("error driver-declines"))
    assert re.search(r"SIGSYS.*getpriority", declines(m, "seccomp kills").only("error driver-crashes"), re.S)


def test_what_an_errors_number_does_not_tell(m, mount):
    script = m.write("setup", "#!/opt/acme/bin/python\n", 0o755)
    assert "/opt/acme/bin/python: " in declines(m, f"run {script}").only("error driver-declines")
    assert f"mkdir -p {m.root}/spool" in declines(m, f"write {m.root}/spool/x").only("error driver-declines")
    (m.root / "parts").mkdir()
    mount(m.root / "parts", "noexec")
    text = declines(m, f"load {m.fixture('inner.so', 'parts/inner.so')}").only("error driver-declines")
    assert "parts/inner.so: Operation not permitted; its file system is mounted noexec" in text and "Replace" not in text


def test_whom_a_hanging_driver_waits_for(m):
    def hang(step):
        m.registered(needs=step)
        return m.json("scan", "--timeout", "1", status=1).only("error driver-hangs")

    with m.write("device.lock", "x").open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        text = hang(f"flock {held.name}")
    assert f"process {os.getpid()} (python" in text and "--disable" not in text
    assert "its helper /usr/bin/sleep has not ended" in hang("run sleep 100")
    m.registered(at_load="run sleep 100 &", at_platforms="hang")
    assert "helper" not in m.json("scan", "--timeout", "1", status=1).only("error driver-hangs")


@needs_root
def test_our_own_probes_do_not_exhaust_the_limit_on_processes(m):
    for name in "abcd":
        m.registered(name, needs="threads 12")
    m.become_user()
    m.user["user"] = 54321  # An account with no other process.
    (m.root / "tmp").chmod(0o777)
    assert "no problems" in limited(m, "--nproc=30", "scan")


@needs_root
def test_a_node_that_is_another_device(m):
    node = m.root / "acme-uvm"
    os.mknod(node, 0o20666, os.makedev(1, 3))
    assert "because" not in declines(m, f"ioctl {node}").only("error driver-declines")
    m.write(m.hardware / "proc/devices", "Character devices:\n  1 mem\n509 acme-uvm\n\nBlock devices:\n  1 ramdisk\n")
    text = m.json("scan", status=1).only("error device-node-missing")
    assert f"because {node} is another device" in text and "is 1 (mem)" in text and "c 509 0" in text


@pytest.mark.parametrize(("action", "words"), [("crash", r"It crashed in \S+/libacme.so"), ("throw", r"It crashed in \S+/libacme.so"),
                                               ("hang", r"It waits in (pause|poll), called from \S+/libacme.so")])
def test_where_it_died(m, action, words):
    m.registered(at_platforms=action)
    assert re.search(words, m.json("scan", "--timeout", "1", status=1)["findings"][0]["message"])


def test_a_vendors_debug_switch_and_the_kernels_log(m):
    m.gpu("8086:9a49", "i915", ["dri/renderD128"])
    for name in ("libigc.so.1", "libigdfcl.so.1"):
        m.fixture("inner.so", m.lib / name)
    m.registered("intel", path=m.lib / "libigdrcl.so", needs="say PrintDebugMessages \033[31mFATAL: no engine", error=-6)
    m.write(m.hardware / "dev/kmsg", "3,1,1,-;i915 0000:01:00.0: GPU HANG\n6,2,2,-;i915 0000:01:00.0: all is well\n3,3,3,-;usb 1-1: fault\n")
    out = m.run("scan", status=1).stdout
    assert "FATAL: no engine" in out and "\033" not in out and "GPU HANG" in out and "is well" not in out and "usb" not in out


def test_a_lost_compiler_is_confirmed_by_a_build(m):
    m.gpu("8086:9a49", "i915", ["dri/renderD128"])
    m.write(m.lib / "libigc.so.1", "")
    settings = {"path": m.lib / "libigdrcl.so", "type": "gpu", "pci_bus": 1}
    m.registered("intel", **settings)
    assert not m.json("scan", LD_LIBRARY_PATH=m.lib).problems()  # It builds without.
    m.registered("intel", needs_to_build="load libigc.so.1", **settings)
    text = m.json("scan", status=1, LD_LIBRARY_PATH=m.lib).only("error dependency-missing")
    assert "cannot build a kernel" in text and "libigc.so.1 is empty" in text
    text = m.json("verify", status=1, LD_LIBRARY_PATH=m.lib).only("error kernel-failed")
    assert "libigc.so.1 is empty" in text and "--size" not in text


def test_a_gpu_whose_memory_others_hold(m):
    m.gpu("1002:744c", "amdgpu", ["kfd", "dri/renderD128"], mem_info_vram_total=str(8 << 30), mem_info_vram_used=str((8 << 30) - (100 << 20)))
    m.write(m.hardware / "proc/77/comm", "trainer\n")
    m.write(m.hardware / "proc/77/fdinfo/5", "drm-memory-vram:\t7340032 KiB\n")
    (m.hardware / "proc/77/fd").mkdir()
    (m.hardware / "proc/77/fd/5").symlink_to("/dev/dri/renderD128")
    m.registered(type="gpu", pci_bus=1, largest_buffer=1)
    text = m.json("verify", status=1).only("error gpu-memory-full")
    assert "all but 100 MiB of its 8 GiB" in text and "process 77 (trainer) holds 7 GiB" in text


def test_a_recording_is_redacted_in_a_report(m):
    m.registered(needs=f"read {m.root}/home/secret/core.bin")
    out = m.run("report").stdout
    assert "~/secret/core.bin" in out and f"{m.root}/home" not in out
