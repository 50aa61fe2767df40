"""Root runs no code of an ordinary user's, whether or not icd-doctor can foresee the way to it."""

import os
import shutil

import pytest

from machine import NOBODY, needs_root, system_library

pytestmark = needs_root
MARKS = '#include <stdio.h>\n__attribute__((constructor)) static void f(void) { fopen("%s", "w"); }\n'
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


class Trap:
    """A user's library that leaves a mark when it is loaded."""

    def __init__(self, m):
        self.m, self.home, self.mark = m, m.root / "casey", m.root / "casey/mark"
        self.home.mkdir()
        os.chown(self.home, NOBODY.pw_uid, -1)

    def compile(self, path, source, *flags):
        path.parent.mkdir(parents=True, exist_ok=True)
        built = self.m.execute(["cc", "-shared", "-fPIC", "-o", path, self.m.write("source.c", source), "-Wl,--no-as-needed", *flags])
        assert built.returncode == 0, built.stderr
        return path

    def plant(self, path):
        os.chown(self.compile(path, MARKS % self.mark), NOBODY.pw_uid, -1)
        return path

    def driver(self, *flags):
        library = self.compile(self.m.lib / "libacme.so", "void* clGetExtensionFunctionAddress(const char* name) { return 0; }", *flags)
        self.m.entry("acme.icd", f"{library}\n")

    def stays_unsprung(self, **env):
        for command in (["fix", "--write"], ["verify"], ["verify", "acme"], ["isolate", "--each", "--", "true"], ["isolate", "acme", "--", "clinfo"]):
            self.m.execute(self.m.command(*command), **env)
            assert not self.mark.exists(), command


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
