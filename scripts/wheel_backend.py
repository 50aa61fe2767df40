"""Makes a wheel that holds only the executable: for pip as a build backend, and for scripts/release as a program.

usage: wheel_backend.py EXECUTABLE PLATFORMS NOTICES OUTPUT-DIR
"""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
VERSION = re.findall(r"AC_INIT.*\[([\d.]+)\]", (SOURCE / "configure.ac").read_text())[0]
STEM = f"icd_doctor-{VERSION}"


def pack(executable: Path, platforms: str, notices: Path | None, output: Path) -> str:
    """`platforms` are tags, with dots between them. Returns the wheel's name."""
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch, "tree")
        scripts, info = tree / f"{STEM}.data/scripts", tree / f"{STEM}.dist-info"
        scripts.mkdir(parents=True)
        info.mkdir()
        shutil.copy(executable, scripts)
        if notices:
            shutil.copy(notices, info)
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: icd-doctor\nVersion: {VERSION}\n"
                                       "Summary: Find out why OpenCL programs cannot see a device, and mend it\n")
        tags = "".join(f"Tag: py3-none-{platform}\n" for platform in platforms.split("."))
        (info / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: icd-doctor\nRoot-Is-Purelib: false\n{tags}")
        subprocess.run([sys.executable, "-m", "wheel", "pack", "--dest-dir", scratch, str(tree)], check=True)
        [wheel] = Path(scratch).glob("*.whl")
        shutil.copy(wheel, output)
        return wheel.name


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    subprocess.run(["make", "build/icd-doctor"], cwd=SOURCE, check=True)
    return pack(SOURCE / "build/icd-doctor", re.sub(r"\W", "_", sysconfig.get_platform()), None, Path(wheel_directory))


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    subprocess.run(["make", "dist"], cwd=SOURCE, check=True)
    return Path(shutil.copy(SOURCE / f"build/icd-doctor-{VERSION}.tar.gz", sdist_directory)).name


if __name__ == "__main__":
    pack(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]), Path(sys.argv[4]))
