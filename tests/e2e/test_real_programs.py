"""`trace` over real programs, each healthy and broken. Watching must change neither their output nor their status."""

import shutil
import subprocess

import pytest

from machine import BUILD, Report, require
from test_trace import built, traced

PYTHON = "/usr/bin/python3"
WHEELS = BUILD / "labs/wheels"
WORKERS = """import multiprocessing, sys
import pyopencl as cl

def work(number):
    context = cl.create_some_context(False)
    queue, out = cl.CommandQueue(context), bytearray(4)
    buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4)
    cl.Program(context, "kernel void fill(global int* out) { *out = 7; }").build().fill(queue, (1,), None, buffer)
    cl.enqueue_copy(queue, out, buffer)
    return out[0]

if __name__ == "__main__":
    if "early" in sys.argv:
        work(0)
    with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
        print(pool.map(work, [1, 2], 1))
"""
AXPY = """#include <clblast_c.h>
int main() {
    cl_platform_id platform; cl_device_id device; float x[64] = {3};
    if (clGetPlatformIDs(1, &platform, 0) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, 0)) return 1;
    cl_context context = clCreateContext(0, 1, &device, 0, 0, 0);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, 0);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof x, x, 0);
    return %s || clEnqueueReadBuffer(queue, buffer, 1, 0, sizeof x, x, 0, 0, 0) || printf("%%g", x[0]) < 0;
}"""
FILL = """const char* source = "kernel void fill(global float* out) { *out = 7; }"; cl_program program = clCreateProgramWithSource(context, 1, &source, 0, 0);
    clBuildProgram(program, 0, 0, 0, 0, 0); cl_kernel kernel = clCreateKernel(program, "fill", 0); clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clEnqueueTask(queue, kernel, 0, 0, 0);"""
# The wheel's PoCL 3.0 builds nothing on a processor that its LLVM calls "generic", such as Zen 5, and has no switch for the
# name. It copies that name with strncpy, so this gives it one that every x86-64 processor can run.
KNOWN_PROCESSOR = """#include <string.h>
char* strncpy(char* to, const char* from, size_t size) {
    stpncpy(to, size == 7 && !strncmp(from, "generic", 7) ? "x86-64" : from, size);
    return to;
}"""


@pytest.fixture(autouse=True)
def pocl(m):
    m.entry("pocl.icd", "libpocl.so.2\n")
    m.env["OCL_ICD_VENDORS"] = f"{m.vendors}/"


def expect_health(m, *command, **env):
    plain = m.execute(command, 600, **env)
    watched = m.execute(m.command("trace", "--save", m.root / "home/run.json", "--", *command), 600, **env)
    assert (watched.returncode, watched.stdout) == (0, plain.stdout) and plain.returncode == 0, plain.stderr + watched.stderr
    assert " ran its kernels on " in watched.stderr.splitlines()[-1] and "\nerror[" not in watched.stderr and "\nwarning[" not in watched.stderr


def expect_the_variable_named(m, *command, **env):
    plain = m.execute(command, POCL_DEVICES="none", **env)
    report = traced(m, *command, POCL_DEVICES="none", **env)
    assert report["program"]["status"] == plain.returncode and "POCL_DEVICES hides" in report.text_of("env-hides-drivers")


@pytest.fixture(params=["Debian's", "wheel"])
def python(request, m):
    require(m.execute([PYTHON, "-c", "import pyopencl"]).returncode == 0, "pyopencl")
    if request.param == "wheel":
        require((WHEELS / "pyopencl").is_dir(), "pyopencl's wheel, which `make wheels` fetches,")
        (m.vendors / "pocl.icd").unlink()
        m.env["PYTHONPATH"] = str(WHEELS)
        m.env["LD_PRELOAD"] = str(built(m, "lib/known-processor.so", KNOWN_PROCESSOR, "-shared", "-fPIC", "-fno-builtin"))
    return [PYTHON, m.write("workers.py", WORKERS)]


def test_pyopencl(m, python):
    expect_health(m, *python, "fork")
    expect_health(m, *python, "spawn")
    expect_the_variable_named(m, *python, "fork")


def test_pyopencl_that_forks_too_late(m, python):
    expect_health(m, *python, "spawn", "early")
    text = m.json("trace", "--for", "10", "--", *python, "fork", "early", status=1).only("error program-forks")
    assert "never came out of" in text and 'set_start_method("spawn")' in text


def test_isolate_tells_of_a_wheels_own_driver(m):
    require((WHEELS / "pyopencl").is_dir(), "pyopencl's wheel")
    m.write("venv/pyvenv.cfg", "")
    for link, target in (("venv/bin/python3", PYTHON), (f"venv/lib/{m.execute(['realpath', PYTHON]).stdout.split('/')[-1].strip()}/site-packages", WHEELS)):
        (m.root / link).parent.mkdir(parents=True)
        (m.root / link).symlink_to(target)
    m.registered()
    assert ".libs/pocl.icd, which no variable can leave out" in m.run("isolate", "acme", "--", m.root / "venv/bin/python3", "-V").stderr


