"""Root runs no code of an ordinary user's, whether or not icd-doctor can foresee the way to it."""

import os
import platform
import shutil
from pathlib import Path

import pytest

from machine import NOBODY, POCL, needs_root, system_library
from traps import MARKS, Trap

pytestmark = needs_root
on_x86_64 = pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 has these calls")
# The driver's probe and the loader's run side by side, so each makes a copy of its own to remove.
USES_WITHOUT_A_NAME = """#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <unistd.h>
void* clGetExtensionFunctionAddress(const char* name) {
    char copy[4096], link[32], *original = "%s", *words[] = {"part", 0};
    sprintf(copy, "%%s.%%d", original, getpid());
    int file = creat(copy, 0755);
    sendfile(file, open(original, O_RDONLY), 0, 1 << 20);
    fchown(file, %d, -1);
    close(file);
    file = open(copy, O_RDONLY);
    sprintf(link, "/proc/self/fd/%%d", file);
    if (unlink(copy) == 0)
        %s;
    return 0;
}
"""


@pytest.fixture
def trap(m):
    m.registered("good")
    return Trap(m)


@pytest.mark.parametrize("value", ["/usr/lib:", ":/usr/lib", "/usr/lib;;/lib", "."])
def test_the_current_directory_through_ld_library_path(m, trap, value):
    trap.plant(m.root / "libm.so.7")
    trap.driver(f"-L{m.root}", "-l:libm.so.7")
    assert "libm.so.7 belongs to nobody" in m.json("scan", LD_LIBRARY_PATH=value).text_of("driver-untrusted")
    trap.stays_unsprung(LD_LIBRARY_PATH=value)


def test_a_users_folder_is_taken_off_ld_library_path_and_the_drivers_still_work(m, trap):
    report = m.json("scan", LD_LIBRARY_PATH=f"{trap.home}:/usr/lib")
    assert "export LD_LIBRARY_PATH=/usr/lib" in report.only("warning driver-untrusted") and report.working() == ["good"]


@pytest.mark.parametrize(("flag", "words"), [
    ("-rpath,{home}/gone", "belongs to nobody"), ("-rpath,/tmp/icd-no-such-build", "writable by everyone"),
    ("-rpath,{lib}/$PLATFORM", "$PLATFORM"), ("--auxiliary,{home}/libx.so", "not followed"), ("--filter,{home}/libx.so", "not followed"),
])
def test_a_search_path_that_a_user_can_write_or_that_is_not_understood(m, trap, flag, words):
    trap.plant(trap.home / "libx.so")
    trap.driver("-Wl," + flag.format(home=trap.home, lib=m.lib))
    assert words in m.json("scan").text_of("driver-untrusted")
    trap.stays_unsprung()


@pytest.mark.parametrize("subfolder", ["glibc-hwcaps/x86-64-v2", "tls/x86_64"])
def test_a_users_file_in_a_subfolder_that_glibc_prefers(m, trap, subfolder):
    trap.compile(m.root / "own/libdep.so", "")
    trap.plant(m.root / "own" / subfolder / "libdep.so")
    trap.driver(f"-L{m.root}/own", "-ldep", f"-Wl,-rpath,{m.root}/own")
    assert subfolder in m.json("scan").text_of("driver-untrusted")
    trap.stays_unsprung()


def test_a_name_before_a_nul_in_an_oversized_entry(m, trap):
    m.entry("huge.icd", bytes(trap.plant(trap.home / "libx.so")) + bytes(100_000))
    assert "belongs to nobody" in m.json("scan", status=1).text_of("driver-untrusted") and not trap.mark.exists()


def test_a_library_that_the_driver_opens_itself_is_stopped_at_the_gate(m, trap):
    m.registered(at_platforms=f"open {trap.plant(trap.home / 'plugin.so')}")
    report = m.json("scan")
    assert "it loads plugin.so, and" in report.only("warning driver-untrusted") and report.working() == ["good"]
    trap.stays_unsprung()


def test_the_gate_judges_the_file_that_roots_link_leads_to(m, trap):
    (m.lib / "part").symlink_to(trap.plant(trap.home / "plugin.so"))
    m.registered(at_platforms=f"open {m.lib / 'part'}")
    assert "it loads plugin.so, and" in m.json("scan").only("warning driver-untrusted") and not trap.mark.exists()


