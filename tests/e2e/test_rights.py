"""What is taken from another process runs with the rights of the least privileged account that could have chosen it."""

import contextlib
import os
import shutil
import struct
import subprocess

import pytest

from machine import NOBODY, needs_root, system_library
from traps import Trap

pytestmark = needs_root
USER, OTHER = NOBODY.pw_uid, 4242
AS_USER = ["setpriv", f"--reuid={USER}", f"--regid={NOBODY.pw_gid}", "--clear-groups"]
WAITS = 'int main() { %s; puts(""); fflush(0); getchar(); }'
ASKS = 'int main() { unsigned count; %s; ((int (*)())dlsym(dlopen("%s", RTLD_NOW), "clGetPlatformIDs"))(0, 0, &count); }'


@pytest.fixture
def trap(m):
    """Its driver notes the rights of every process that loads it."""
    trap = Trap(m)
    trap.home.chmod(0o777)
    m.write("seen", "", 0o666)
    m.registered(at_load=f"run grep -E '^(Uid|Gid|Groups):' /proc/self/status >>{m.root}/seen")
    return trap


def rights_seen(m):
    """The users and the groups, after which it forgets them."""
    lines = [line.split() for line in (m.root / "seen").read_text().splitlines()]
    m.write("seen", "", 0o666)
    return tuple({int(n) for line in lines if line[0] in labels for n in line[1:]} for labels in (["Uid:"], ["Gid:", "Groups:"]))


@contextlib.contextmanager
def running(m, *words, cwd="/", env=None):
    with subprocess.Popen(list(map(str, words)), env=m.env if env is None else env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=cwd) as process:
        assert process.stdout.readline()
        yield process.pid


@pytest.mark.parametrize("step", ["", "setgroups(1, (gid_t[]){6}); setgid(0); setuid(0)"], ids=["set-uid", "then wholly root"])
def test_a_users_set_uid_process(m, trap, step):
    program = trap.program(m.root / "helper", WAITS % step)
    program.chmod(0o4755)
    with running(m, *AS_USER, "env", f"LD_PRELOAD={trap.plant(trap.home / 'libmine.so')}", program) as pid:
        report = m.json("scan", "--pid", pid)
    assert rights_seen(m) == ({USER}, {NOBODY.pw_gid}) and trap.sprung_by() is None
    assert report.working() == ["acme"] and "ran as nobody, with fewer rights than the process has as root" in report.text_of("not-examined")


def test_a_users_set_gid_process(m, trap):
    program = trap.program(m.root / "helper", WAITS % "setregid(6, 6)")
    os.chown(program, 0, 6)
    program.chmod(0o2755)
    with running(m, *AS_USER, program) as pid:
        m.json("scan", "--pid", pid)
    assert rights_seen(m) == ({USER}, {NOBODY.pw_gid})


def test_a_users_process_that_took_groups_by_a_file_capability(m, trap):
    program = trap.program(m.root / "helper", WAITS % "if (setgroups(1, (gid_t[]){6})) return 1")
    effective_revision_2, cap_setgid = 0x02000001, 1 << 6
    os.setxattr(program, "security.capability", struct.pack("<5I", effective_revision_2, cap_setgid, 0, 0, 0))
    with running(m, *AS_USER, "env", program) as pid:
        m.json("scan", "--pid", pid)
    assert rights_seen(m) == ({USER}, {NOBODY.pw_gid})


def test_a_process_that_two_users_could_have_set_up_gets_the_rights_of_neither(m, trap):
    with running(m, trap.program(m.root / "helper", WAITS % f"setresuid({OTHER}, {OTHER + 1}, 0)")) as pid:
        m.json("scan", "--pid", pid)
    assert rights_seen(m) == ({65534}, {65534})


@pytest.mark.parametrize("variable", ["LD_LIBRARY_PATH", "LD_PRELOAD", "LD_AUDIT"])
def test_a_users_library_in_a_variable_of_roots_service(m, trap, variable):
    library = trap.home / "libm.so.6"
    with running(m, trap.program(m.root / "helper", WAITS % ""), env=m.env | {variable: str(trap.home if "PATH" in variable else library)}) as pid:
        trap.plant(trap.home / "libmine.so")
        trap.compile(library, "", f"-L{trap.home}", "-lmine", f"-Wl,-rpath,{trap.home}")
        report = m.json("scan", "--pid", pid)
    assert trap.sprung_by() is None and report.working() == ["acme"] and f"left out of {variable} for root's probes" in report.only("warning driver-untrusted")


