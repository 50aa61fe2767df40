"""devices, sdk, explain and report."""

import json
import os
import re
import shlex
import shutil
import socket
from xml.etree import ElementTree

import pytest

from machine import FIXTURES, NOBODY, SOURCE, Report, for_arm64, needs_root, require, system_library


def test_devices_agree_with_clinfo(m):
    m.entry("pocl.icd", "libpocl.so.2\n")
    raw = dict(re.findall(r"^\[POCL/0\]\s+(CL_\w+)\s+(.*)$", m.execute(["clinfo", "--raw"], OCL_ICD_VENDORS=m.vendors).stdout, re.M))
    [device] = m.json("devices")["devices"]
    for name in ("CL_DEVICE_NAME", "CL_DEVICE_MAX_COMPUTE_UNITS", "CL_DEVICE_LOCAL_MEM_SIZE", "CL_DEVICE_MAX_WORK_GROUP_SIZE"):
        assert str(device["properties"][name]) == raw[name].strip()
    assert "cl_khr_byte_addressable_store" in m.run("devices", "-v").stdout and "cl_khr_byte" not in m.run("devices").stdout


def test_devices_survive_a_driver_that_dies_on_a_property(m):
    m.registered("good", type="gpu", pci_bus=3, device_extensions="cl_khr_pci_bus_info cl_nv_device_attribute_query")
    m.registered("bad", at_property="crash")
    out = m.run("devices").stdout
    assert "bad device" in out and "CL_DEVICE_MAX_CLOCK_FREQUENCY" in out
    assert re.search(r"PCI address +0000:03:00.0\n +Compute capability +9.0\n +Index +platform 0, device 0 under ocl-icd", out)


def install_sdk(m):
    shutil.copytree("/usr/include/CL", m.root / "my sdk/include/CL")
    (m.root / "my sdk/lib").mkdir()
    (m.root / "my sdk/lib/libOpenCL.so").symlink_to(system_library("libOpenCL.so.1"))
    m.env["OPENCL_ROOT"] = str(m.root / "my sdk")


def test_the_flags_build_a_program_for_the_oldest_device(m):
    m.registered(version="OpenCL 1.1 old")
    install_sdk(m)
    report = m.json("sdk")
    assert (report["target_version"], report["trial"]) == (110, "ran")
    source = m.write("app.c", "#include <CL/cl.h>\nint main(void) { cl_uint n; return clGetPlatformIDs(0, 0, &n); }\n")
    built = m.execute(["cc", source, "-o", "app", *shlex.split(m.run("sdk", "--print", "flags").stdout)])
    assert (built.returncode, built.stderr) == (0, "")


def test_the_other_forms_and_cuda(m):
    m.registered(device_extensions="cl_nv_device_attribute_query")
    install_sdk(m)
    m.env["CUDA_HOME"] = str(m.write("cuda/include/cuda.h", "#define CUDA_VERSION 12040\n").parents[1])
    include = str(m.root / "my sdk/include")
    assert re.search(r"CUDA toolkit +12.4, .*\n.*sm_90 for acme device", m.run("sdk").stdout)
    assert json.loads(m.run("sdk", "--print", "vscode").stdout)["configurations"][0]["includePath"][1:] == [include, f"{m.root}/cuda/include"]
    assert include in "".join(ElementTree.fromstring(m.run("sdk", "--print", "msbuild").stdout).itertext())
    assert f'INTERFACE "{include}"' in m.run("sdk", "--print", "cmake").stdout


def test_an_incomplete_sdk(m):
    m.env["LIBRARY_PATH"] = str(m.write("sdk/libOpenCL.so", for_arm64(FIXTURES / "loader.so")).parent)
    report = m.json("sdk", status=1)
    assert report.problems() == ["error headers-missing", "error link-library-missing"] and "is for arm64" in report.text_of("link-library-missing")
    assert m.run("sdk", "--print", "flags", status=1).stdout == ""


@pytest.mark.parametrize("version", ["1.1", "1.2", "2.0", "3.0"])
def test_the_flags_compile_the_cpp_bindings(m, version):
    number = version.replace(".", "") + "0"
    targets = [f"-DCL_HPP_{name}_OPENCL_VERSION={number}" for name in ("TARGET", "MINIMUM")]
    require(m.execute(["c++", "-fsyntax-only", *targets, "-x", "c++", "/usr/include/CL/opencl.hpp"]).returncode == 0, f"An opencl.hpp that builds for {version}")
    m.registered(version=f"OpenCL {version} test")
    install_sdk(m)
    assert "CL/opencl.hpp, compiled with c++" in m.run("sdk").stdout


def test_bindings_that_do_not_compile_are_a_warning(m):
    install_sdk(m)
    m.write("my sdk/include/CL/opencl.hpp", "#error too old\n")
    assert "too old" in m.json("sdk").only("warning build-failed")


