"""What make installs, and the playbook."""

import re
import shutil
import subprocess
import tarfile

from machine import BUILD, SOURCE, require


def make(*arguments):
    subprocess.run(["make", "-C", SOURCE, f"BUILD={BUILD.relative_to(SOURCE) if BUILD.is_relative_to(SOURCE) else BUILD}", *arguments],
                   env={"PATH": "/usr/bin:/bin"}, check=True, capture_output=True)


def test_the_program_needs_only_the_c_library(m):
    needed = re.findall(r"NEEDED +(\S+)", m.execute(["objdump", "-p", BUILD / "icd-doctor"]).stdout)
    assert needed and all(re.match(r"lib(c|m|dl|pthread)\.so|ld-", name) for name in needed), needed


def test_install_completions_manual_and_uninstall(m):
    require(all(map(shutil.which, ("mandoc", "zsh", "fish"))), "mandoc, zsh or fish")
    make("install", f"DESTDIR={m.root}/dest", "prefix=/usr")
    share = m.root / "dest/usr/share"
    manual = m.execute(["mandoc", "-Wwarning", "-Tascii", share / "man/man1/icd-doctor.1"])
    assert (manual.returncode, manual.stderr) == (0, "")
    for option in re.findall(r"^  (--[a-z-]+)", m.run("verify", "--help").stdout, re.M):
        assert option in re.sub(".\b", "", manual.stdout)
    bash = f". {share}/bash-completion/completions/icd-doctor; COMP_WORDS=(x fix --wr); COMP_CWORD=2; _icd_doctor x --wr fix; echo $COMPREPLY"
    assert m.execute(["bash", "-c", bash]).stdout == "--write\n"
    fish = f"source {share}/fish/vendor_completions.d/icd-doctor.fish; complete -C 'icd-doctor explain icd-malf'"
    assert m.execute(["fish", "-c", fish]).stdout == "icd-malformed\n"
    assert m.execute(["zsh", "-n", share / "zsh/vendor-completions/_icd-doctor"]).returncode == 0
    make("uninstall", f"DESTDIR={m.root}/dest", "prefix=/usr")
    assert not [path for path in (m.root / "dest").rglob("*") if path.is_file()]


def test_the_package_holds_a_program_that_runs(m):
    require(shutil.which("dpkg-deb"), "dpkg-deb")
    make("deb")
    m.execute(["dpkg-deb", "-x", max(BUILD.glob("icd-doctor_*.deb")), "unpacked"])
    assert m.execute([m.root / "unpacked/usr/bin/icd-doctor", "--version"]).stdout.startswith("icd-doctor ")


def test_the_tarball_configures_without_autoconf(m):
    make("dist")
    with tarfile.open(max(BUILD.glob("icd-doctor-*.tar.gz"))) as archive:
        archive.extractall(m.root / "unpacked")
    [tree] = (m.root / "unpacked").iterdir()
    m.write("bin/autoconf", "#!/bin/sh\nexit 1\n", 0o755)
    result = m.execute(["sh", "-c", f"cd {tree} && ./configure --prefix=/opt/x && make -n install"], PATH=f"{m.root}/bin:/usr/bin:/bin")
    assert result.returncode == 0 and "/opt/x/bin/icd-doctor" in result.stdout, result.stderr


def test_the_playbook_on_three_hosts(m):
    require(shutil.which("ansible-playbook", path=m.env["PATH"]), "ansible-core")
    library = m.driver()
    inventory = ""
    for host, content in {"a": f"{library}\n", "b": f"{library}\n", "c": f"{library}\r\n"}.items():
        m.write(f"{host}/vendors/acme.icd", content)
        options = ["--search-only", "--hardware-from", str(m.hardware), "--vendors-dir", f"{m.root}/{host}/vendors", "--state-dir", f"{m.root}/{host}/state"]
        inventory += f"{host} ansible_connection=local ansible_python_interpreter=/usr/bin/python3 icd_doctor_path={m.root}/{host}/icd-doctor icd_doctor_options=\"{options}\"\n"
    m.write("hosts", inventory)

    def play(*options):
        out = m.execute(["ansible-playbook", "-i", "hosts", SOURCE / "scripts/fleet.yml", "-e", f"icd_doctor_source={BUILD}/icd-doctor", *options], timeout=600).stdout
        assert out.count("failed=0") == 3, out
        return out, re.findall(r"^(\w) +: ok=\d+ +changed=(\d+)", out, re.M)

    out, changed = play("-e", "icd_doctor_fix=true", "--check", "--diff")
    assert f"+{library}" in out and "c: no device; icd-malformed" in out and "a, b: acme device" in out
    assert (m.root / "c/vendors/acme.icd").read_bytes().endswith(b"\r\n") and not (m.root / "c/icd-doctor").exists()
    assert play("-e", "icd_doctor_fix=true")[1] == changed == [("a", "1"), ("b", "1"), ("c", "2")]
    out, changed = play("-e", "icd_doctor_fix=true")
    assert changed == [("a", "0"), ("b", "0"), ("c", "0")] and "a, b, c: acme device" in out