def test_the_gate_is_closed_before_the_dynamic_linker_reads_a_variable(m, trap):
    """No precaution foresees this one: the preloaded library is root's, and what it needs is not."""
    trap.compile(trap.home / "libmine.so", "")
    library = trap.compile(m.root / "libroots.so", "", f"-L{trap.home}", "-lmine", f"-Wl,-rpath,{trap.home}")
    with running(m, trap.program(m.root / "helper", WAITS % ""), env=m.env | {"LD_PRELOAD": str(library)}) as pid:
        (trap.home / "libmine.so").unlink()
        trap.plant(trap.home / "libmine.so")
        assert "libmine.so" in m.json("scan", "--pid", pid).text_of("driver-untrusted")
    assert trap.sprung_by() is None


def test_roots_process_among_mounts_that_a_user_made(m, trap):
    program = trap.program(m.root / "helper", WAITS % "")
    with running(m, *AS_USER, "unshare", "--map-root-user", "--mount", program) as users, running(m, "nsenter", "--mount", "-t", users, program) as roots:
        for pid in (users, roots):
            m.json("scan", "--pid", pid)
            assert rights_seen(m)[0] == {USER}


def test_roots_process_whose_system_libraries_are_a_users(m, trap):
    libc = system_library("libc.so.6")
    os.chown(shutil.copy(libc, trap.home / "libc"), OTHER, -1)
    with running(m, "unshare", "--mount", "sh", "-c", f"mount --bind {trap.home}/libc {libc} && echo && exec cat") as pid:
        m.json("scan", "--pid", pid)
    assert rights_seen(m)[0] == {OTHER}


def test_roots_own_service_is_probed_as_root(m, trap):
    with running(m, "unshare", "--mount", trap.program(m.root / "helper", WAITS % "")) as pid:
        assert "fewer rights" not in str(m.json("scan", "--pid", pid))
    assert rights_seen(m)[0] == {0}


def test_a_process_without_variables(m, trap):
    with running(m, *AS_USER, trap.program(m.root / "helper", WAITS % ""), env={}) as pid:
        assert m.json("scan", "--quick", "--pid", pid).working() == ["acme"]



def traced(m, trap, step, loader="libOpenCL.so.1"):
    """The marks that the daemon leaves itself are cleared, so that only the probes' remain."""
    daemon = trap.program(m.root / "daemon", ASKS % (step, loader))
    script = f"{daemon}; rm -f {trap.mark}; : >{m.root}/seen"
    return m.execute(m.command("trace", "--json", "--", "sh", "-c", script), OCL_ICD_VENDORS=f"{m.vendors}/").stdout


def preloading(trap):
    return f'setenv("LD_PRELOAD", "{trap.plant(trap.home / "libmine.so")}", 1)'


def test_a_traced_daemon_is_probed_as_the_account_that_it_became(m, trap):
    assert "fewer rights" not in traced(m, trap, f"setgroups(1, (gid_t[]){{44}}); setgid(45); setuid({OTHER}); {preloading(trap)}")
    # Root's are of the probe that shows what an ordinary program gets, in icd-doctor's own setting.
    assert trap.sprung_by() == OTHER and rights_seen(m) == ({0, OTHER}, {0, 44, 45})


@pytest.mark.parametrize(("step", "user"), [
    pytest.param(f"seteuid({OTHER}); seteuid(0)", OTHER, id="its record says root"),
    pytest.param(f"syscall(SYS_setuid, {OTHER})", 65534, id="it changed user unseen"),
])
def test_a_traced_daemons_word_on_its_user_is_not_taken(m, trap, step, user):
    assert "with fewer rights" in traced(m, trap, f"{step}; {preloading(trap)}")
    assert trap.sprung_by() == user


def test_a_traced_daemon_is_told_of_a_node_that_it_has_lost(m, trap):
    m.gpu("1002:744c", "amdgpu", ["kfd", "dri/renderD128"])
    (m.hardware / "dev/kfd").chmod(0o660)
    m.fixture("inner.so", m.lib / "libamd_comgr.so.2")
    m.registered("amd", path=m.lib / "libamdocl64.so", type="gpu", vendor_id=0x1002, needs_node=m.hardware / "dev/kfd")
    assert "device-permission" in traced(m, trap, f"setgroups(0, 0); setgid(45); setuid({OTHER})")


def test_a_traced_programs_loader_is_not_vouched_for(m, trap):
    loader = shutil.copy(system_library("libOpenCL.so.1"), trap.home / "libOpenCL.so.1")
    assert f"could change what {loader} loads" in traced(m, trap, "", loader)


def test_a_run_in_which_another_process_changes_user_is_healthy(m):
    m.entry("pocl.icd", "libpocl.so.2\n")
    (m.root / "home").chmod(0o700)
    (m.root / "tmp").chmod(0o1777)
    script = f"clinfo -l; {' '.join(AS_USER)} true"
    report = m.json("trace", "--", "sh", "-c", script, OCL_ICD_VENDORS=f"{m.vendors}/")
    assert not report.problems() and "with fewer rights" in report.text_of("not-examined")
