"""`trace` and `--app`: clinfo works, and one program does not."""

import os
import re

import signal
import subprocess

import pytest

from machine import Report, needs_root, replay, require


@pytest.fixture
def client(m):
    m.env["OCL_ICD_VENDORS"] = f"{m.vendors}/"
    return m.fixture("client", "bin/client")


def traced(m, *command, status=1, **env):
    """Each run is also saved and replayed."""
    report = Report(m.run("trace", "--json", "--save", m.root / "home/run.json", "--", *command, status=status, **env).stdout)
    report.expect_the_same_from(m.root / "home/run.json", int(any(problem.startswith("error") for problem in report.problems())))
    return report


def built(m, path, source, *flags):
    (m.root / path).parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["cc", "-w", "-Wno-implicit-function-declaration", "-x", "c", "-", "-x", "none", "-o", m.root / path, *map(str, flags)], input=source, text=True, check=True)
    return m.root / path


def first_command(m, report, code):
    return m.execute(["sh", "-c", next(f for f in report["findings"] if f["code"] == code)["commands"][0]])


def test_a_program_that_works_gets_one_line(m, client):
    m.registered(type="gpu")
    m.entry("stale.icd", "libgone.so\n")
    m.driver("spare")  # An error for scan, and nothing to a program that has its GPU.
    result = m.run("trace", "--", "sh", "-c", f"cat; {client}")
    assert (result.stdout, result.stderr) == ("1\n", "icd-doctor: client ran its kernels on acme device (acme).\n")


def test_a_failed_command_stays_failed(m, client):
    m.registered()
    assert m.run("trace", "--", "sh", "-c", f"{client}; exit 7", status=1).stderr.endswith("(acme). The command exited with status 7.\n")
    program = traced(m, "sh", "-c", f"{client}; exit 7")["program"]
    assert (program["status"], program["used_opencl"], len(program["requests"])) == (7, True, 1)
    assert m.json("trace", "--for", "1", "--", "sh", "-c", "sleep 60 & exit 3", status=1)["program"]["status"] == 3


def test_a_gpu_that_a_working_program_misses_is_a_warning(m, client):
    m.registered()
    m.driver("better", type="gpu")
    assert traced(m, client, status=0).problems() == ["warning driver-unregistered"]


def test_input_and_signals_are_the_programs_own(m, client):
    m.registered()
    result = subprocess.run(m.command("trace", "--", "sh", "-c", "cat; kill -SEGV $$"), input="words", env=m.env, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout) == (1, "words") and "never asked for OpenCL. It was killed by SIGSEGV" in result.stderr

