"""`--user` and `--pid`: the machine as another account, or a running process, sees it."""

import contextlib
import os
import subprocess

import pytest

from machine import NOBODY, needs_root

pytestmark = needs_root
AS_NOBODY = ["setpriv", f"--reuid={NOBODY.pw_uid}", f"--regid={NOBODY.pw_gid}", "--clear-groups"]


@contextlib.contextmanager
def service(m, *prefix, **env):
    with subprocess.Popen([*map(str, prefix), "sh", "-c", "echo $$; exec cat"], env=m.env | env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd="/") as process:
        process.stdout.readline()
        children = open(f"/proc/{process.pid}/task/{process.pid}/children").read().split()
        yield children[0] if children else process.pid
        assert process.poll() is None, "it was disturbed"


def gpu_for_one_group(m):
    m.gpu("1002:744c", "amdgpu", ["kfd", "dri/renderD128"])
    os.chown(m.hardware / "dev/kfd", 0, 44)
    (m.hardware / "dev/kfd").chmod(0o660)
    m.fixture("inner.so", m.lib / "libamd_comgr.so.2")
    m.registered("amd", path=m.lib / "libamdocl64.so", type="gpu", vendor_id=0x1002, needs_node=m.hardware / "dev/kfd")


def test_an_account_outside_the_nodes_group(m):
    gpu_for_one_group(m)
    assert not m.json("scan").problems()
    assert "usermod -aG video nobody" in m.json("scan", "--user", "nobody", status=1).only("error device-permission")
    assert "error device-permission" in m.json("verify", "--user", "nobody", status=1).problems()


def test_a_process_is_judged_by_the_groups_that_it_has(m):
    gpu_for_one_group(m)
    with service(m, *AS_NOBODY) as pid:
        assert "SupplementaryGroups=video" in m.json("scan", "--pid", pid, status=1).only("error device-permission")
    with service(m, *AS_NOBODY[:-1], "--groups=44") as pid:
        assert not m.json("scan", "--pid", pid).problems()


def test_its_variables_count_and_its_secrets_stay_hidden(m):
    m.registered("pocl", path=m.lib / "libpocl.so.2", hidden_by="POCL_DEVICES")
    with service(m, *AS_NOBODY, POCL_DEVICES="none", TOKEN="hunter2") as pid:
        assert "UnsetEnvironment=POCL_DEVICES" in m.json("scan", "--pid", pid, status=1).only("error env-hides-drivers")
        shown = m.run("report", "-v", "--pid", pid, "--save", m.root / "saved.json")
        assert "hunter2" not in shown.stdout + shown.stderr + (m.root / "saved.json").read_text()


def test_its_limits_count(m):
    m.registered(needs="map 9000000000")
    with service(m, "prlimit", "--as=4000000000", *AS_NOBODY) as pid:
        assert "LimitAS=infinity" in m.json("scan", "--pid", pid, status=1).only("error limit-too-low")


def test_a_seccomp_filter_is_named_as_not_examined(m):
    m.registered()
    allow_all = """import ctypes, os, struct, sys
steps = ctypes.create_string_buffer(struct.pack("HBBI", 6, 0, 0, 0x7FFF0000))
assert ctypes.CDLL(None).prctl(22, 2, struct.pack("HP", 1, ctypes.addressof(steps))) == 0
os.execvp(sys.argv[1], sys.argv[1:])"""
    with service(m, "/usr/bin/python3", "-c", allow_all, *AS_NOBODY) as pid:
        assert "under a seccomp filter, and the probes did not" in m.json("scan", "--pid", pid).text_of("not-examined")
    with service(m, *AS_NOBODY) as pid:
        assert "seccomp" not in m.run("scan", "--pid", pid).stdout


def test_a_security_label_is_named_as_not_examined(m):
    m.registered()
    m.write("attr/current", "system_u:system_r:httpd_t:s0\0")
    with service(m, *AS_NOBODY) as pid:
        labelled = ["unshare", "--mount", "sh", "-c", f'mount --bind attr /proc/{pid}/attr && exec "$@"', "-"]
        assert "the security label system_u:system_r:httpd_t:s0," in m.execute([*labelled, *m.command("scan", "--json", "--pid", pid)]).stdout


def test_its_own_view_of_the_files(m):
    gpu_for_one_group(m)
    hide = ["unshare", "--mount", "--pid", "--fork", "--mount-proc", "sh", "-c", f'mount -t tmpfs none {m.hardware}/dev; mount -t tmpfs none {m.shared}; exec "$@"', "-"]
    with service(m, *hide, *AS_NOBODY) as pid:
        assert "/dev/kfd" in m.json("scan", "--pid", pid, status=1).only("error device-node-missing")
    assert not m.json("scan").problems()


def test_the_loader_that_it_holds_is_the_one_examined(m):
    m.registered()
    own = m.fixture("loader.so", "app/libOpenCL.so.1")
    script = f"import ctypes, sys; ctypes.CDLL('{own}'); print(flush=True); sys.stdin.read()"
    with subprocess.Popen([*AS_NOBODY, "/usr/bin/python3", "-c", script], env=m.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd="/") as process:
        process.stdout.readline()
        assert m.json("scan", "--pid", process.pid)["loaders"][0]["path"] == str(own)


def test_what_it_chose_is_loaded_with_its_rights_alone(m):
    (m.root / "open").mkdir()
    (m.root / "open").chmod(0o777)
    m.registered(at_load=f"run cat /proc/self/status >{m.root}/open/status")
    for prefix in (AS_NOBODY, ["setpriv", "--bounding-set=-all"]):
        with service(m, *prefix) as pid:
            m.json("scan", "--pid", pid)
        status = dict(line.split(":\t") for line in (m.root / "open/status").read_text().splitlines())
        assert int(status["CapEff"], 16) == 0 and status["Uid"].split()[0] == (str(NOBODY.pw_uid) if prefix is AS_NOBODY else "0")
        (m.root / "open/status").unlink()


def test_refusals(m):
    assert "no such process" in m.run("scan", "--pid", "4194305", status=2).stderr
    assert "no such account" in m.run("scan", "--user", "nonesuch", status=2).stderr
    assert "not of fix" in m.run("fix", "--write", "--pid", os.getpid(), status=2).stderr
    m.become_user()
    assert "only root" in m.run("scan", "--pid", os.getpid(), status=3).stderr
    assert "only root" in m.run("scan", "--user", "root", status=3).stderr
