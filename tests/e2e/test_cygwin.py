"""Both builds against a Cygwin runtime that really runs (tests/labs/cygwin). A Cygwin program judges."""

import copy
import json
import os
import shutil

import pytest

from machine import BUILD, SOURCE, require, snapshot
from windows import PROGRAMS, STORE, VENDORS, WINDOWS_BUILD, Windows, booted, contents, posix

LAB, CYGWIN_BUILD = BUILD / "labs/cygwin/drive_c", BUILD / "labs/cygwin-build"
ROOT = r"C:\cygwin64"
INTEL, NVIDIA = "Intel(R) OpenCL HD Graphics", "NVIDIA CUDA"


class Cygwin(Windows):
    def reset(self):
        super().reset()
        shutil.copytree(LAB, self.file("C:\\"), dirs_exist_ok=True)
        self.put(rf"{ROOT}\bin\icd-doctor.exe", (CYGWIN_BUILD / "icd-doctor.exe").read_bytes())
        self.file(rf"{ROOT}\bin\icd-doctor.exe").chmod(0o755)
        if loader := os.environ.get("CYGWIN_LOADER"):
            shutil.copy(loader, self.file(rf"{ROOT}\bin\cygOpenCL-1.dll"))
        self.values(r"HKEY_LOCAL_MACHINE\SOFTWARE\Cygwin\setup", {"rootdir": ROOT})
        self.put(r"C:\tools\cygdoctor.bat", f"@set OCL_ICD_VENDORS=\r\n@{ROOT}\\bin\\icd-doctor.exe %*\r\n")
        self.vendors = self.file(rf"{ROOT}\etc\OpenCL\vendors")

    def build(self, name):
        view = copy.copy(self)
        view.program = r"C:\tools\cygdoctor.bat" if name == "cygwin" else self.program
        return view

    def shell(self, line):
        return self.wine(rf"{ROOT}\bin\bash.exe", "-c", f"unset OCL_ICD_VENDORS; {line}")

    def seen(self, variables=""):
        """The platforms on which a Cygwin program's kernel gives the right answer."""
        status, out, err = self.shell(f"{variables} /bin/client")
        assert status == 0, err
        return sorted(out.splitlines())

    def link(self, path, target):
        self.put(path, b"!<symlink>" + f"\ufeff{target}\0".encode("utf-16-le"))
        self.wine("attrib", "+s", path)

    def update(self, old):
        new = self.driver(rf"{STORE}\nv_dispsi.inf_amd64_0b0b\nvopencl64.dll", NVIDIA, device="GeForce GTX 1080", type="gpu")
        self.values(self.geforce_software, {"OpenCLDriverName": new})
        shutil.rmtree(self.file(old).parent)


@pytest.fixture(scope="module")
def prefix():
    require((CYGWIN_BUILD / "icd-doctor.exe").exists(), "the Cygwin build")
    with booted(Cygwin) as windows:
        yield windows


@pytest.fixture
def w(prefix):
    prefix.reset()
    return prefix


both_builds = pytest.mark.parametrize("build", ["native", "cygwin"])


def test_the_unit_tests(w):
    program = w.put(rf"{ROOT}\bin\unit-tests.exe", (CYGWIN_BUILD / "unit-tests.exe").read_bytes())
    status, out, err = w.wine(program, "--gtest_brief=1", ICD_FIXTURES=f"/cygdrive/z{WINDOWS_BUILD}/fixtures",
                              ICD_SNAPSHOTS=f"/cygdrive/z{SOURCE}/icd-fixtures/snapshots")
    assert status == 0 and "PASSED" in out, out + err