@pytest.mark.parametrize("ending", ["--for", "Ctrl-C"])
def test_a_program_that_does_not_end_still_gets_its_diagnosis(m, client, ending):
    m.registered()
    options = ["--for", "3"] if ending == "--for" else []
    script = f"setsid {client} linger &" if options else f"exec {client} linger"
    with subprocess.Popen(m.command("trace", *options, "--", "sh", "-c", script), env=m.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                          start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as doctor:
        assert doctor.stdout.readline() == "1\n"
        if not options:
            os.killpg(doctor.pid, signal.SIGINT)
        assert "ran its kernels on acme device" in doctor.communicate(timeout=60)[1] and doctor.returncode == (0 if options else -signal.SIGINT)
    assert not m.leftovers() and not list((m.root / "tmp").iterdir())


def test_what_cannot_be_watched_is_told_from_what_never_asks(m, client):
    m.registered()
    assert traced(m, "ls", status=0)["program"]["used_opencl"] is False
    static = built(m, "bin/static", "int main() { return 0; }", "-static")
    for command, words in (([static], "linked statically"), (["sh", "-c", f"{static}; true"], "linked statically")):
        report = traced(m, *command, status=0)
        assert report["program"]["used_opencl"] is None and words in report.text_of("not-examined")
    m.registered(at_load="crash")
    assert "If static uses OpenCL" in traced(m, static, status=0).text_of("driver-crashes")


@needs_root
def test_a_set_uid_program_cannot_be_watched(m, client):
    program = m.write("bin/privileged", open("/bin/true", "rb").read(), 0o4755)
    m.become_user()
    assert "set-uid" in traced(m, program, status=0).text_of("not-examined")


def test_a_launchers_variable(m, client):
    m.registered()
    text = traced(m, "sh", "-c", f"OCL_ICD_VENDORS=/no/such {client}").only("error env-invalid")
    assert "/no/such" in text and "set in the program or its launcher" in text and "unset" not in text
    assert "An ordinary program here gets acme device" in m.run("trace", "--", "env", "OCL_ICD_VENDORS=/no/such", client, status=1).stderr


def test_a_limit_is_to_be_raised_where_it_was_lowered(m, client):
    m.registered(needs="map 9000000000")
    text = traced(m, "sh", "-c", f"ulimit -v 4000000; {client}").only("error limit-too-low")
    assert "its launcher lowers this limit" in text and "ulimit -v unlimited" not in text
    inherited = m.execute(["prlimit", "--as=4000000000:", *m.command("trace", "--json", "--", client)])
    assert "ulimit -v unlimited" in Report(inherited.stdout).only("error limit-too-low")


def test_a_program_that_takes_only_gpus(m, client):
    m.registered()
    assert "asks only for a GPU" in traced(m, client, "gpu").only("error device-type-missing")
    assert "asks only for a GPU" in traced(m, client, "lists", "gpu").only("error device-type-missing")


def test_a_program_that_stops_at_an_empty_platform(m, client):
    m.registered("good")
    m.registered("idle", path=m.lib / "libMesaOpenCL.so.1", devices=0)
    report = traced(m, client, "strict")
    assert "stops at idle, a platform without a device" in report.only("error wrong-platform")
    assert first_command(m, report, "wrong-platform").returncode == 0
    assert not traced(m, client, status=0).problems()
    m.registered("idle-too", path=m.lib / "libRusticlOpenCL.so.1", devices=0)
    assert traced(m, client, "picky").problems() == ["error device-not-used"]  # It went on past the first.


def test_a_program_that_takes_the_first_platform(m, client):
    m.entry("a.icd", ""), m.entry("b.icd", "")
    for name, kind in zip(os.listdir(m.vendors), ("cpu", "gpu")):  # In the order that the loader meets them.
        m.registered(name[0], type=kind)
    report = traced(m, client, "first", status=0, OCL_ICD_PLATFORM_SORT="none")
    assert re.search(r"looks only at \w, and so misses", report.only("warning wrong-platform"))


def test_a_kernel_that_does_not_build(m, client):
    m.registered()
    text = traced(m, client, "bad-kernel").only("error program-build-failed")
    assert "vendor_only" in text and "own kernel builds there" in text


def test_a_driver_that_builds_nothing_is_not_the_programs_fault(m, client):
    m.registered(build_options="-Dpattern=(")
    report = traced(m, client, "bad-kernel")
    assert report.problems() == ["error kernel-failed"] and "authors" not in report.text_of("program-build-failed")


def test_a_driver_that_only_computes_wrongly_does_not_excuse_a_build(m, client):
    m.registered(reads_nothing=1)
    report = traced(m, client, "bad-kernel")
    assert sorted(report.problems()) == ["error program-build-failed", "error wrong-results"]
    assert "vendor_only" in report.text_of("program-build-failed") and "own kernel" not in report.text_of("program-build-failed")


@pytest.mark.parametrize(("habit", "feature"), [("doubles", "fp64"), ("halves", "fp16"), ("images", "images")])
def test_a_feature_that_the_device_lacks(m, client, habit, feature):
    m.registered(images=0)
    assert f"{feature}, which acme device lacks" in traced(m, client, habit).only("error device-lacks-feature")


def test_a_device_that_is_seen_and_not_used(m, client):
    m.registered()
    assert "saw acme device, and chose not to use it" in traced(m, client, "picky").only("error device-not-used")
    assert not traced(m, "clinfo", "-l", status=0).problems()


@pytest.mark.parametrize(("name", "version", "is_suspect"), [("client", "1.2", True), ("client", "3.0", False), ("darktable", "1.2", False)])
def test_the_version_is_suspected_only_where_it_can_be_the_reason(m, client, name, version, is_suspect):
    m.registered(version=f"OpenCL {version} test")
    program = client.rename(client.with_name(name))
    assert ("may need a later one" in traced(m, program, "picky", "version").only("error device-not-used")) == is_suspect


def test_the_first_call_that_fails(m, client):
    m.registered(largest_buffer=1 << 30)
    assert "CL_MEM_OBJECT_ALLOCATION_FAILURE (-4) from clCreateBuffer" in traced(m, client, "huge-buffer").only("error program-call-failed")


def test_a_crash_is_placed_even_in_a_launchers_child(m, client):
    m.registered(at_build="crash")
    assert "was killed by SIGILL in clBuildProgram on acme device" in traced(m, "sh", "-c", f"{client}; true").text_of("program-crashes")


def test_a_bad_end_after_the_kernels_ran_is_told(m, client):
    m.registered()
    assert m.run("trace", "--", client, "fails", status=1).stderr.endswith("(acme). It exited with status 1.\n")
    assert "killed by SIGABRT between its OpenCL calls" in traced(m, client, "crashes").only("error program-crashes")
    assert "SIGABRT between" in traced(m, "sh", "-c", f"{client} crashes; exit $?").only("error program-crashes")


def test_a_program_that_gives_up_though_no_call_failed(m, client):
    m.registered()
    assert "asked none of them for a device" in traced(m, client, "by-name").only("error device-not-used")
    assert "gave up before its first kernel" in traced(m, client, "gives-up").only("warning device-not-used")


@pytest.mark.parametrize("script", ["clinfo -l; {0} gpu; clinfo", "{0}; {0} gpu", "{0}; {0} gpu; true", "{0} gpu; {0}; false"])
def test_a_process_that_works_does_not_hide_one_that_fails(m, client, script):
    m.registered()
    assert traced(m, "sh", "-c", script.format(client)).problems() == ["error device-type-missing"]


def test_a_first_try_that_fails_is_no_trouble_if_the_next_works(m, client):
    m.registered()
    assert not traced(m, "sh", "-c", f"{client} gpu || {client}", status=0).problems()


def test_a_program_that_hangs_or_is_left_running_has_not_crashed(m, client):
    once = m.write("once", f"#!/bin/sh\n! mkdir {m.root}/stalled || sleep 20\n", 0o755)  # Only the program's build stalls.
    m.registered(at_build=f"run {once}")
    assert "still in clBuildProgram" in m.json("trace", "--for", "6", "--", client).only("warning driver-hangs")
    (m.root / "stalled").rmdir()
    out = m.run("trace", "--", "sh", "-c", f"{client} >/dev/null 2>&1 & echo $!; sleep 5")
    os.kill(int(out.stdout), signal.SIGKILL)
    assert "still running in the background" in out.stderr and "died" not in out.stderr


def test_a_launcher_that_removes_its_entries_afterwards(m, client):
    m.registered()
    m.registered("other", at_load="crash")
    assert "ran its kernels on acme device (acme).\n" in m.run("trace", "--", *m.command("isolate", "acme", "--", client)).stderr


@needs_root
def test_a_sandbox_with_its_own_temporary_directory(m, client):
    hide = f'import ctypes, os; ctypes.CDLL(None).mount(b"none", b"{m.root}/tmp", b"tmpfs", 0, None); os.execv("/bin/true", ["true"])'
    assert "hides the temporary directory" in traced(m, "unshare", "--mount", "/usr/bin/python3", "-c", hide, status=0).text_of("not-examined")


def test_an_opened_loader_that_lacks_a_function(m, client):
    m.registered()
    old = built(m, "old/libOpenCL.so.1", "int clGetPlatformIDs() { return 0; }", "-shared", "-fPIC")
    program = built(m, "bin/opener", f'#include <dlfcn.h>\nint main() {{ return !dlsym(dlopen("{old}", RTLD_NOW), "clSVMAlloc"); }}')
    assert "lacks the function clSVMAlloc" in traced(m, program).text_of("program-lacks-loader")


def test_a_name_that_nothing_has(m, client):
    m.registered()
    program = built(m, "bin/opener", '#include <dlfcn.h>\nint main() { return !dlopen("libOpenCL.so.2", RTLD_NOW); }')
    text = traced(m, program).only("error program-lacks-loader")
    assert "opens libOpenCL.so.2, which cannot be found" in text and "ln -s" in text


@pytest.mark.parametrize(("flags", "words"), [([], "the function cl"), (["OPENCL_0.9 { *; };"], "version OPENCL_1.0")])
def test_a_loader_that_is_too_old(m, client, flags, words):
    m.registered()
    script = [f"-Wl,--version-script={m.write('old.map', text)}" for text in flags]
    built(m, "lib/libOpenCL.so.1", 'const char* at = "/etc/OpenCL/vendors"; int clGetPlatformIDs() { return 0; }', "-shared", "-fPIC", "-Wl,-soname,libOpenCL.so.1,-z,now", *script)
    assert words in traced(m, client, LD_BIND_NOW=1).text_of("program-lacks-loader")
    assert words in m.json("scan", "--app", client, status=1).text_of("program-lacks-loader")


def test_a_library_of_the_programs_own_keeps_a_driver_from_loading(m, client):
    def part(path, version):
        return built(m, path, "int part() { return 0; }", "-shared", "-fPIC", f"-Wl,-soname,libpart.so,--version-script={m.write('map', version + ' { *; };')}")

    built(m, "driver/outer.so", "int fixture_outer() { return part(); }", "-shared", "-fPIC", "-Wl,-rpath,$ORIGIN", part("driver/libpart.so", "NEW"))
    m.registered(path="driver/libacme.so", fixture="needy.so")
    own = part("app/libpart.so", "OLD")
    program = built(m, "app/solver", "int main() { unsigned n = 0; clGetPlatformIDs(0, 0, &n); return !n; }", "-Wl,--no-as-needed,-rpath,$ORIGIN", own, "-lOpenCL")
    assert not m.json("scan").problems()
    for report in (traced(m, program), m.json("scan", "--app", program, status=1)):
        assert f"The program puts {own} ahead of" in report.only("error dependency-missing")
        assert first_command(m, report, "dependency-missing").returncode == 0


def test_a_built_in_loader(m, client):
    m.registered()
    source = """#include <dlfcn.h>
        const char* usual = "/etc/OpenCL/vendors/"; char* getenv();
        int main(int n, char** words) {
            getenv("OCL_ICD_VENDORS");
            void* (*lookup)() = dlsym(dlopen(words[1], RTLD_NOW), "clGetExtensionFunctionAddress");
            void*** platform; void* device;
            ((int (*)())lookup("clIcdGetPlatformIDsKHR"))(1, &platform, 0);
            return ((int (*)())(*platform)[2])(platform, 4L, 1, &device, 0) != 0;
        }"""
    program = built(m, "bin/booster", source)
    report = traced(m, program, m.lib / "libacme.so")
    assert report["program"]["loader"] == str(program) and report.problems() == ["error device-type-missing"]
    assert m.json("scan", "--app", program)["loaders"][0]["probe"]["detail"] == "it is built into the program"


def test_app_says_what_it_did_not_check(m, client):
    m.registered()
    out = m.run("scan", "--app", "/bin/ls").stdout
    assert "no problems" not in out and "trace" in out
    assert "was not run" in m.json("scan", "--app", client).text_of("not-examined")
    built(m, "package/cv2.abi3.so", 'const char* names[] = {"libOpenCL.so", "libOpenCL.so.1"};', "-shared", "-fPIC")
    assert "OpenCV was not run" in m.json("scan", "--app", m.root / "package").text_of("not-examined")


def test_real_pyopencl(m, client):
    require(m.execute(["/usr/bin/python3", "-c", "import pyopencl"]).returncode == 0, "pyopencl")
    m.entry("pocl.icd", "libpocl.so.2\n")
    script = """import os, sys, pyopencl as cl
os.environ.update(word.split("=") for word in sys.argv[1:])
context = cl.create_some_context(False)
cl.Program(context, "kernel void nothing() {}").build().nothing(cl.CommandQueue(context), (1,), None).wait()"""
    assert re.search(r"(^|\n)icd-doctor: pyopencl ran its kernels on .* \(pocl\).\n$", m.run("trace", "--", "/usr/bin/python3", "-c", script).stderr)
    assert "POCL_DEVICES hides" in traced(m, "/usr/bin/python3", "-c", script, "POCL_DEVICES=none").only("error env-hides-drivers")
    report = traced(m, "/usr/bin/python3", "-c", script, PYOPENCL_CTX="nvidia")
    assert first_command(m, report, "device-not-used").returncode == 0
    assert "pyopencl was not run" in m.json("scan", "--app", "/usr/bin/python3").text_of("not-examined")


def test_a_plug_in_or_a_program_that_cannot_start_without_a_loader(m, client):
    m.registered()
    absent = built(m, "gone/libOpenCL.so.7", "int clGetPlatformIDs() { return 0; }", "-shared", "-fPIC", "-Wl,-soname,libOpenCL.so.7")
    plug_in = built(m, "app/plugin.so", "int start() { return clGetPlatformIDs(); }", "-shared", "-fPIC", absent)
    host = built(m, "app/host", f'#include <dlfcn.h>\nint main() {{ dlopen("{plug_in}", RTLD_NOW); }}')
    linked = built(m, "app/linked", "int main() { return clGetPlatformIDs(); }", absent)
    assert "plugin.so needs libOpenCL.so.7" in traced(m, host).only("error program-lacks-loader")
    assert "linked needs libOpenCL.so.7" in traced(m, "sh", "-c", f"{linked}; exit $?").only("error program-lacks-loader")
    assert not traced(m, "env", f"LD_LIBRARY_PATH={absent.parent}", host, status=0).problems()


def test_a_program_that_looks_for_opencl_by_itself(m, client):
    m.driver()
    assert "If it looks for OpenCL by itself" in traced(m, "sh", "-c", f"ls {m.vendors}/*.icd").only("error driver-unregistered")
    assert traced(m, "true", status=0).problems() == ["warning driver-unregistered"]


def test_a_driver_that_ends_only_this_program(m, client):
    m.registered("good")
    for step in ("at_load", "at_platforms"):
        m.registered("clash", **{step: "crash-beside libclash.so.1"})
        library = built(m, "bin/libclash.so.1", "", "-shared", "-Wl,-soname,libclash.so.1")
        program = built(m, "bin/program", "int main() { unsigned n; return clGetPlatformIDs(0, 0, &n); }", "-Wl,-z,now,--no-as-needed,-rpath,$ORIGIN", library, "-lOpenCL")
        report = traced(m, program)
        assert "while its loader was starting clash" in report.only("error program-crashes") and first_command(m, report, "program-crashes").returncode == 0


def test_many_processes_with_many_variables(m, client):
    m.registered()
    variables = {f"MODULE_{i}": "x" * 400 for i in range(100)}
    report = traced(m, "sh", "-c", f"for i in $(seq 150); do STEP=$i {client} by-name; done; {client} bad-kernel", **variables)
    assert report.problems() == ["error program-build-failed"] and not report["program"]["unwatched"]


def test_a_full_record_blames_nobody(m, client):
    m.registered()
    flood = f'for i in $(seq 150); do PAD=$i$BULK {client} by-name; done; {client} bad-kernel'
    report = traced(m, "sh", "-c", flood, BULK="x" * 30000)
    assert not report.problems() and "filled the record" in report.text_of("not-examined")


def test_app_follows_env_and_system_libraries(m, client):
    m.registered()
    script = m.write("bin/script", f"#!/usr/bin/env -S -u HOME A=b {client} --option\n", 0o755)
    assert "script was not run" in m.json("scan", "--app", script).text_of("not-examined")

def test_wrong_usage(m):
    assert "name the program" in m.run("trace", status=2).stderr
    assert "cannot run nonesuch" in m.run("trace", "--", "nonesuch", status=2).stderr
