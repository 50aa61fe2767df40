"""The Windows build under Wine."""

import struct

import pytest

from machine import SOURCE, Report, processes_with, snapshot
from windows import PROGRAMS, STORE, VENDORS, WINDOWS_BUILD, booted, contents, posix


@pytest.fixture(scope="module")
def prefix():
    with booted() as windows:
        yield windows


@pytest.fixture
def w(prefix):
    prefix.reset()
    return prefix


def test_the_unit_tests(w):
    status, out, _ = w.wine(WINDOWS_BUILD / "unit-tests.exe", "--gtest_brief=1", ICD_FIXTURES=f"Z:{WINDOWS_BUILD}/fixtures",
                            ICD_SNAPSHOTS=f"Z:{SOURCE}/icd-fixtures/snapshots")
    assert status == 0 and "PASSED" in out, out


def test_a_healthy_machine_and_the_real_kernels(w):
    w.geforce_and_intel()
    report = w.json("scan")
    assert not report.problems() and [gpu["drivers"] for gpu in report["gpus"]] == [["nvidia"], ["intel-gpu"]]
    assert {d["id"]: d["package_version"] for d in report["drivers"]} == {"intel-gpu": None, "nvidia": "31.0.15.5123", "nvidia-2": None, "remotefx": None}
    assert [device["ok"] for device in w.json("verify", "--transfers")["devices"]] == [True, True]
    assert not w.json("fix", "--write")["changed"]


def test_cygwin_gets_the_active_drivers(w):
    nvidia, intel = w.geforce_and_intel()
    vendors = w.cygwin(prefix="/mnt")
    assert "Cygwin programs cannot see GeForce GTX 1080" in w.json("scan", status=1).text_of("driver-unregistered")
    assert "Run fix --write again" in w.json("fix", "--write")["remarks"][0]
    assert contents(vendors) == {"nvidia.icd": posix(nvidia, "/mnt").lower(), "intel.icd": posix(intel, "/mnt").lower()}
    w.run("undo", "--write")
    assert not vendors.parent.exists()


@pytest.mark.parametrize(("installed", "words"), [(True, "clinfo lists Seen From Cygwin"), (False, "loader was not run")])
def test_cygwins_clinfo_confirms_only_where_an_administrator_installed_it(w, installed, words):
    w.use_prompt("elevated")
    w.geforce_and_intel()
    w.cygwin()
    w.put(r"C:\cygwin64\bin\clinfo.exe", (WINDOWS_BUILD / "fixtures/clinfo.exe").read_bytes())
    w.values(r"HKEY_LOCAL_MACHINE\SOFTWARE\Cygwin\setup", {"rootdir": r"C:\cygwin64"} if installed else {})
    assert words in w.json("fix", "--write")["remarks"][1]


def test_old_advice_and_leftovers_in_a_bundled_cygwin(w):
    nvidia, intel = w.geforce_and_intel()
    vendors = w.cygwin(r"C:\john")
    w.put(r"C:\john\etc\OpenCL\vendors\nvidia.icd", posix(rf"{STORE}\nv_dispi.inf_amd64_ffff\nvopencl64.dll"))
    w.put(r"C:\john\etc\OpenCL\vendors\intel.icd", posix(intel.replace("igdrcl64", "Intel_OpenCL_ICD64")))
    (vendors / "intel.icd").chmod(0o444)
    before = snapshot(vendors)
    report = w.json("scan", "--cygwin-root", r"C:\john", status=1)
    assert report.problems() == ["error icd-names-loader", "warning icd-leftover"] and "igdrcl64.dll" in report.text_of("icd-names-loader")
    w.run("fix", "--write", "--cygwin-root", r"C:\john")
    assert contents(vendors) == {"nvidia.icd": posix(nvidia).lower(), "intel.icd": posix(intel).lower()}
    w.run("undo", "--write")
    assert snapshot(vendors) == before


@pytest.mark.parametrize(("values", "code", "words"), [
    (lambda path: {}, "driver-unregistered", "has no entry"),
    (lambda path: {path.replace("2025", "2024"): 0}, "icd-target-missing", "does not exist"),
    (lambda path: {path: "0"}, "icd-malformed", "other than REG_DWORD"),
    (lambda path: {"Intel": path}, "icd-malformed", "the path as its data"),
    (lambda path: {f'"{path}"': 0}, "icd-malformed", "quotes"),
    (lambda path: {path.replace(r"C:\Program Files", "%ProgramFiles%"): 0}, "icd-malformed", "a variable"),
    (lambda path: {path.rsplit("\\", 1)[0]: 0}, "icd-malformed", "a folder"),
])
def test_registry_values_are_repaired_and_restored(w, values, code, words):
    path = w.driver(rf"{PROGRAMS}\2025\intelocl64.dll", "CPU")
    w.values(VENDORS, values(path))
    before = w.vendors_key()
    assert words in w.json("scan", status=1).only(f"error {code}")
    assert w.json("fix", "--write")["loaders"][0]["platforms"] == ["CPU"]
    assert w.vendors_key() == [f"{path}    REG_DWORD    0x0"]
    w.run("undo", "--write")
    assert w.vendors_key() == before


