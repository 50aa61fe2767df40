"""The Windows build under Wine."""

import os
import pty
import re
import select
import struct
import subprocess
import tty

import pytest

from machine import SOURCE, Report, processes_with, snapshot
from windows import FIXED_ADDRESSES, PROGRAMS, STORE, SYSTEM_LOADER, VENDORS, WINDOWS_BUILD, booted, contents, posix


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
    assert status == 0 and "for Cygwin programs" in err and "/cygdrive/c/cygwin64/テスト" in out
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


def for_32_bits(content):
    image = bytearray(content)
    struct.pack_into("<H", image, struct.unpack_from("<I", image, 60)[0] + 4, 0x14C)
    return bytes(image)


def test_the_32_bit_view_is_repaired_in_its_own_key(w):
    w.geforce_and_intel()
    key, path = VENDORS.replace("SOFTWARE", r"SOFTWARE\WOW6432Node"), rf"{PROGRAMS}\acmecl32.dll"
    w.put(path, for_32_bits((WINDOWS_BUILD / "fixtures/driver.dll").read_bytes()))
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


NVIDIA, INTEL = "NVIDIA CUDA", "Intel(R) OpenCL HD Graphics"
APP = PROGRAMS + r"\App"


def lister(w, folder=APP):
    return w.put(folder + r"\lister.exe", (WINDOWS_BUILD / "fixtures/lister.exe").read_bytes())


def old_loader(w, path):
    """It reads no adapter's key."""
    content = (WINDOWS_BUILD / "fixtures/loader.dll").read_bytes()
    for encoding in ("ascii", "utf-16-le"):
        content = content.replace("OpenCLDriverName".encode(encoding), "NoSuchDriverName".encode(encoding))
    return w.put(path, content)


def test_trace_sees_the_loader_the_drivers_and_the_faulting_module(w):
    w.geforce_and_intel()
    seen = w.json("trace", "--json", "--", lister(w))["program"]
    assert (seen["loader"].lower(), sorted(seen["drivers"]), seen["status"]) == (SYSTEM_LOADER.lower(), ["intel-gpu", "nvidia"], 0)
    w.values(VENDORS, {w.driver(rf"{PROGRAMS}\acmecl.dll", "Acme", at_platforms="crash"): 0})
    assert "acmecl.dll" in w.json("trace", "--json", "--", lister(w), status=1).text_of("driver-crashes")


@pytest.mark.parametrize("prompt", ["elevated", "ordinary"])
def test_trace_sees_the_calls_of_a_launchers_child(w, prompt):
    w.geforce_and_intel()
    w.use_prompt(prompt)
    launcher = w.put(r"C:\tools\launch.bat", f'@start /b "" "{lister(w)}" no_such_type\r\n')
    assert "no_such_type" in w.json("trace", "--json", "--", launcher, status=1).only("error program-build-failed")


@pytest.mark.parametrize("prompt", ["elevated", "ordinary"])
def test_a_native_program_gets_only_the_named_drivers_in_order(w, prompt):
    w.geforce_and_intel()
    w.values(VENDORS, {w.driver(rf"{PROGRAMS}\acmecl.dll", "Acme", at_platforms="crash"): 0})
    w.driver(PROGRAMS + r"\日本\unregistered.dll", "Extra")
    before = w.vendors_key()
    w.use_prompt(prompt)
    assert w.run("isolate", "intel-gpu", "nvidia", "--", lister(w)).splitlines() == [INTEL, NVIDIA]
    assert w.run("isolate", "nvidia", "intel-gpu", "--", lister(w)).splitlines() == [NVIDIA, INTEL]
    assert w.run("isolate", "--each", "--", lister(w)).splitlines() == [INTEL, NVIDIA]
    old_loader(w, APP + r"\OpenCL.dll")
    assert w.wine(*w.prompt, r"C:\tools\icd-doctor.exe", "isolate", "unregistered", "nvidia", "--search", PROGRAMS, "--", lister(w))[1].splitlines() == ["Extra", NVIDIA]
    assert w.vendors_key() == before


def old_loader_beside_the_program(w):
    old_loader(w, APP + r"\OpenCL.dll")
    return ["trace", "--json", "--", lister(w)], "wrong-dll"


def old_loader_under_app(w):
    old_loader(w, APP + r"\OpenCL.dll")
    return ["scan", "--app", lister(w)], "wrong-dll"