def test_cc_may_be_a_command_and_is_named_when_it_is_missing(m):
    install_sdk(m)
    assert "built with env gcc -O1" in m.run("sdk", CC="env gcc -O1").stdout
    assert "cannot run /gone/gcc, which CC" in m.json("sdk", status=1, CC="/gone/gcc").only("error build-failed")


def test_a_compiler_that_ties_programs_to_a_blind_loader(m):
    m.registered()
    install_sdk(m)
    m.write("tied/libOpenCL.so.1", (FIXTURES / "loader.so").read_bytes().replace(b".icd\0", b".xyz\0"))
    assert "saw no platform" in m.json("sdk", CC=f"cc -Wl,-rpath,{m.root}/tied").only("warning loader-misses-driver")


@pytest.mark.parametrize("before", ["", "find_package(OpenCL)"])
def test_the_cmake_form_builds_a_program_that_gets_the_usual_loader(m, before):
    require(shutil.which("cmake", path=m.env["PATH"]), "cmake")
    install_sdk(m)
    m.write("app/app.c", "#include <CL/cl.h>\nint main(void) { cl_uint n; return clGetPlatformIDs(0, 0, &n); }\n")
    m.write("app/CMakeLists.txt", f"cmake_minimum_required(VERSION 3.13)\nproject(app C)\n{before}\n" + m.run("sdk", "--print", "cmake", OPENCL_ROOT="my sdk").stdout
            + "add_executable(app app.c)\ntarget_link_libraries(app PRIVATE OpenCL::OpenCL)\n")
    built = m.execute(["sh", "-c", "cmake -S app -B out && cmake --build out && ldd out/app"])
    assert built.returncode == 0 and "my sdk" not in re.search("libOpenCL.so.1 => .*", built.stdout)[0], built.stderr


def test_a_trial_build_that_fails(m):
    install_sdk(m)
    m.write("my sdk/include/CL/cl.h", "#error cut short\n")
    assert "cut short" in m.json("sdk", status=1).only("error build-failed")


def test_explain_and_the_docs_know_every_code(m):
    doctor = m.shared / "icd-doctor"
    for row in Report(m.execute([doctor, "explain", "--json"]).stdout)["codes"]:
        out = m.execute([doctor, "explain", f"error[{row['code']}]:"]).stdout
        assert row["remedy"].split()[0] in out and max(map(len, out.splitlines())) <= 80
    assert m.execute([doctor, "explain", "nonsense"]).returncode == 2
    for page in ("findings", "gpus"):
        assert m.execute([doctor, "--generate", page]).stdout == (SOURCE / f"docs/{page}.md").read_text(), "run make docs"


def test_a_report_is_safe_to_post(m):
    host = socket.gethostname()
    m.registered(path=m.root / "home/libacme.so", device=f"{host} GPU-8f2c11aa-1111-2222-3333-444455556666 serial: 1324021000777")
    m.entry("dead.icd", "/home/robin/libx.so\n".encode("utf-16"))
    m.env |= {"USER": "casey", "LD_LIBRARY_PATH": "/scratch/casey/lib", "TOKEN": "s3cret"}
    for text in (m.run("report").stdout, json.dumps(m.json("report"))):
        assert "~/libacme.so" in text and re.search(r"LD_LIBRARY_PATH=/scratch/<name\d+>/lib", text)
        assert not re.search(r"casey|robin|s3cret|8f2c11aa|1324021000777", re.sub(r"\\+x00", "", text)) and (host == "localhost" or f"{host} GPU" not in text)


def test_a_report_hides_a_home_that_is_reached_through_a_link(m):
    m.driver(path=m.root / "gpfs/jane.smith/libacme.so")
    (m.root / "link").symlink_to(m.root / "gpfs/jane.smith")
    text = m.run("report", HOME=m.root / "link", LD_LIBRARY_PATH=m.root / "link").stdout
    assert "~/libacme.so" in text and "jane.smith" not in text


@needs_root
def test_a_report_hides_other_accounts(m):
    os.chown(m.registered(), NOBODY.pw_uid, -1)
    m.entry("theirs.icd", f"/data/{NOBODY.pw_name}/bin/libx.so\n")
    for text in (m.run("report").stdout, json.dumps(m.json("report"))):
        assert re.search(r"/data/<name\d+>/bin/libx.so", text) and NOBODY.pw_name not in text


@needs_root
def test_devices_and_each_say_which_driver_root_left_out(m):
    m.registered("good")
    os.chown(m.registered("theirs"), NOBODY.pw_uid, -1)
    assert "libtheirs.so" in m.json("devices").only("warning driver-untrusted")
    assert re.search("theirs +skipped: an ordinary user could replace it", m.run("isolate", "--each", "--", "true").stderr)
    assert "theirs is left out" in m.run("isolate", "--all", "--output", "only").stderr


def test_colour_and_plain_marks(m):
    m.registered()
    assert "\033[32m✓" in m.run("scan", "--color", "always").stdout
    assert m.run("scan", LANG="C").stdout.isascii()
