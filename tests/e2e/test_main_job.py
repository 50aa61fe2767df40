"""An installed driver that programs cannot see: find it, register it, prove it."""

import shlex
import shutil

import pytest

from machine import POCL, snapshot, system_library


def test_real_pocl_through_real_ocl_icd(m):
    pocl = system_library("libpocl.so.2").resolve()
    assert m.seen() == []
    report = m.json("scan", "--search", pocl.parent, status=1)
    assert "pocl lists a device, but has no entry" in report.text_of("driver-unregistered")
    fixed = m.json("fix", "--write", "--search", pocl.parent)
    assert m.entries()["pocl.icd"] == "libpocl.so.2\n" and POCL in m.seen()
    assert (POCL, True) in [(test["platform"], test["ok"]) for test in fixed["tested"]]
    [device] = m.json("verify", "pocl", "--size", "16M", "--transfers")["devices"]
    assert min(device["bandwidth_gbps"].values()) > 0 and len(device["transfer_gbps"]) == 4


def test_a_healthy_machine_is_told_so_briefly(m):
    m.registered()
    m.registered("idle", devices=0)
    m.driver("oclgrind", m.lib / "liboclgrind-rt-icd.so")
    before = snapshot(m.root)
    out = m.run("scan").stdout
    assert "1 device usable, no problems." in out and "no device here: idle" in out and len(out.splitlines()) < 14
    assert max(map(len, out.splitlines())) <= 80
    assert "Nothing was changed." in m.run("fix", "--write").stdout
    assert snapshot(m.root) == before


def test_the_directory_is_made_whatever_the_umask(m):
    library = m.driver()
    shutil.rmtree(m.vendors.parent)
    assert m.execute(["sh", "-c", "umask 077; " + shlex.join(m.command("fix", "--write"))]).returncode == 0
    assert [path.stat().st_mode & 0o777 for path in (m.vendors.parent, m.vendors, m.vendors / "acme.icd")] == [0o755, 0o755, 0o644]
    assert m.entries() == {"acme.icd": f"{library}\n"}
    m.run("undo", "--write")
    assert not m.vendors.parent.exists()


def test_the_printed_command_works(m):
    m.driver(path=m.root / "lib/it's here/libacme.so")
    [finding] = m.json("scan", status=1)["findings"]
    assert m.execute(["sh", "-c", finding["commands"][0] + f" --hardware-from {m.hardware}"]).returncode == 0
    assert m.seen() == ["acme"]


def test_a_moved_driver_gets_the_name_that_lasts(m):
    m.driver("AMD", m.lib / "rocm-6.4.2/lib/libamdocl64.so")
    (m.lib / "rocm").symlink_to("rocm-6.4.2")
    m.entry("amdocl64.icd", f"{m.lib}/rocm-6.1.0/lib/libamdocl64.so\n")
    assert "rocm-6.4.2/lib/libamdocl64.so" in m.json("scan", status=1).only("error icd-target-missing")
    m.repair(sees=["AMD"])
    assert m.entries() == {"amdocl64.icd": f"{m.lib}/rocm/lib/libamdocl64.so\n"}


def test_several_names_are_one_driver_and_a_copy_is_left_out(m):
    library = m.registered()
    (m.lib / "libalias.so").symlink_to(library)
    (m.lib / "libhard.so").hardlink_to(library)
    m.driver(path=m.lib / "old/libacme.so")
    report = m.json("scan")
    assert [driver["id"] for driver in report["drivers"]] == ["acme", "acme-2"] and report["drivers"][0]["path"] == str(library)
    assert "a second copy of acme" in report.text_of("driver-unregistered")


def test_the_walk_survives_loops_fifos_and_damage(m):
    library = m.registered()
    (m.lib / "loop").symlink_to(".")
    (m.lib / "libloop.so").symlink_to(m.lib / "libloop.so")
    m.execute(["mkfifo", m.lib / "libpipe.so"])
    m.write("lib/libcut.so", library.read_bytes()[:5000])
    m.write("lib/libtext.so", "INPUT(-lacme)")
    assert m.json("scan").working() == ["acme"]


def test_with_nothing_installed_it_says_where_it_looked(m):
    text = m.json("scan", status=1).only("error no-usable-device")
    assert "no OpenCL driver is installed" in text and str(m.lib) in text


@pytest.mark.parametrize("marker", ["conda-meta/history", "pyvenv.cfg"])
def test_an_environments_own_driver_is_registered_only_when_asked(m, marker):
    m.registered("system")
    m.write(f"lib/env/{marker}", "")
    library = m.driver(path=m.lib / "env/lib/libacme.so")
    assert "belongs to the environment" in m.json("scan").text_of("driver-unregistered")
    m.repair("--driver", library, sees=["acme", "system"])


def test_without_permission_both_ways_out_are_given(m):
    m.driver()
    m.vendors.chmod(0o555)
    m.become_user()
    err = m.run("fix", "--write", status=3).stderr
    assert "sudo " in err and "isolate --all" in err and m.entries() == {}
    assert "no permission" in m.json("fix", "--write", status=3)["error"]


@pytest.mark.parametrize(("arguments", "words"), [
    (["scan", "--nope"], "no option --nope"), (["scan", "--write"], "an option of fix and undo"), (["scan", "extra"], "'extra'"),
    (["scan", "--timeout", "soon"], "--timeout takes a number"), (["scan", "--color", "red"], "auto, always or never"),
    (["scan", "--search", "/no/such"], "no such directory"), (["scan", "--app", "/no/such"], "no such file"),
    (["fix", "--driver", "/etc/passwd"], "not an OpenCL driver"), (["fix", "--disable", "pcol"], "The drivers here are acme"),
    (["fix", "--write", "--root", "/"], "only previews"), (["verify", "--size", "3x"], "--size takes"), (["scna"], "no command 'scna'"),
    (["isolate", "acme"], "--output DIR or a command"), (["isolate", "--each", "--output", "x"], "needs a command"),
])
def test_wrong_usage_names_its_cause(m, arguments, words):
    m.registered()
    assert words in m.run(*arguments, status=2).stderr
