"""verify passes only what really computes."""

import pytest

from machine import Report


@pytest.mark.parametrize("kernel", ["write", "read", "copy", "triad", "check"])
def test_one_skipped_work_group_in_any_kernel_is_caught(m, kernel):
    m.registered(cuts_short=f"{kernel}_words")
    report = m.json("verify", status=1)
    assert kernel in report.only("error wrong-results") and not report["devices"][0]["ok"]


@pytest.mark.parametrize(("settings", "code", "words"), [
    ({"reads_nothing": 1}, "wrong-results", "left wrong data"),
    ({"events_fail": 1}, "kernel-failed", "the kernel's event gave CL_OUT_OF_HOST_MEMORY"),
    ({"build_options": "-Dpattern=+"}, "kernel-failed", "The build log begins"),
    ({"at_build": "crash"}, "kernel-failed", "while building a kernel"),
])
def test_one_devices_failure_does_not_stop_the_rest(m, settings, code, words):
    m.registered("good")
    m.registered("bad", **settings)
    report = m.json("verify", status=1)
    assert words in report.only(f"error {code}")
    assert {device["platform"]: device["ok"] for device in report["devices"]} == {"good": True, "bad": False}


def test_a_driver_that_kills_the_loader_does_not_stop_the_rest(m):
    m.registered("good")
    m.registered("bad", at_load="crash")
    report = m.json("verify", status=1)
    assert report.problems() == ["error driver-crashes"] and [device["ok"] for device in report["devices"]] == [True]


def test_a_pair_that_fails_only_when_a_kernel_compiles(m):
    m.registered("bystander")
    m.registered("picky", at_build=f"crash-beside {m.registered('rival')}")
    assert not m.json("scan", "--quick").problems()
    for command in ("scan", "verify"):
        text = m.json(command, status=1).only("error drivers-conflict")
        assert "librival" in text and "libpicky" in text and "bystander" not in text


def test_a_missing_compiler_library_is_named(m):
    m.registered("amd", path=m.lib / "libamdocl64.so", needs_to_build="load libamd_comgr.so.2")
    assert "libamd_comgr.so" in m.json("verify", "amd", status=1).only("error kernel-failed")


def test_event_times_that_disagree_with_the_host_are_not_used(m):
    m.registered(events_take_1_ns=1)
    [device] = m.json("verify")["devices"]
    assert {passes["timer"] for passes in device["passes"].values()} == {"host clock"}


def test_buffers_shrink_when_allocation_fails(m):
    m.registered(largest_buffer=20 << 20)
    [device] = m.json("verify", "--size", "24M", "--repeat", "2")["devices"]
    assert (device["buffer_bytes"], device["repeats"], device["passes"]["triad"]["bytes_counted"]) == (12 << 20, 2, 36 << 20)
    assert "no room for buffers of 24 MiB" in device["remarks"][0]


def test_the_gpu_kernels_with_groups_that_must_shrink(m):
    m.registered(type="gpu", largest_group=64, devices=2, pci_bus=1)
    m.gpu("10de:2204", "nvidia", current_link_width="4", current_link_speed="2.5 GT/s PCIe", max_link_width="16", max_link_speed="16.0 GT/s PCIe")
    out = m.run("verify", "--transfers", "--size", "1M").stdout
    assert "2 devices passed" in out and "x4 at 2.5 GT/s, of x16 at 16.0 GT/s" in out and "may fit in a cache" in out


def test_a_slow_device_fails_a_health_check(m):
    m.registered()
    assert "below the 999999 asked for" in m.json("verify", "--min-bandwidth", "999999", status=1).only("error bandwidth-low")


def test_named_drivers_need_no_entry(m):
    library = m.driver(path=m.root / "elsewhere/libacme.so")
    m.driver("idle", devices=0)
    assert m.json("verify", library)["devices"][0]["driver"] == "acme"
    assert "idle has no device to test" in m.json("verify", "idle", status=1).only("error no-usable-device")
    assert "No device to test" in m.run("verify", status=1).stdout