@pytest.mark.parametrize("use", ["dlopen(link, RTLD_NOW)", "fexecve(file, words, words + 1)", "execv(link, words)"])
def test_a_users_file_is_stopped_though_it_has_lost_its_name(m, trap, use):
    part = m.root / "tmp/part"
    m.execute(["cc", "-o", part, m.write("part.c", MARKS % trap.mark + "int main() {}"), *(["-shared", "-fPIC"] if "dlopen" in use else [])])
    m.entry("acme.icd", str(trap.compile(m.lib / "libacme.so", USES_WITHOUT_A_NAME % (part, NOBODY.pw_uid, use))))
    words = m.json("scan").only("warning driver-untrusted")
    assert "it loads part." in words and "(deleted) cannot be examined" in words and not trap.mark.exists()


def test_under_sudo_what_the_gate_stopped_is_probed_as_the_caller(m, trap):
    m.registered(at_platforms=f"open {trap.plant(trap.home / 'plugin.so')}")
    assert m.json("scan", SUDO_UID=NOBODY.pw_uid).working() == ["acme", "good"]
    assert trap.mark.stat().st_uid == NOBODY.pw_uid


def test_a_helper_program_of_a_users_is_stopped_while_kernels_build(m, trap):
    helper = m.write(trap.home / "ld", f"#!/bin/sh\ntouch {trap.mark}\n", 0o755)
    m.registered(at_build=f"run {helper}")
    assert "was not tested with root's rights" in m.json("verify", "acme", status=1).only("error driver-untrusted")
    assert not trap.mark.exists()


def test_real_pocl_gets_roots_linker_though_a_users_comes_first_on_path(m, trap):
    m.entry("pocl.icd", "libpocl.so.2\n")
    m.write(trap.home / "ld", f"#!/bin/sh\ntouch {trap.mark}\n", 0o755)
    m.run("verify", "pocl", "--size", "1M", PATH=f"{trap.home}:/usr/bin:/bin")
    assert not trap.mark.exists()


def test_vouching_for_a_users_driver_covers_the_parts_in_its_folder(m, trap):
    library = m.registered(path=trap.home / "libacme.so", at_platforms=f"open {trap.plant(trap.home / 'parts/plugin.so')}")
    assert "acme" in m.json("scan", "--driver", library).working() and trap.mark.exists()


def test_root_keeps_no_scratch_files_where_a_user_could_swap_them(m, trap):
    out = m.run("isolate", "good", "--", shutil.which("printenv"), "OCL_ICD_VENDORS", TMPDIR=trap.home).stdout
    assert "icd-doctor-scratch" in out and str(trap.home) not in out


def test_a_loose_umask_does_not_open_what_root_compiles(m):
    m.entry("pocl.icd", "libpocl.so.2\n")
    m.env |= {"CPATH": "/usr/include", "LIBRARY_PATH": str(system_library("libOpenCL.so").parent)}
    for command, words in ((["sdk"], "ran, and saw 1 platform"), (["verify", "--size", "1M"], "1 device passed")):
        assert words in m.execute(["sh", "-c", 'umask 0; exec "$@"', "-", *m.command(*command)]).stdout


def helper_is_stopped(m, trap, source, *flags):
    helper = trap.program(m.root / "helper", source, *flags)
    m.registered(at_platforms=f"run {helper}")
    report = m.json("scan")
    assert report.working() == ["good"] and not trap.mark.exists()
    return report.only("warning driver-untrusted")


def test_a_users_interpreter_of_roots_script(m, trap):
    interpreter = trap.program(trap.home / "sh", MARKS % trap.mark + "int main() {}", "-static")
    script = m.write("script", f"#! {interpreter} -e\n", 0o755)
    assert "belongs to nobody" in helper_is_stopped(m, trap, f'int main() {{ execl("{script}", "", NULL); }}')


def test_a_users_dynamic_linker_of_roots_program(m, trap):
    linker = shutil.copy(next(Path("/").glob("lib*/ld-linux*64.so.*")), trap.home / "ld.so")
    assert "belongs to nobody" in helper_is_stopped(m, trap, MARKS % trap.mark + "int main() {}", f"-Wl,--dynamic-linker={linker}")


def test_a_users_link_to_roots_program(m, trap):
    (trap.home / "link").symlink_to("/bin/true")
    assert "belongs to nobody" in helper_is_stopped(m, trap, f'int main() {{ execl("{trap.home}/link", "", NULL); }}')


def test_a_users_program_run_by_its_descriptors_name(m, trap):
    part = trap.program(trap.home / "part", MARKS % trap.mark + "int main() {}", "-static")
    source = f'int main() {{ dup2(open("{part}", O_RDONLY), 0); execl("/dev/stdin", "", NULL); }}'
    assert "belongs to nobody" in helper_is_stopped(m, trap, source)


