"""A Windows machine under Wine, with the test loader as OpenCL.dll and test drivers that run kernels on PoCL."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from machine import BUILD, Report, require

WINDOWS_BUILD = BUILD / "windows"
DISPLAY_CLASS = "{4D36E968-E325-11CE-BFC1-08002BE10318}"
COMPONENT_CLASS = "{5C4C3332-344D-483C-8739-259E934C9CC8}"
VENDORS = r"HKEY_LOCAL_MACHINE\SOFTWARE\Khronos\OpenCL\Vendors"
SYSTEM = r"HKEY_LOCAL_MACHINE\SYSTEM\CurrentControlSet"
STORE = r"C:\windows\system32\DriverStore\FileRepository"
SYSTEM_LOADER = r"C:\windows\system32\opencl.dll"
PROGRAMS = r"C:\Program Files\Intel"
# Debian's Wine has no preloader, so now and then a random address takes one that Windows needs.
FIXED_ADDRESSES = ["setarch", "-R"] if subprocess.run(["setarch", "-R", "true"], check=False).returncode == 0 else []


class Windows:
    def __init__(self, root):
        self.root, self.adapters = root, 6
        self.program = r"C:\tools\doctor.bat"
        self.prompt = []
        (root / "pocl").mkdir()
        (root / "pocl/pocl.icd").write_text("libpocl.so.2\n")
        # With winedbg on, a crashing child would hang. OCL_ICD_VENDORS is set for Wine's bridge, and hidden from Windows.
        self.env = {"PATH": os.environ["PATH"], "HOME": str(root), "LANG": "C.UTF-8", "WINEPREFIX": str(root / "prefix"), "WINEDEBUG": "-all",
                    "WINEDLLOVERRIDES": "mscoree,mshtml=;winedbg.exe,winemenubuilder.exe=;opencl=n,b", "OCL_ICD_VENDORS": str(root / "pocl")}

    def wine(self, *words, **env):
        # Files, not pipes: Wine's own background processes would hold a pipe open.
        with open(self.root / "out", "w+b") as out, open(self.root / "err", "w+b") as err:
            status = subprocess.run([*FIXED_ADDRESSES, "wine", *map(str, words)], env=self.env | env, stdin=subprocess.DEVNULL, stdout=out, stderr=err, timeout=300, check=False).returncode
        return status, (self.root / "out").read_text(), (self.root / "err").read_text()

    def file(self, path):
        return self.root / "prefix/drive_c" / path[3:].replace("\\", "/")

    def put(self, path, content):
        self.file(path).parent.mkdir(parents=True, exist_ok=True)
        self.file(path).write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def fixture(self, name, path):
        return self.put(path, (WINDOWS_BUILD / f"fixtures/{name}.dll").read_bytes())

    def driver(self, path, name, fixture="driver", **settings):
        self.put(path + ".conf", "".join(f"{key}={value}\n" for key, value in {"name": name, **settings}.items()))
        return self.fixture(fixture, path)

    def registry(self, text):
        self.put(r"C:\tools\import.reg", f"Windows Registry Editor Version 5.00\n\n{text}\n".encode("utf-16"))
        result = self.wine("reg", "import", r"C:\tools\import.reg")
        assert result[0] == 0, result

    def values(self, key, values):
        def quoted(text):
            return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'

        def data(value):
            if isinstance(value, list):
                return "hex(7):" + (value[0] + "\0\0").encode("utf-16-le").hex(",")
            return f"dword:{value:08x}" if isinstance(value, int) else quoted(value)

        self.registry(f"[{key}]\n" + "\n".join(f"{quoted(name)}={data(value)}" for name, value in values.items()))

    def adapter(self, pci_id, description, **values):
        """Returns the keys of the device and of its software."""
        self.adapters += 1
        software = f"{DISPLAY_CLASS}\\{self.adapters:04}"
        self.values(rf"{SYSTEM}\Enum\PCI\{pci_id}\0", {"ClassGUID": DISPLAY_CLASS, "Driver": software, "DeviceDesc": description, "HardwareID": [rf"PCI\{pci_id}"]})
        self.values(rf"{SYSTEM}\Control\Class\{software}", {"DriverDesc": description, **values})
        return rf"{SYSTEM}\Enum\PCI\{pci_id}\0", rf"{SYSTEM}\Control\Class\{software}"

    def node_property(self, device, number, kind, data):
        """One of the properties that Windows' device manager keeps."""
        self.registry(rf"[{device}\Properties\{{4340A6C5-93FA-4706-972C-7B648008A5A7}}\{number:04X}]" + f"\n@=hex(ffff{kind:04x}):{data.hex(',')}")

    def component(self, name, **values):
        self.adapters += 1
        software = f"{COMPONENT_CLASS}\\{self.adapters:04}"
        self.values(rf"{SYSTEM}\Enum\PCI\{name}\0", {"ClassGUID": COMPONENT_CLASS, "Driver": software, "DeviceDesc": name})
        self.values(rf"{SYSTEM}\Control\Class\{software}", values)
        return rf"PCI\{name}\0"

    def adopt(self, device, *children):
        self.node_property(device, 9, 0x2012, ("\0".join(children) + "\0\0").encode("utf-16-le"))

    def cygwin(self, root=r"C:\cygwin64", prefix="/cygdrive"):
        self.fixture("cygwin_loader", root + r"\bin\cygOpenCL-1.dll")
        self.put(root + r"\etc\fstab", f"none {prefix} cygdrive binary 0 0\n")
        return self.file(root + r"\etc\OpenCL\vendors")

    def geforce_and_intel(self):
        nvidia = self.driver(rf"{STORE}\nv_dispsi.inf_amd64_98b8\nvopencl64.dll", "NVIDIA CUDA", device="GeForce GTX 1080", type="gpu")
        intel = self.driver(rf"{STORE}\igdlh64.inf_amd64_2cec\igdrcl64.dll", "Intel(R) OpenCL HD Graphics", device="HD Graphics 530")
        self.put(rf"{STORE}\nv_dispsi.inf_amd64_98b8\nv_dispsi.inf", "[Version]\r\nDriverVer=01/02/2024,31.0.15.5123\r\n".encode("utf-16"))
        self.driver(rf"{STORE}\nv_dispi.inf_amd64_ffff\nvopencl64.dll", "NVIDIA CUDA")
        self.driver(rf"{STORE}\rdvgwddmdx11.inf_amd64_1111\rdvgocl64.dll", "RemoteFX")
        self.fixture("loader", rf"{STORE}\igdlh64.inf_amd64_2cec\Intel_OpenCL_ICD64.dll")
        self.geforce, self.geforce_software = self.adapter("VEN_10DE&DEV_1B80", "NVIDIA GeForce GTX 1080", OpenCLDriverName=nvidia)
        self.adapter("VEN_8086&DEV_1912", "Intel(R) HD Graphics 530", OpenCLDriverName=[intel])
        return nvidia, intel

    def use_prompt(self, kind):
        """For a test that depends on whether the prompt is "elevated" or "ordinary"."""
        self.prompt = [self.put(r"C:\tools\prompt.exe", (WINDOWS_BUILD / "fixtures/prompt.exe").read_bytes()), kind]

    def attempt(self, *arguments):
        return self.wine(*self.prompt, "cmd", "/c", self.program, *arguments)

    def run(self, *arguments, status=0):
        result = self.attempt(*arguments)
        assert result[0] == status, result
        return result[1]

    def json(self, *arguments, status=0):
        """Every scan is also saved, and replayed by the Linux build."""
        saved = r"C:\tools\saved.json"
        replayed = arguments[0] == "scan" and status < 2
        report = Report(self.run(*arguments, *(["--save", saved] if replayed else []), *(["--json"] if "--json" not in arguments else []), status=status))
        if replayed:
            report.expect_the_same_from(self.file(saved), status)
        return report

    def vendors_key(self):
        return sorted(line.strip() for line in self.wine("reg", "query", VENDORS)[1].splitlines() if "REG_" in line)

    def reset(self):
        self.prompt = []
        for folder in (STORE, STORE.replace("DriverStore", "HostDriverStore"), PROGRAMS, r"C:\cygwin64", r"C:\ProgramData\icd-doctor", r"C:\john", r"C:\Downloads"):
            shutil.rmtree(self.file(folder), ignore_errors=True)
        keys = [r"HKEY_LOCAL_MACHINE\SOFTWARE\Khronos", r"HKEY_LOCAL_MACHINE\SOFTWARE\WOW6432Node\Khronos",
                r"HKEY_LOCAL_MACHINE\SOFTWARE\Cygwin", rf"{SYSTEM}\Enum\PCI", rf"{SYSTEM}\Control\Class\{DISPLAY_CLASS}"]
        self.registry("\n\n".join(f"[-{key}]" for key in keys))
        self.wine(WINDOWS_BUILD / "fixtures/display.exe")