def test_the_buffers_fit_a_limit_on_the_address_space(m):
    m.entry("pocl.icd", "libpocl.so.2\n")
    m.env |= {"POCL_MAX_PTHREAD_COUNT": "2", "MALLOC_ARENA_MAX": "1"}  # So that PoCL's own needs are alike everywhere.
    result = m.execute(["sh", "-c", 'ulimit -v 800000; exec "$@"', "-", *m.command("verify")])
    assert "1 device passed" in result.stdout, result.stdout


@pytest.mark.parametrize(("kernel", "launch"), [("copy", 2), ("copy", 3), ("triad", 3), ("read", 3)])
def test_one_skipped_work_group_in_one_timed_pass_is_caught(m, kernel, launch):
    """The first launch is the warm-up, and the fifth is the last pass."""
    m.registered(cuts_short=f"{kernel}_words", cuts_launch=launch)
    assert kernel in m.json("verify", "--size", "4M", "--repeat", "4", status=1).only("error wrong-results")


def test_one_skipped_work_group_in_a_write_that_later_passes_overwrite_is_caught(m):
    """Fewer than twenty launches come before the timed ones."""
    m.registered(cuts_short="write_words", cuts_launch=25)
    assert "write" in m.json("verify", "--size", "4M", "--repeat", "40", status=1).only("error wrong-results")


def test_one_skipped_transfer_is_caught(m):
    m.registered(skips_download=2)
    assert "from the device" in m.json("verify", "--size", "4M", "--repeat", "3", "--transfers", status=1).only("error wrong-results")


def buffer_in_control_group(m, mount, line):
    m.registered(cache="")  # Without a real /proc there is no gate, so the probe is not root's.
    m.write("proc/self/cgroup", f"{line}\n")
    mount("/sys/fs/cgroup", source=m.root / "groups")
    result = m.execute(["unshare", "--mount", "sh", "-c", 'mount --bind proc /proc && exec "$@"', "-", *m.command("verify", "--json")])
    return Report(result.stdout)["devices"][0]["buffer_bytes"]


@pytest.mark.parametrize(("line", "limit"), [
    ("5:memory:/slurm/job_7/step_0", "memory/slurm/job_7/memory.limit_in_bytes"),
    ("5:memory:/docker/abc/slurm/job_7", "memory/slurm/job_7/memory.limit_in_bytes"),
    ("3:cpu,memory:/job", "cpu,memory/job/memory.limit_in_bytes"), ("0::/slurm/job_7", "slurm/memory.high"),
])
def test_the_buffers_fit_a_nested_control_group(m, mount, line, limit):
    m.write(f"groups/{limit}", f"{48 << 20}\n")
    assert buffer_in_control_group(m, mount, line) == 4 << 20


@pytest.mark.parametrize(("line", "limit", "use"), [
    ("0::/service", "service/memory.max", "anon {anon}\nfile 900000000\nshmem {shared}\n"),
    ("5:memory:/service", "memory/service/memory.limit_in_bytes", "rss 0\nshmem 0\ntotal_cache 900000000\ntotal_rss {anon}\ntotal_shmem {shared}\n"),
])
def test_the_buffers_leave_room_for_what_the_control_group_holds(m, mount, line, limit, use):
    m.write(f"groups/{limit}", f"{1024 << 20}\n")
    m.write(f"groups/{limit.rpartition('/')[0]}/memory.stat", use.format(anon=900 << 20, shared=76 << 20))
    assert buffer_in_control_group(m, mount, line) == 4 << 20


def test_a_gpu_is_checked_in_whatever_groups_the_trial_chooses(m):
    m.registered(type="gpu")
    assert m.json("verify", "--repeat", "5")["devices"][0]["ok"]
    m.registered(type="gpu", cuts_short="copy_words", cuts_launch=3)  # One of the trial's passes.
    m.json("verify", "--repeat", "5", status=1).only("error wrong-results")
