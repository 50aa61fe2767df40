"""A machine in a scratch directory: its own drivers, vendors directory, journal and hardware, and the real ocl-icd."""

import json
import os
import pwd
import re
import shutil
import subprocess
import uuid
from pathlib import Path

import jsonschema
import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ICD_BUILD", SOURCE / "build"))
FIXTURES = BUILD / "fixtures"
POCL = "Portable Computing Language"
IS_ROOT = os.geteuid() == 0
NOBODY = pwd.getpwnam("nobody")
needs_root = pytest.mark.skipif(not IS_ROOT and not os.environ.get("NO_SKIPS"), reason="this rule applies only to root")


def require(available, what):
    if not available and os.environ.get("NO_SKIPS"):
        pytest.fail(f"{what} is missing")
    if not available:
        pytest.skip(f"{what} is missing")


def system_library(name):
    cache = subprocess.run(["/sbin/ldconfig", "-p"], capture_output=True, text=True, check=True).stdout
    paths = re.findall(rf"^\s+{re.escape(name)} .*64.* => (.*)$", cache, re.M)
    return Path(min(paths, key=len))


def snapshot(root):
    def state(path):
        info = path.lstat()
        content = os.readlink(path) if path.is_symlink() else path.read_bytes() if path.is_file() and info.st_size < 1 << 20 else None
        return info.st_mode, info.st_uid, info.st_gid, content

    return {path: state(path) for path in [root, *root.rglob("*")] if os.path.lexists(path)}


def processes_with(file, words):
    found = []
    for path in map(Path("/proc").joinpath, filter(str.isdigit, os.listdir("/proc"))):
        try:
            if words in (path / file).read_bytes():
                found.append(path.name)
        except OSError:
            continue
    return found


def for_arm64(library):
    content = bytearray(library.read_bytes())
    content[18:20] = (183).to_bytes(2, "little")
    return bytes(content)


class Report(dict):
    """A command's JSON output, checked against its schema."""

    def __init__(self, text):
        super().__init__(json.loads(text))
        folder = SOURCE / "docs/schemas"
        schema = json.loads((folder / f"{'error' if 'error' in self else self['command']}.json").read_text())
        jsonschema.validate(self, schema, resolver=jsonschema.RefResolver(folder.as_uri() + "/", schema))
        assert all(f["remedy"] for f in self["findings"] if f["severity"] == "error")

    def problems(self):
        return sorted(f"{f['severity']} {f['code']}" for f in self["findings"] if f["severity"] != "note")

    def text_of(self, code):
        found = [f"{f['message']}\n{f['remedy']}" for f in self["findings"] if f["code"] == code]
        assert found, self["findings"]
        return "\n".join(found)

    def only(self, problem):
        """Asserts that this is the one problem, and returns its words."""
        assert self.problems() == [problem], self["findings"]
        return self.text_of(problem.split()[1])

    def expect_the_same_from(self, saved, status):
        """The findings differ only in the commands' programs, which a snapshot may not choose."""
        def portable(findings):
            return [{**f, "commands": len(f["commands"]), "remedy": len(f["remedy"].splitlines())} for f in findings]

        assert portable(replay("scan", "--from", saved, status=status)["findings"]) == portable(self["findings"])

    def working(self):
        return sorted(p["name"] for d in self["drivers"] for p in d["platforms"] if p["devices"])


def replay(*arguments, status=0):
    """Runs a command that needs only snapshots, with none of a machine's options or variables."""
    result = subprocess.run([BUILD / "icd-doctor", *arguments, "--json"], env={}, capture_output=True, encoding="utf-8", check=False)
    assert result.returncode == status, result.stdout + result.stderr
    return Report(result.stdout)