@pytest.mark.parametrize(("action", "code"), [("crash", "driver-crashes"), ("hang", "driver-hangs")])
def test_an_unruly_driver_is_disabled_by_a_non_zero_value(w, action, code):
    good, bad = w.driver(rf"{PROGRAMS}\goodcl.dll", "Good", at_platforms="orphan"), w.driver(rf"{PROGRAMS}\badcl.dll", "Bad", at_platforms=action)
    w.values(VENDORS, {good: 0, bad: 0})
    assert "while listing platforms" in w.json("scan", "--timeout", "6", status=1).only(f"error {code}")
    w.run("fix", "--write", "--disable", "badcl.dll", "--timeout", "12")
    assert f"{bad}    REG_DWORD    0x1" in w.vendors_key()
    assert not processes_with("cmdline", b"rem\0icd-orphan")


def test_a_missing_import_is_named_and_cygwin_looks_less_far(w):
    w.values(VENDORS, {w.driver(rf"{PROGRAMS}\acmecl.dll", "Acme", "needy"): 0})
    w.fixture("outer", rf"{PROGRAMS}\outer.dll")
    assert "acmecl.dll -> outer.dll -> inner.dll (not found)" in w.json("scan", status=1).only("error dependency-missing")
    w.fixture("inner", rf"{PROGRAMS}\inner.dll")
    w.cygwin()
    w.put(r"C:\cygwin64\etc\OpenCL\vendors\acme.icd", posix(rf"{PROGRAMS}\acmecl.dll"))
    assert "not as Cygwin loads it" in w.json("scan", status=1).text_of("dependency-missing")


def test_an_administrator_does_not_load_a_download(w):
    w.use_prompt("elevated")
    w.geforce_and_intel()
    w.driver(r"C:\Downloads\acmecl.dll", "Acme", at_load=r"mark C:\Downloads\mark")
    assert "only administrators can write" in w.json("scan", "--search", r"C:\Downloads").only("warning driver-untrusted")
    assert not w.file(r"C:\Downloads\mark").exists()


def test_a_gpu_on_the_basic_display_driver(w):
    w.adapter("VEN_1002&DEV_744C", "Microsoft Basic Display Adapter")
    assert "amd.com/support" in w.json("scan", status=1).only("error gpu-no-driver")


def test_isolate_into_a_long_japanese_path(w):
    nvidia, _ = w.geforce_and_intel()
    w.cygwin()
    folder = "C:\\cygwin64\\" + "\\".join(["テスト only" * 8] * 5)
    status, out, err = w.wine(r"C:\tools\icd-doctor.exe", "isolate", "nvidia", "--output", folder)
    assert status == 0 and "ignores OCL_ICD_VENDORS" in err and "/cygdrive/c/cygwin64/テスト" in out
    assert contents(w.file(folder)) == {"nvidia.icd": posix(nvidia).lower()}


def test_save_replaces_only_a_snapshot_and_a_report_hides_addresses(w):
    nvidia, _ = w.geforce_and_intel()
    w.driver(nvidia, "NVIDIA CUDA", device="Card at 10.20.30.40 or 2001:db8::17")
    assert w.attempt("--save", w.put(r"C:\tools\notes.txt", "precious"))[0] == 2
    assert w.file(r"C:\tools\notes.txt").read_text() == "precious"
    for _ in range(2):
        w.run("--save", r"C:\tools\case.json")
    assert "Card at <ip> or <ip>" in w.run("report", "--from", r"C:\tools\case.json")
    assert w.attempt("--save", "-")[1].startswith("{")


def test_the_other_commands(w):
    w.geforce_and_intel()
    assert len(w.json("devices")["devices"]) == 2
    assert "OpenCL.lib" in w.json("sdk", status=1).text_of("link-library-missing")
    assert "GeForce GTX 1080" in w.run("report")


@pytest.mark.parametrize(("code", "problem", "words"), [(22, "warning", "is disabled (Code 22)"), (43, "error", "after a failure (Code 43)")])
def test_a_stopped_adapter_is_not_its_drivers_fault(w, code, problem, words):
    nvidia, _ = w.geforce_and_intel()
    w.driver(nvidia, "NVIDIA CUDA", devices=0)
    w.node_property(w.geforce, 3, 7, struct.pack("<I", code))
    assert words in w.json("scan", status=int(problem == "error")).only(f"{problem} adapter-stopped")


