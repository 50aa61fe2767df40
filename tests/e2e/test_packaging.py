"""What make installs, and the playbook."""

import re
import shutil
import subprocess
import tarfile

import pytest

from machine import BUILD, SOURCE, require


def make(*arguments):
    subprocess.run(["make", "-C", SOURCE, f"BUILD={BUILD.relative_to(SOURCE) if BUILD.is_relative_to(SOURCE) else BUILD}", *arguments],
                   env={"PATH": "/usr/bin:/bin"}, check=True, capture_output=True)


def test_the_program_needs_only_the_c_library(m):
    needed = re.findall(r"NEEDED +(\S+)", m.execute(["objdump", "-p", BUILD / "icd-doctor"]).stdout)
    assert needed and all(re.match(r"lib(c|m|dl|pthread)\.so|ld-", name) for name in needed), needed


def test_install_manual_and_uninstall(m):
    require(shutil.which("mandoc"), "mandoc")
    make("install", f"DESTDIR={m.root}/dest", "prefix=/usr")
    share = m.root / "dest/usr/share"
    manual = m.execute(["mandoc", "-Wwarning", "-Tascii", share / "man/man1/icd-doctor.1"])
    assert (manual.returncode, manual.stderr) == (0, "")
    for option in re.findall(r"^  (--[a-z-]+)", m.run("verify", "--help-all").stdout, re.M):
        assert option in re.sub(".\b", "", manual.stdout)
    for path in ("bash-completion/completions/icd-doctor", "fish/vendor_completions.d/icd-doctor.fish", "zsh/vendor-completions/_icd-doctor"):
        assert "icd-malformed" in (share / path).read_text()
    make("uninstall", f"DESTDIR={m.root}/dest", "prefix=/usr")
    assert not [path for path in (m.root / "dest").rglob("*") if path.is_file()]


# Each prints what a line becomes at the tab key. zsh completes only in a terminal, which zpty gives it.
COMPLETE = {
    "bash": """. ./_icd-doctor; COMP_WORDS=($LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
               _icd_doctor icd-doctor "${COMP_WORDS[@]: -1}" "${COMP_WORDS[@]: -2:1}"; echo "${COMPREPLY[@]}" """,
    "fish": """source ./_icd-doctor; set typed (string split ' ' $LINE)[-1]
               complete -C $LINE | cut -f1 | string match -- "$typed*" # From release 4, fish adds loose matches.""",
    "zsh": """zmodload zsh/zpty; zpty z zsh -f
              zpty -w z 'fpath=($PWD $fpath); autoload compinit; compinit -u -D; icd-doctor() { print -r -- $@[-1] >answer; exit }'
              zpty -w z "$LINE"$'\\t'; zpty -r z >/dev/null; cat answer""",
}


@pytest.mark.parametrize("shell", COMPLETE)
def test_completions(m, shell):
    require(shutil.which(shell), shell)
    m.write("_icd-doctor", m.execute([BUILD / "icd-doctor", "--generate", shell]).stdout)
    for line, word in {"ver": "verify", "fix --wr": "--write", "explain icd-malf": "icd-malformed", "--ap": "--app",
                       "--json sdk --print cm": "cmake", "--color al": "always"}.items():
        assert m.execute([shell, "-c", COMPLETE[shell]], LINE=f"icd-doctor {line}", TERM="xterm").stdout == word + "\n", line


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


def test_the_playbook_holds_hosts_to_requirements_and_to_a_good_node(m):
    require(shutil.which("ansible-playbook", path=m.env["PATH"]), "ansible-core")
    m.registered(type="gpu")
    (m.root / "empty").mkdir()
    options = {name: ["--search-only", "--vendors-dir", str(folder)] for name, folder in (("good", m.vendors), ("bad", m.root / "empty"))}
    m.execute([BUILD / "icd-doctor", *options["good"], "--save", "good.json"])
    m.write("hosts", "".join(f'{name} icd_doctor_options="{words}"\n' for name, words in options.items()) +
            "[all:vars]\nansible_connection=local\nansible_python_interpreter=/usr/bin/python3\n")
    settings = f"icd_doctor_source={BUILD}/icd-doctor icd_doctor_require=gpu icd_doctor_good={m.root}/good.json"
    result = m.execute(["ansible-playbook", "-i", "hosts", SOURCE / "scripts/fleet.yml", "-e", settings], timeout=600)
    assert "good: acme device; like the good node" in result.stdout and "unlike the good node in lost acme device" in result.stdout, result.stdout
    assert "no device meets gpu" in result.stdout and re.findall(r"^(\w+) +: ok.*failed=1", result.stdout, re.M) == ["bad"] 


def test_the_playbook_shows_why_a_host_cannot_run_the_program(m):
    require(shutil.which("ansible-playbook", path=m.env["PATH"]), "ansible-core")
    m.write("too-new", "#!/bin/sh\necho \"$0: version GLIBC_2.99 not found\" >&2\nexit 1\n", 0o755)
    m.write("hosts", f"old icd_doctor_source=too-new icd_doctor_scratch={m.lib}\nnew icd_doctor_source={BUILD}/icd-doctor\n"
                     f"[all:vars]\nansible_connection=local\nansible_python_interpreter=/usr/bin/python3\nicd_doctor_options={['--search-only', '--vendors-dir', str(m.vendors)]}\n")
    out = m.execute(["ansible-playbook", "-i", "hosts", SOURCE / "scripts/fleet.yml"], timeout=600).stdout
    assert re.search(f"{m.lib}/.*GLIBC_2.99 not found", out) and "old: not examined" in out and "1 of 2" in out


def test_a_wheel_holds_a_program_that_pip_installs(m):
    m.write("NOTICES.txt", "notices\n")
    packed = m.execute(["/usr/bin/python3", "-B", SOURCE / "scripts/wheel_backend.py", BUILD / "icd-doctor", "any", "NOTICES.txt", "."])
    assert packed.returncode == 0, packed.stderr
    m.execute(["/usr/bin/python3", "-m", "pip", "install", "--no-index", "--target", "installed", *m.root.glob("*.whl")])
    assert re.fullmatch(r"icd-doctor \d+\.\d+\.\d+(\+g\w+)?\n", m.execute([m.root / "installed/bin/icd-doctor", "--version"]).stdout)