class Machine:
    def __init__(self, root, shared):
        self.root, self.shared = root, shared
        self.lib, self.vendors, self.state, self.hardware = (root / name for name in ("lib", "OpenCL/vendors", "state", "hardware"))
        for folder in (self.lib, self.vendors, self.hardware, root / "home", root / "tmp"):
            folder.mkdir(parents=True)
        self.env = {"PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "HOME": str(root / "home"), "TMPDIR": str(root / "tmp")}
        self.user = {}
        self.is_the_system = False

    def write(self, path, content, mode=0o644):
        path = self.root / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(errors="surrogateescape"))
        path.chmod(mode)
        return path

    def entry(self, name, content, mode=0o644):
        return self.write(self.vendors / name, content, mode)

    def fixture(self, name, path):
        return self.write(path, (FIXTURES / name).read_bytes(), 0o755)

    def driver(self, name="acme", path=None, fixture="driver.so", **settings):
        """An unregistered test driver, whose platform is called `name`."""
        library = self.fixture(fixture, path or self.lib / f"lib{name}.so")
        cache = {} if self.user else {"cache": self.shared / "cache"}
        self.write(f"{library}.conf", "".join(f"{key}={value}\n" for key, value in {"name": name, **cache, **settings}.items()))
        return library

    def registered(self, name="acme", **settings):
        library = self.driver(name, **settings)
        self.entry(f"{name}.icd", f"{library}\n")
        return library

    def use_nvidias_loader(self):
        self.env["LD_LIBRARY_PATH"] = str(self.fixture("loader.so", "cuda/libOpenCL.so.1").parent)

    def gpu(self, ids, module, nodes=(), bus=1, **files):
        """Plugs in a PCI GPU. Its nodes are ordinary files, whose modes work the same way."""
        device = self.hardware / f"sys/bus/pci/devices/0000:{bus:02x}:00.0"
        vendor, model = ids.split(":")
        for name, text in {"vendor": f"0x{vendor}", "device": f"0x{model}", "class": "0x030000", **files}.items():
            self.write(device / name, text + "\n")
        if module:
            (device / "driver").symlink_to(f"../../drivers/{module}")
            (self.hardware / "sys/module" / module).mkdir(parents=True, exist_ok=True)
        if module and module != "nvidia":
            (device / f"drm/renderD{127 + bus}").mkdir(parents=True)
        for node in nodes:
            self.write(self.hardware / "dev" / node, "", 0o666)

    def become_user(self):
        if IS_ROOT:
            self.user = {"user": NOBODY.pw_uid, "group": NOBODY.pw_gid, "extra_groups": []}
            for folder in ("home", "tmp"):
                os.chown(self.root / folder, NOBODY.pw_uid, NOBODY.pw_gid)
        self.state = self.root / "home/state"

    def command(self, name, *arguments):
        options = ["--search-only", "--search", self.lib, "--state-dir", self.state, "--hardware-from", self.hardware]
        options += ["--vendors-dir", self.vendors] if self.vendors and not self.is_the_system else []
        return [str(word) for word in (self.shared / "icd-doctor", name, *options, *arguments)]

    def execute(self, words, timeout=120, **env):
        return subprocess.run([str(word) for word in words], env=self.env | {k: str(v) for k, v in env.items()}, cwd=self.root, timeout=timeout,
                              capture_output=True, encoding="utf-8", errors="replace", stdin=subprocess.DEVNULL, check=False, **self.user)

    def run(self, *arguments, status=0, **env):
        result = self.execute(self.command(*arguments), **env)
        assert result.returncode == status, result.stdout + result.stderr
        return result

    def json(self, name, *arguments, status=0, **env):
        """Every scan is also saved and replayed, so that no rule can depend on a fact that snapshots lose."""
        saved = self.shared / "saved" / f"{uuid.uuid4()}.json"
        replayed = name == "scan" and status < 2 and not {"--from", "--save"} & set(arguments)
        report = Report(self.run(name, "--json", *arguments, *(["--save", saved] if replayed else []), status=status, **env).stdout)
        if replayed:
            report.expect_the_same_from(saved, status)
        return report

    def seen(self, timeout=20, **env):
        """The platforms with a device that clinfo lists; None if it crashes or hangs."""
        try:
            result = self.execute(["clinfo", "-l"], timeout, **{"OCL_ICD_VENDORS": self.vendors, **env})
        except subprocess.TimeoutExpired:
            return None
        return sorted(re.findall(r"^Platform #\d+: (.*)\n [`+]--", result.stdout, re.M)) if result.returncode == 0 else None

    def entries(self):
        return {path.name: path.read_text() for path in self.vendors.iterdir()}

    def repair(self, *arguments, sees):
        """fix --write cures it, a second has nothing to do, and undo restores every byte. It ends up repaired."""
        broken = snapshot(self.vendors.parent)
        assert self.execute(self.command("fix", *arguments)).returncode in (0, 1)
        assert snapshot(self.vendors.parent) == broken
        assert self.json("fix", "--write", *arguments)["changed"]
        assert self.seen() == sees
        assert not self.json("fix", "--write", *arguments)["changed"]
        self.run("undo", "--write")
        assert snapshot(self.vendors.parent) == broken
        self.run("fix", "--write", *arguments)

    def leftovers(self):
        """Processes that still hold this machine's environment."""
        return processes_with("environ", bytes(self.root))