def own_copy_of_a_drivers_dll(w):
    """Only the program's copy brings inner.dll, which the driver cannot bear."""
    w.values(VENDORS, {w.driver(PROGRAMS + r"\Acme\acmecl.dll", "Acme", type="gpu", shy_of="inner.dll"): 0})
    w.fixture("layer", PROGRAMS + r"\Acme\helper.dll")
    w.fixture("outer", APP + r"\helper.dll")
    w.fixture("inner", APP + r"\inner.dll")
    return ["trace", "--json", "--", lister(w), "helper.dll"], "wrong-dll"


def unregistered_driver(w):
    w.driver(PROGRAMS + r"\Acme\acmecl.dll", "Acme")
    return ["scan"], "driver-unregistered"


def crashing_driver(w):
    w.values(VENDORS, {w.driver(rf"{PROGRAMS}\acmecl.dll", "Acme", at_platforms="crash"): 0})
    return ["scan"], "driver-crashes"


def test_explain_gives_no_linux_remedy(w):
    only_on_linux = {"mount-missing", "device-permission", "device-node-missing", "kernel-module", "cache-unusable"}
    rows = [row for row in w.json("explain")["codes"] if row["code"] not in only_on_linux]
    linux = "/etc/|kernel log|package that holds|Rusticl|RUSTICL|printf|root|ocl-icd-opencl-dev"
    assert len(rows) > 40 and [row["code"] for row in rows if re.search(linux, row["remedy"])] == []


@pytest.mark.parametrize("fault", [old_loader_beside_the_program, old_loader_under_app, own_copy_of_a_drivers_dll, unregistered_driver, crashing_driver])
def test_every_printed_command_runs_and_cures(w, fault):
    w.geforce_and_intel()
    w.use_prompt("elevated")
    arguments, code = fault(w)
    report = w.json(*arguments, status=1)
    assert not re.search("--pid|sudo|kernel's log|package that holds", report.only(f"error {code}"))
    for command in [command for finding in report["findings"] if finding["code"] == code for command in finding["commands"]]:
        result = w.wine(*w.prompt, "cmd", "/c", w.put(r"C:\tools\typed.bat", f"@set OCL_ICD_VENDORS=\r\n@{command}\r\n"))
        assert result[0] == 0, (command, result)
    assert not w.json(*arguments).problems()


def test_commands_are_spelled_for_the_shell_that_started_it(w):
    w.geforce_and_intel()
    old_loader(w, APP + r"\OpenCL.dll")
    for shell, command in {"pwsh": f"Rename-Item -LiteralPath '{APP}", "bash": f"mv '{APP}"}.items():
        parent = w.put(rf"C:\tools\{shell}.exe", (WINDOWS_BUILD / "fixtures/prompt.exe").read_bytes())
        assert command in w.wine(parent, "elevated", r"C:\tools\icd-doctor.exe", "--app", lister(w))[1]


def test_a_loader_beside_icd_doctor_is_nobodys(w):
    w.geforce_and_intel()
    stray = old_loader(w, r"C:\tools\OpenCL.dll")
    report = w.json("scan")
    w.file(stray).unlink()
    assert not report.problems() and [loader["path"].lower() for loader in report["loaders"]] == [SYSTEM_LOADER.lower()]


def test_a_program_that_cannot_start_is_told_which_dll_it_lacks(w):
    program = w.put(APP + r"\player.exe", (WINDOWS_BUILD / "fixtures/lister.exe").read_bytes().replace(b"KERNEL32.dll", b"codec932.dll"))
    assert "codec932.dll, which is missing" in w.json("trace", "--json", "--", program, status=1).only("error dependency-missing")


def test_a_program_is_left_as_it_would_be(w):
    w.geforce_and_intel()
    assert w.run("trace", lister(w), r"C:\windows\system32\version.dll").splitlines() == [NVIDIA, INTEL]
    w.put(r"C:\tools\show.bat", "@echo %1\r\n")
    assert w.wine(r"C:\tools\icd-doctor.exe", "isolate", "nvidia", "--", r"C:\tools\show", "x&y")[:2] == (0, '"x&y"\n')


def compiled(w, name, source, *flags):
    w.put(rf"{APP}\{name}.c", "#include <windows.h>\nint clGetPlatformIDs(), clFutureCall(), count;\n" + source)
    subprocess.run(["x86_64-w64-mingw32-gcc", f"{name}.c", "-o", name, *flags], cwd=w.file(APP), check=True)
    return rf"{APP}\{name}"


def import_library(w, option):
    w.put(APP + r"\cl.def", "LIBRARY OpenCL.dll\nEXPORTS\nclGetPlatformIDs\nclFutureCall\n")
    subprocess.run(["x86_64-w64-mingw32-dlltool", "-d", "cl.def", option, "cl.a"], cwd=w.file(APP), check=True)
    return "cl.a"


