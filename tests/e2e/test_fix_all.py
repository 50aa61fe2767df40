"""fix --all, on a copy of /etc with the real usermod, gpasswd and login shell."""

import grp
import os
import pty
import re
import shutil
import subprocess

import pytest

from machine import BUILD, SOURCE, require, snapshot

CASEY = 61234
SUDO = {"SUDO_USER": "casey", "SUDO_UID": CASEY, "SUDO_GID": CASEY}


def rusticl(m):
    m.gpu("1002:73bf", "amdgpu", ["dri/renderD128"])
    node = m.hardware / "dev/dri/renderD128"
    m.registered("rusticl", path=m.lib / "libRusticlOpenCL.so.1", type="gpu", vendor_id=0x1002, needs_variable="RUSTICL_ENABLE=radeonsi",
                 needs_node=node, cache="")
    return node


@pytest.fixture
def desktop(m, mount):
    """Rusticl needs its variable, and casey needs the render group."""
    subprocess.run(["cp", "-a", "/etc", m.root / "etc"], check=True)
    mount("/etc", source=m.root / "etc")
    subprocess.run(["groupadd", "-f", "render"], check=True)
    subprocess.run(["useradd", "-l", "-u", str(CASEY), "-d", m.root / "casey", "-m", "casey"], check=True, capture_output=True)
    node = rusticl(m)
    os.chown(node, 0, grp.getgrnam("render").gr_gid)
    node.chmod(0o660)
    return m


def login_of(m):
    return m.execute(["runuser", "-l", "casey", "-c", "id -Gn; echo ${RUSTICL_ENABLE:-unset}"], PATH="/usr/sbin:/usr/bin").stdout.split()


def states(report):
    return [step["state"] for step in report["steps"]]


def answered(m, answers, **env):
    ours, theirs = pty.openpty()
    os.write(ours, answers.encode())
    result = subprocess.run(m.command("fix", "--all", "--write"), env=m.env | {k: str(v) for k, v in env.items()}, stdin=theirs,
                            stdout=subprocess.PIPE, stderr=theirs, text=True, timeout=120, check=False)
    result.stderr = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    return result


def test_a_group_and_a_variable_are_cured_and_undone_together(desktop):
    report = desktop.json("fix", "--all", "--write", "--yes", **SUDO)
    assert states(report) == ["made", "made"] and [device["ok"] for device in report["tested"]] == [True]
    assert "Log out and in again" in " ".join(report["remarks"])
    assert login_of(desktop) == ["casey", "render", "radeonsi"]
    assert "RUSTICL_ENABLE=radeonsi" in (desktop.root / "etc/environment.d/60-icd-doctor.conf").read_text()
    assert not desktop.json("fix", "--all", "--write", "--yes", **SUDO)["changed"]
    assert "casey leaves the group render" in desktop.run("undo", "--write", **SUDO).stdout
    assert login_of(desktop) == ["casey", "unset"] and not list((desktop.root / "etc").rglob("*icd-doctor*"))


def test_the_playbook_makes_the_steps_only_with_its_switch(desktop):
    m = desktop
    require(shutil.which("ansible-playbook", path=m.env["PATH"]), "ansible-core")
    options = ["--search-only", "--hardware-from", str(m.hardware), "--vendors-dir", str(m.vendors), "--state-dir", str(m.state)]
    m.write("hosts", f'desktop ansible_connection=local ansible_python_interpreter=/usr/bin/python3 icd_doctor_options="{options}"\n')

    def changes(*more):
        out = m.execute(["ansible-playbook", "-i", "hosts", SOURCE / "scripts/fleet.yml", "-e", f"icd_doctor_source={BUILD}/icd-doctor", *more], timeout=600).stdout
        assert "failed=0" in out, out
        return re.search(r"changed=(\d+)", out)[1], login_of(m)[-1]

    assert changes("-e", "icd_doctor_fix=true") == ("0", "unset")
    assert changes("-e", "icd_doctor_fix_all=true", "--check") == ("1", "unset")
    assert changes("-e", "icd_doctor_fix_all=true") == ("1", "radeonsi")
    assert changes("-e", "icd_doctor_fix_all=true") == ("0", "radeonsi")


def test_no_step_is_made_without_consent(desktop):
    assert states(desktop.json("fix", "--all", status=1, **SUDO)) == ["foreseen", "planned"]
    assert not desktop.json("fix", "--write", status=1, **SUDO)["changed"]
    report = desktop.json("fix", "--all", "--write", status=1, **SUDO)
    assert states(report) == ["not made"] and "no terminal" in report["remarks"][0]
    assert login_of(desktop) == ["casey", "unset"]