def test_ffmpeg(m):
    require(shutil.which("ffmpeg"), "ffmpeg")
    blur = ["ffmpeg", "-v", "error", "-init_hw_device", "opencl=ocl", "-filter_hw_device", "ocl", "-f", "lavfi", "-i", "testsrc=s=32x32:d=0.04",
            "-vf", "format=rgba,hwupload,avgblur_opencl,hwdownload,format=rgba", "-f", "md5", "-"]
    expect_health(m, *blur)
    expect_the_variable_named(m, *blur)
    m.registered("second")
    assert "-init_hw_device opencl=ocl:0.0" in traced(m, *blur).only("error device-not-used")
    assert traced(m, "ffmpeg", "-version", status=0)["program"]["used_opencl"] is False


def test_hashcat(m):
    require(shutil.which("hashcat"), "hashcat")
    crack = ["hashcat", "--quiet", "--potfile-disable", "--self-test-disable", "-O", "-n1", "-u1", "--force", "-a3", "-m0", "0cc175b9c0f1b6a831c399e269772661", "?l"]
    expect_health(m, *crack)
    expect_the_variable_named(m, *crack)


def test_darktable(m):
    require(shutil.which("darktable-cltest"), "darktable")
    report = traced(m, "darktable-cltest", status=0)
    assert "By default darktable uses no CPU device" in report.only("warning device-not-used")
    assert report["program"]["status"] == m.execute(["darktable-cltest"]).returncode
    m.registered(type="gpu", images=0)
    m.write("home/.config/darktable/darktablerc", "opencl=FALSE\n")
    text = traced(m, "darktable-cltest").only("error program-setting")
    assert "opencl=FALSE" in text and "opencl=TRUE" in text and "clplatform_" not in text


def test_clblast(m):
    require(subprocess.run(["cc", "-E", "-xc", "-"], input=b"#include <clblast_c.h>", capture_output=True, check=False).returncode == 0, "CLBlast")
    program = built(m, "bin/scale", AXPY % "CLBlastSscal(64, 2, buffer, 0, 1, &queue, 0)", "-lclblast", "-lOpenCL")
    expect_health(m, program)
    expect_the_variable_named(m, program)


@pytest.mark.parametrize("flags", ["-fsanitize=address", "-fsanitize=address -static-libasan", "-fsanitize=thread", "-Wl,--no-as-needed -l:libjemalloc.so.2"])
def test_a_program_with_its_own_run_time(m, flags):
    program = built(m, "bin/checked", (AXPY % f"({{ {FILL} }})").replace("clblast_c.h", "CL/cl.h"), *flags.split(), "-lOpenCL")
    command = ["setarch", "-R", program]  # The sanitizers of GCC 12 cannot bear a wide random layout.
    m.env |= {"ASAN_OPTIONS": "detect_leaks=0", "TSAN_OPTIONS": "report_bugs=0"}
    expect_health(m, *command)
    expect_the_variable_named(m, *command)


def test_a_leaked_queue_is_still_a_leak(m):
    source = (AXPY % "(queue = 0, context = 0, buffer = 0, 1)").replace("clblast_c.h", "CL/cl.h").replace("int main()", "int work()")
    program = built(m, "bin/leaky", source + "void* run(void* p) { work(); } int main() { unsigned long t; pthread_create(&t, 0, run, 0); return pthread_join(t, 0); }", "-fsanitize=leak", "-lOpenCL")
    leaks = [result.stderr.count("Direct leak") for result in (m.execute(["setarch", "-R", program]), m.run("trace", "--", "setarch", "-R", program, status=1))]
    assert leaks[0] == leaks[1] > 0


def test_a_driver_that_declines_under_the_sanitizer(m):
    check = m.write("check", '#!/bin/sh\n! grep -q /libasan /proc/$1/maps || echo "$ASAN_OPTIONS" | grep -q shadow_gap=0\n', 0o755)
    m.registered(type="gpu", needs=f"run {check} $PPID")
    program = built(m, "bin/checked", "int main() { unsigned n = 0; clGetPlatformIDs(0, 0, &n); _exit(n != 2); }", "-fsanitize=address", "-lOpenCL")
    report = Report(m.execute(["setarch", "-R", *m.command("trace", "--json", "--", program)]).stdout)
    assert "because acme declines under AddressSanitizer" in report.only("error program-setting") and "protect_shadow_gap=0" in report.text_of("program-setting")

def test_valgrind_finds_nothing_of_ours(m):
    require(shutil.which("valgrind"), "valgrind")
    assert m.run("trace", "--", "valgrind", "-q", "--leak-check=full", "--error-exitcode=9", "/bin/echo", "well").stdout == "well\n"