@pytest.mark.parametrize(("fixer", "undoer"), [("native", "cygwin"), ("cygwin", "native")])
def test_each_build_repairs_and_the_other_undoes(w, fixer, undoer):
    w.geforce_and_intel()
    doctor = w.build(fixer)
    assert w.seen() == [] and "Cygwin programs cannot see GeForce" in doctor.json("scan", status=1).text_of("driver-unregistered")
    assert "--bridge" in doctor.json("fix", "--write")["remarks"][0]
    assert w.seen() == [INTEL, NVIDIA] and sorted(contents(w.vendors)) == ["intel.icd", "nvidia.icd"]
    assert [device["ok"] for device in doctor.json("verify")["devices"]] == [True, True]
    w.build(undoer).run("undo", "--write")
    assert w.seen() == [] and not list(w.vendors.iterdir())


@both_builds
def test_a_journal_with_posix_paths_is_undone(w, build):
    w.geforce_and_intel()
    w.build("cygwin").run("fix", "--write")
    path = w.file(r"C:\ProgramData\icd-doctor\000001.json")
    record = json.loads(path.read_text())
    record["edits"] = [edit | {"place": "/etc/OpenCL/vendors"} for edit in record["edits"]]
    path.write_text(json.dumps(record))
    w.build(build).run("undo", "--write")
    assert not list(w.vendors.iterdir())


SPELLINGS = {
    "/usr/bin/libacme.dll": True, "/usr/lib/libacme.dll": True, "/usr/bin/libacme.so": True, "libacme.so": True, "libacme.dll": True,
    "onpath.dll": True, "/opt/link.dll": True, "/mounted/acmecl.dll": True, "/proc/cygdrive/c/Program Files/Intel/acmecl.dll": True,
    rf"{PROGRAMS}\acmecl.dll": True, "onpath": False, "/usr/bin/libacme": False, "libacme.so.1": False, "/opt/libacme.dll": False,
}


@pytest.mark.parametrize(("name", "loads"), SPELLINGS.items())
def test_a_name_is_judged_as_dlopen_reads_it(w, name, loads):
    w.driver(rf"{ROOT}\bin\libacme.dll" if "libacme" in name else r"C:\windows\onpath.dll" if "onpath" in name else rf"{PROGRAMS}\acmecl.dll", "Acme")
    w.link(rf"{ROOT}\opt\link.dll", posix(rf"{PROGRAMS}\acmecl.dll").strip())
    for fstab in map(w.file, (rf"{ROOT}\etc\fstab", r"C:\etc\fstab")):  # The lab's runtime reads the second.
        fstab.write_text(fstab.read_text() + "C:/Program\\040Files/Intel /mounted ntfs binary 0 0\n")
    (w.vendors / "acme.icd").write_text(name + "\n")
    try:
        assert w.seen() == (["Acme"] if loads else [])
        for doctor in map(w.build, ("native", "cygwin")):
            report = json.loads(doctor.attempt("--json")[1])
            assert any(finding["code"].startswith("icd-") for finding in report["findings"]) != loads, report["findings"]
    finally:
        w.file(r"C:\windows\onpath.dll").unlink(missing_ok=True)


@both_builds
def test_the_bridge_outlives_an_update_and_keeps_a_disabled_driver_off(w, build):
    nvidia, _ = w.geforce_and_intel()
    (w.vendors / "nvidia.icd").write_text(posix(nvidia))
    doctor, before = w.build(build), snapshot(w.file(ROOT))
    doctor.run("fix", "--write", "--bridge")
    w.update(nvidia)
    assert w.seen() == [INTEL, NVIDIA] and list(contents(w.vendors)) == ["icd-doctor-bridge.icd"]
    report = doctor.json("scan")
    assert not report.problems() and sorted(name for loader in report["loaders"] for name in loader["bridged"]) == ["intel-gpu", "nvidia"]
    doctor.run("fix", "--write", "--disable", "nvidia")
    assert w.seen() == [INTEL] and not doctor.json("fix", "--write", "--bridge")["changed"]
    doctor.run("undo", "--write")
    doctor.run("undo", "--write")
    assert snapshot(w.file(ROOT)) == before