@contextlib.contextmanager
def booted(kind=Windows):
    require(shutil.which("wine") and (WINDOWS_BUILD / "icd-doctor.exe").exists(), "Wine or the Windows build")
    # Cygwin cannot rename on an overlay, where a file and its folder show different devices.
    is_overlay = subprocess.check_output(["stat", "-f", "-c", "%T", tempfile.gettempdir()], text=True).startswith("overlay")
    windows = kind(Path(tempfile.mkdtemp(prefix="icd-wine-", dir="/dev/shm" if is_overlay else None)))
    (windows.root / "prefix").mkdir()
    subprocess.run(["wineserver", "-p"], env=windows.env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    try:
        windows.wine("wineboot", "-i")
        windows.wine("winecfg", "-v", "win10")
        windows.put(r"C:\tools\icd-doctor.exe", (WINDOWS_BUILD / "icd-doctor.exe").read_bytes())
        windows.put(r"C:\tools\doctor.bat", "@set OCL_ICD_VENDORS=\r\n@C:\\tools\\icd-doctor.exe %*\r\n")
        # Wine's own opencl.dll is the test drivers' back end, and makes way for a loader.
        windows.file(r"C:\backend").mkdir()
        windows.file(SYSTEM_LOADER).rename(windows.file(r"C:\backend\opencl.dll"))
        windows.fixture("loader", SYSTEM_LOADER)
        yield windows
    finally:
        subprocess.run(["wineserver", "-k"], env=windows.env, check=False)
        shutil.rmtree(windows.root, ignore_errors=True)


def posix(path, prefix="/cygdrive"):
    return prefix + "/c" + path[2:].replace("\\", "/") + "\n"


def contents(folder):
    return {path.name: path.read_bytes().decode().lower() for path in folder.glob("*.icd")}