def test_a_dll_that_starts_opencl_before_the_watcher_gets_no_blame(w):
    w.geforce_and_intel()
    compiled(w, "early.dll", "int DllMain() { if (!count) clGetPlatformIDs(0, 0, &count); return 1; } int found() { return count; }", "-shared", import_library(w, "-l"))
    program = compiled(w, "early.exe", "int found(); int main() { return !found(); }", "early.dll")
    status, _, said = w.attempt("trace", program)
    assert status == 0 and "its calls were not seen" in said, said
    status, _, said = w.attempt("isolate", "--each", "--", program)
    assert status == 1 and "could not be kept" in said, said


def test_a_delay_loaded_function_that_is_missing_is_named(w):
    w.geforce_and_intel()
    program = compiled(w, "late.exe", "int main() { clGetPlatformIDs(0, 0, &count); return clFutureCall(); }", import_library(w, "-y"))
    assert "lacks clFutureCall" in w.json("trace", "--json", "--", program, status=1).only("error dependency-missing")


def test_a_wheels_own_loader_and_an_unactivated_conda_environment(w):
    w.geforce_and_intel()
    python = lister(w, PROGRAMS + r"\env")
    python = w.put(PROGRAMS + r"\env\python.exe", w.file(python).read_bytes().replace("OpenCL".encode("utf-16-le"), "Nobody".encode("utf-16-le")))
    w.put(PROGRAMS + r"\env\conda-meta\history", "")
    loader = w.fixture("loader", PROGRAMS + r"\env\Lib\site-packages\pyopencl.libs\opencl-9c0d.dll")
    w.put(PROGRAMS + r"\env\Lib\site-packages\pyopencl\cl.def", "LIBRARY opencl-9c0d.dll\nEXPORTS\nclGetPlatformIDs\n")
    subprocess.run("x86_64-w64-mingw32-dlltool -d cl.def -l cl.a && x86_64-w64-mingw32-gcc -shared -u clGetPlatformIDs -o _cl.pyd cl.a",
                   shell=True, cwd=w.file(PROGRAMS + r"\env\Lib\site-packages\pyopencl"), check=True)
    w.put(PROGRAMS + r"\env\Library\etc\OpenCL\vendors\pocl.icd", w.driver(PROGRAMS + r"\env\Library\bin\pocl.dll", "PoCL"))
    report = w.json("scan", "--app", python)
    assert report["loaders"][0]["path"] == loader and "conda activate" in report.only("warning loader-misses-driver")


def test_a_32_bit_program_gets_a_verdict_from_the_files(w):
    w.geforce_and_intel()
    program = w.put(APP + r"\old.exe", for_32_bits(w.file(lister(w)).read_bytes()))
    assert "no 32-bit OpenCL.dll" in w.json("scan", "--app", program, status=1).only("error program-lacks-loader")
    w.put(APP + r"\OpenCL.dll", for_32_bits((WINDOWS_BUILD / "fixtures/loader.dll").read_bytes()))
    assert "no 32-bit driver is registered" in w.json("scan", "--app", program, status=1).only("error wrong-architecture")


def test_an_older_package_is_offered_for_rolling_back(w):
    nvidia, _ = w.geforce_and_intel()
    w.driver(nvidia, NVIDIA, at_platforms="crash")
    w.put(rf"{STORE}\nv_dispi.inf_amd64_ffff\nv_dispi.inf", "[Version]\r\nDriverVer=01/02/2023,31.0.15.2849\r\n")
    assert re.search("31.0.15.2849.*Roll Back Driver", w.json("scan", status=1).text_of("driver-crashes"))


def test_in_a_window_of_its_own_it_offers_the_repair_and_waits(w):
    w.geforce_and_intel()
    driver = w.driver(PROGRAMS + r"\Acme\acmecl.dll", "Acme")
    ours, theirs = pty.openpty()
    tty.setraw(theirs)
    window = subprocess.Popen(["setsid", "--ctty", "--wait", *FIXED_ADDRESSES, "wine", r"C:\tools\icd-doctor.exe"], env=w.env, stdin=theirs, stdout=theirs, stderr=theirs)
    for question, answer in ((b"y/N", b"y\r"), (b"Enter", b"\r")):
        shown = b""
        while question not in shown:
            assert select.select([ours], [], [], 120)[0], shown
            shown += os.read(ours, 1 << 16)
        assert window.poll() is None
        os.write(ours, answer)
    window.wait(60)
    assert driver in w.vendors_key()[0]
    assert "Usage" in w.wine(r"C:\tools\icd-doctor.exe", "/?")[1]