def test_an_old_or_lost_bridge_is_replaced(w):
    w.geforce_and_intel()
    w.run("fix", "--write", "--bridge")
    bridge = w.file(rf"{ROOT}\bin\icd-doctor-bridge.dll")
    current = bridge.read_bytes()
    bridge.write_bytes(current.replace(b"bridge, edition 1", b"bridge, edition 0"))
    assert "older icd-doctor" in w.json("scan").only("warning bridge-outdated")
    w.run("fix", "--write")
    assert bridge.read_bytes() == current
    bridge.unlink()
    assert "missing or damaged" in w.json("scan", status=1).text_of("icd-target-missing")
    w.run("fix", "--write")
    assert w.seen() == [INTEL, NVIDIA]


@both_builds
@pytest.mark.parametrize("fault", ["a DLL beside it", "a check of its own path"])
def test_a_driver_that_fails_under_dlopen_gets_the_bridge(w, build, fault):
    w.geforce_and_intel()
    folder = PROGRAMS.upper()  # Wine drops Cygwin's \\?\ from a module's path, so letter case stands in for it.
    w.driver(rf"{PROGRAMS}\acmecl.dll", "Acme", **({"fixture": "needy"} if "beside" in fault else {"lives_in": folder}))
    w.fixture("outer", rf"{PROGRAMS}\outer.dll")
    w.fixture("inner", rf"{PROGRAMS}\inner.dll")
    w.values(VENDORS, {rf"{folder}\acmecl.dll": 0})
    (w.vendors / "acme.icd").write_text(posix(rf"{PROGRAMS}\acmecl.dll"))
    doctor = w.build(build)
    assert w.seen() == [] and "not as Cygwin loads it" in doctor.json("scan", status=1).text_of("dependency-missing")
    doctor.run("fix", "--write")
    assert w.seen() == ["Acme", INTEL, NVIDIA] and sorted(contents(w.vendors)) == ["icd-doctor-bridge.icd", "intel.icd", "nvidia.icd"]
    doctor.run("isolate", "acmecl", "--output", rf"{ROOT}\one")
    assert w.seen("OCL_ICD_VENDORS=/one/") == ["Acme"]


def test_experiments_reach_a_vendors_dll(w):
    nvidia, _ = w.geforce_and_intel()
    w.build("cygwin").run("fix", "--write")
    w.driver(nvidia, NVIDIA, type="gpu", hidden_by="CUDA_VISIBLE_DEVICES")
    out = w.wine(rf"{ROOT}\bin\icd-doctor.exe", "--json", CUDA_VISIBLE_DEVICES="7")[1]
    assert "CUDA_VISIBLE_DEVICES hides" in out


def test_the_cygwin_build_watches_and_isolates_a_native_program(w):
    w.geforce_and_intel()
    w.put(rf"{PROGRAMS}\lister.exe", (WINDOWS_BUILD / "fixtures/lister.exe").read_bytes())
    w.file(rf"{PROGRAMS}\lister.exe").chmod(0o755)
    lister = "'/cygdrive/c/Program Files/Intel/lister.exe'"
    assert w.shell(f"/bin/icd-doctor isolate intel-gpu nvidia -- {lister}")[1].splitlines() == [INTEL, NVIDIA]
    status, _, said = w.shell(f"/bin/icd-doctor trace -- {lister} no_such_type")
    assert status == 1 and "program-build-failed" in said and "no_such_type" in said, said


def test_a_cygwin_program_is_watched_through_its_shells_fork(w):
    """Under Wine, bash itself crashes once its child has ended, watched or not."""
    w.geforce_and_intel()
    w.run("fix", "--write")
    seen = json.loads(w.shell("/bin/icd-doctor trace --json -- /bin/bash -c '/bin/client; exit'")[1])
    assert seen["program"]["drivers"] == ["intel-gpu", "nvidia"] and not [f for f in seen["findings"] if f["severity"] == "error"]