def test_only_the_first_component_of_an_adapter_without_a_value_counts(w):
    first, second, orphan, outranked = (w.driver(rf"C:\Downloads\{name}cl.dll", name) for name in ("first", "second", "orphan", "outranked"))
    w.geforce_and_intel()
    w.adopt(w.geforce, w.component("outranked", OpenCLDriverName=outranked))
    w.component("orphan", OpenCLDriverName=orphan)
    radeon, _ = w.adapter("VEN_1002&DEV_744C", "Radeon")
    w.adopt(radeon, w.component("audio"), w.component("first", OpenCLDriverName=first), w.component("second", OpenCLDriverName=second))
    report = w.json("scan", status=1)
    assert [name for entry in report["entries"] for name in entry["names"] if "Downloads" in name] == [first]
    assert "software component" in report.text_of("loader-misses-driver")


def test_a_virtual_machine_has_its_hosts_packages(w):
    w.driver(STORE.replace("DriverStore", "HostDriverStore") + r"\nv_dispi.inf_amd64_ffff\nvopencl64.dll", "NVIDIA CUDA")
    assert "HostDriverStore" in w.json("scan", status=1).only("error driver-unregistered")


def test_a_leftover_package_is_not_loaded(w):
    w.geforce_and_intel()
    w.driver(rf"{STORE}\nv_dispi.inf_amd64_ffff\nvopencl64.dll", "NVIDIA CUDA", at_load=rf"mark {STORE}\mark")
    assert [d["probe"]["state"] for d in w.json("scan")["drivers"] if d["id"] == "nvidia-2"] == ["not-run"]
    assert not w.file(rf"{STORE}\mark").exists()


def test_an_uncaught_exception_is_a_crash(w):
    w.values(VENDORS, {w.driver(rf"{PROGRAMS}\acmecl.dll", "Acme", at_platforms="throw"): 0})
    assert "uncaught C++ exception" in w.json("scan", status=1).only("error driver-crashes")


def test_openclon12_beside_a_gpus_own_driver(w):
    w.geforce_and_intel()
    w.values(VENDORS, {w.driver(rf"{PROGRAMS}\OpenCLOn12.dll", "OpenCLOn12", device="GeForce GTX 1080", type="gpu", vendor_id=0x10DE): 0})
    assert "Remove-AppxPackage" in w.json("scan").only("warning gpu-listed-twice")
    vendors = w.cygwin()
    w.run("fix", "--write")
    assert sorted(contents(vendors)) == ["intel.icd", "nvidia.icd"]


def test_the_32_bit_view_is_repaired_in_its_own_key(w):
    w.geforce_and_intel()
    key, path = VENDORS.replace("SOFTWARE", r"SOFTWARE\WOW6432Node"), rf"{PROGRAMS}\acmecl32.dll"
    image = bytearray((WINDOWS_BUILD / "fixtures/driver.dll").read_bytes())
    struct.pack_into("<H", image, struct.unpack_from("<I", image, 60)[0] + 4, 0x14C)
    w.put(path, bytes(image))
    w.values(key, {path: "0"})
    assert "other than REG_DWORD" in w.json("scan").only("warning icd-malformed")
    w.run("fix", "--write")
    assert f"{path}    REG_DWORD    0x0" in w.wine("reg", "query", key)[1] and not w.vendors_key()


def test_an_ordinary_prompt_is_sent_to_an_administrators(w):
    w.values(VENDORS, {w.driver(r"C:\Downloads\acmecl.dll", "Acme"): "0"})
    before = w.vendors_key()
    w.use_prompt("ordinary")
    assert "administrator's prompt" in Report(w.run("--json", status=1)).only("error icd-malformed")
    status, _, err = w.attempt("fix", "--write")
    assert status == 3 and "administrator's prompt" in err and w.vendors_key() == before


def test_a_failing_driver_is_watched(w):
    driver = w.driver(rf"{PROGRAMS}\acmecl.dll", "Acme", needs="debug no engine is usable; load acme-backend.dll")
    w.values(VENDORS, {driver: 0})
    text = w.json("scan", status=1).only("error driver-declines")
    assert "no engine is usable" in text and "load acme-backend.dll: not found" in text
    w.driver(driver, "Acme", at_platforms="crash")
    assert f"It crashed in {driver.lower()}" in w.json("scan", status=1).only("error driver-crashes")


def test_trace_sees_the_loader_the_drivers_and_the_faulting_module(w):
    program = w.put(r"C:\tools\lister.exe", (WINDOWS_BUILD / "fixtures/lister.exe").read_bytes())
    w.geforce_and_intel()
    seen = w.json("trace", "--json", "--", program)["program"]
    assert (seen["loader"], sorted(seen["drivers"]), seen["status"]) == (r"C:\tools\OpenCL.dll", ["intel-gpu", "nvidia"], 0)
    w.values(VENDORS, {w.driver(rf"{PROGRAMS}\acmecl.dll", "Acme", at_platforms="crash"): 0})
    assert "acmecl.dll" in w.json("trace", "--json", "--", program, status=1).text_of("driver-crashes")