def test_a_users_file_made_executable_after_it_was_mapped(m, trap):
    source = f'''int main() {{ void* code = mmap(0, 4096, PROT_READ, MAP_PRIVATE, open("{trap.plant(trap.home / "code")}", O_RDONLY), 0);
        if (mprotect(code, 4096, PROT_READ | PROT_EXEC) == 0) creat("{trap.mark}", 0600); }}'''
    assert "belongs to nobody" in helper_is_stopped(m, trap, source)


@pytest.mark.parametrize("step", [
    pytest.param('long call = 20; asm volatile("int $0x80" : "+a"(call))', id="i386", marks=on_x86_64),
    pytest.param("syscall(0x40000000 | SYS_getpid)", id="x32", marks=on_x86_64),
    pytest.param("personality(READ_IMPLIES_EXEC)", id="all readable memory is code"),
    pytest.param("syscall(SYS_execve, 8, 0, 0)", id="a name that cannot be read"),
    pytest.param('chroot("lib"); execl("/bin/true", "", NULL)', id="another root directory"),
])
def test_what_the_gate_cannot_understand_it_refuses(m, trap, step):
    source = f'int main() {{ int home = open("{trap.home}", O_PATH); {step}; openat(home, "mark", O_CREAT, 0600); }}'
    assert "cannot be examined" in helper_is_stopped(m, trap, source)


# Each lets every call pass, and then runs its arguments. The first keeps the one listener that a process may have.
WITHOUT_A_LISTENER = """int main(int count, char** words) {
    struct sock_filter steps[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_seccomp, 0, 1),
                                  BPF_STMT(BPF_RET | BPF_K, %s), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    struct sock_fprog program = {4, steps};
    int listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &program);
    return listener < 0 || fcntl(listener, F_SETFD, 0) || execvp(words[1], words + 1);
}"""


@pytest.fixture(params=["SECCOMP_RET_ALLOW", "SECCOMP_RET_ERRNO | 38"], ids=["listener taken", "seccomp refused"])
def gateless(m, trap, request):
    launcher, command = trap.program(m.root / "launcher", WITHOUT_A_LISTENER % request.param), m.command
    m.command = lambda *words: [str(launcher), *command(*words)]
    m.registered("good", cache=m.root / "open")
    for folder in (m.root / "open", m.root / "tmp"):
        folder.mkdir(exist_ok=True)
        folder.chmod(0o1777)
    return m


def test_without_a_gate_no_probe_keeps_roots_rights(gateless, trap):
    gateless.registered(at_platforms=f"open {trap.plant(trap.home / 'plugin.so')}")
    assert gateless.json("scan").working() == ["acme", "good"] and trap.sprung_by() == NOBODY.pw_uid


def test_without_a_gate_a_healthy_machine_is_healthy(gateless):
    m = gateless
    (m.vendors / "good.icd").unlink()
    (m.lib / "libgood.so").unlink()
    m.entry("pocl.icd", "libpocl.so.2\n")
    (m.root / "home").chmod(0o700)
    report = m.json("scan")
    assert report["findings"] == [] and report.working() == [POCL]
    assert "1 device passed" in m.run("verify", "--size", "1M").stdout
    assert "ran, and saw 1 platform" in m.run("sdk", CPATH="/usr/include", LIBRARY_PATH=system_library("libOpenCL.so").parent).stdout


def test_without_a_gate_closed_nodes_give_no_false_error(gateless):
    m, node = gateless, gateless.hardware / "dev/kfd"
    m.gpu("1002:744c", "amdgpu", ["kfd", "dri/renderD128"])
    m.fixture("inner.so", m.lib / "libamd_comgr.so.2")
    m.registered("amd", path=m.lib / "libamdocl64.so", type="gpu", vendor_id=0x1002, needs_node=node, cache=m.root / "open")
    os.chown(node, 0, 44)
    node.chmod(0o660)
    report = m.json("scan")
    assert not report.problems() and "amd" in report.working()
    os.chown(node, 0, 0)
    node.chmod(0o600)
    report = m.json("scan")
    assert not report.problems() and "was not probed" in report.text_of("not-examined")


def test_where_yama_would_blind_the_gate_no_probe_keeps_roots_rights(m, trap):
    m.write("kernel/yama/ptrace_scope", "3\n")
    m.registered(at_platforms=f"open {trap.plant(trap.home / 'plugin.so')}")
    m.execute(["unshare", "--mount", "sh", "-c", 'mount --bind kernel /proc/sys/kernel && exec "$@"', "-", *m.command("scan")])
    assert trap.sprung_by() == NOBODY.pw_uid