def test_each_step_is_asked_for_on_a_terminal(desktop):
    result = answered(desktop, "y\n\n", **SUDO)
    assert result.stderr.count("[y/N]") == 2 and "usermod -aG render" in result.stderr and "you said no" in result.stdout
    assert result.returncode == 1 and login_of(desktop) == ["casey", "radeonsi"]


def test_a_value_that_logins_already_get_is_kept(desktop):
    desktop.write("etc/profile.d/gpu.sh", "export RUSTICL_ENABLE=llvmpipe\n")
    desktop.execute(desktop.command("fix", "--all", "--write", "--yes"), **SUDO)
    assert login_of(desktop)[-1].startswith("llvmpipe")


def test_a_profile_that_undoes_the_step_is_noticed(desktop):
    desktop.write("casey/.profile", "unset RUSTICL_ENABLE\n")
    report = desktop.json("fix", "--all", "--write", "--yes", status=1, **SUDO)
    assert "a new login still gets no RUSTICL_ENABLE" in " ".join(report["remarks"]) and not (desktop.root / "etc/profile.d/icd-doctor.sh").exists()


@pytest.mark.parametrize("shell", ["zsh", "fish", "dash"])
def test_each_shell_gets_the_variable(m, shell):
    require(shutil.which(shell), shell)
    m.become_user()
    rusticl(m)
    m.write("home/.bash_profile", "")
    m.run("fix", "--all", "--write", "--yes", SHELL=shutil.which(shell))
    assert m.execute([shell, "-l", "-c", "echo $RUSTICL_ENABLE"]).stdout == "radeonsi\n"


def test_root_joins_no_group(desktop):
    assert [step["step"].split()[0] for step in desktop.json("fix", "--all", "--write", "--yes")["steps"]] == ["set"]


def test_without_root_the_variable_is_the_users_own(m):
    m.become_user()
    rusticl(m)
    profile = m.write("home/.bash_profile", "export EDITOR=ed")
    if m.user:
        shutil.chown(profile, m.user["user"], m.user["group"])
    before = snapshot(profile)
    assert states(m.json("fix", "--all", "--write", "--yes", SHELL="/bin/bash")) == ["made"]
    assert m.execute(["bash", "-lc", "echo $EDITOR $RUSTICL_ENABLE"]).stdout == "ed radeonsi\n"
    m.run("undo", "--write")
    assert snapshot(profile) == before and not (m.root / "home/.config").exists()


def test_a_step_that_costs_a_device_is_reversed(m):
    m.become_user()
    rusticl(m)
    m.registered("other", hidden_by="RUSTICL_ENABLE")
    report = m.json("fix", "--all", "--write", "--yes", status=1)
    assert states(report) == ["not made"] and "it cost other device" in report["remarks"][0]
    assert not (m.root / "home/.config").exists()


def test_steps_that_are_needed_later_are_foreseen(desktop):
    (desktop.vendors / "rusticl.icd").unlink()
    shutil.rmtree(desktop.lib)
    desktop.lib.mkdir()
    (desktop.root / "etc/os-release").unlink()
    desktop.write("etc/os-release", 'ID=debian\nVERSION_ID="13"\n')
    steps = " ".join(step["step"] for step in desktop.json("fix", "--all", status=1, **SUDO)["steps"])
    assert steps.index("mesa-opencl-icd") < steps.index("render") < steps.index("RUSTICL_ENABLE")


def test_no_step_comes_from_a_snapshot(m):
    rusticl(m)
    m.run("scan", "--save", m.root / "saved.json", status=1)
    result = m.execute([m.shared / "icd-doctor", "fix", "--all", "--write", "--yes", "--from", m.root / "saved.json"])
    assert result.returncode == 2 and "--from" in result.stderr


def test_a_journal_of_format_2_is_undone_as_one_run(desktop):
    subprocess.run(["usermod", "-aG", "render", "casey"], check=True)
    variables = desktop.write("profile.d/icd-doctor.sh", "export RUSTICL_ENABLE=radeonsi\n")
    for record in (SOURCE / "icd-fixtures/journal-v2").iterdir():
        desktop.write(desktop.state / record.name, record.read_text().replace("@PLACE@", str(variables.parent)))
    assert "apt remove mesa-opencl-icd" in desktop.run("undo", "--write").stdout
    assert login_of(desktop) == ["casey", "unset"] and not variables.exists() and not list(desktop.state.glob("*.json"))
