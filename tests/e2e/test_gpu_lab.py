"""Intel's, AMD's and Mesa's real drivers on faked GPUs (tests/labs/gpu). They list a GPU or refuse it; nothing computes."""

import re
import subprocess

import pytest

from machine import BUILD, SOURCE, needs_root, require

pytestmark = needs_root
LAB = BUILD / "labs/gpu"


def lab(system, script):
    require((LAB / "ready").exists(), "the GPU lab (make gpu-lab)")
    result = subprocess.run([SOURCE / "tests/labs/gpu/enter", LAB, BUILD / "icd-doctor", system, script], capture_output=True, text=True, check=False)
    return result.stdout + result.stderr


# The system, what happens, what the output must say, and what it must not.
SCENARIOS = {
    "intel works": ("intel", "intel 9a49; icd-doctor --quick", ["1 device.* listed"], ["error|warning"]),
    "intel lacks its compiler": ("intel", "intel 9a49; rm $LIB/libigc.so*; ldconfig; icd-doctor", ["cannot build", "apt reinstall libigc1"], []),
    "intel's compiler lacks clang": ("intel", "intel 9a49; rm $LIB/libopencl-clang.so*; ldconfig; icd-doctor", ["-> libopencl-clang.so.14"], []),
    "skylake aborts without its compiler": ("intel", "intel 1912; rm $LIB/libigc.so*; ldconfig; icd-doctor", ["libigc"], ["legacy1", "--disable"]),
    "intel without permission": ("intel", "intel 9a49; as_casey icd-doctor", ["usermod -aG render casey", "1 error"], []),
    "rocm works": ("rocm", "amd 100300 73bf; icd-doctor --quick", ["1 device.* listed"], ["error|warning"]),
    "intel is older than the gpu": ("intel", "intel 7d55; icd-doctor", ["22.43.24595.41 is older", "Meteor Lake", "first listed in release 22.53", "mesa-opencl-icd"], []),
    "intel never served it": ("intel", "intel 0412; icd-doctor", ["Haswell", "does not serve"], ["apt install"]),
    "rocm aborts on a new gpu": ("rocm", "amd 110500 150e; icd-doctor", ["ROCm 5.7.1 is older", "gfx1150", "=11.0.0.*unsupported", "1 error"], []),
    "one gpu costs rocm another": ("rocm", "amd 100300 73bf; amd 110500 150e; icd-doctor", ["export ROCR_VISIBLE_DEVICES=0", "1 error"], ["--disable"]),
    "the cure works": ("rocm", "amd 100300 73bf; amd 110500 150e; ROCR_VISIBLE_DEVICES=0 icd-doctor --quick", ["1 device listed, 1 warning"], []),
    "rocm with a bad override": ("rocm", "amd 100300 73bf; HSA_OVERRIDE_GFX_VERSION=10.3 icd-doctor", ["unset HSA_OVERRIDE_GFX_VERSION"], []),
    "kfd lists no gpu": ("rocm", "pci 1002 73bf amdgpu; kfd; icd-doctor", ["KFD.*does not list"], []),
    "installing mesa would remove rocm": ("rocm", "amd 120001 7550; icd-doctor", ["gfx1201", "mesa-opencl-icd .careful: that would remove rocm-opencl-icd"], ["OVERRIDE"]),
    "the other route is named": ("13", "pci 1002 73bf amdgpu; icd-doctor", ["apt install mesa-opencl-icd", "another way, with rocm-opencl-icd"], ["apt install rocm"]),
    "amdgpu is not bound": ("mesa", "pci 1002 73bf ''; icd-doctor", ["modprobe amdgpu"], ["llvmpipe"]),
    "rusticl is set to software": ("mesa", "radeon; RUSTICL_ENABLE=llvmpipe icd-doctor", ["RUSTICL_ENABLE=llvmpipe,radeonsi", "replaces"], ["ROCm"]),
    "rusticl works": ("mesa", "radeon; RUSTICL_ENABLE=radeonsi icd-doctor --quick", ["1 device.* listed"], ["error|warning"]),
    "rusticl without permission": ("mesa", "radeon; as_casey icd-doctor", ["renderD128"], ["llvmpipe"]),
    "rusticl lacks libclc": ("mesa", "radeon; rm -r /usr/lib/clc; RUSTICL_ENABLE=radeonsi icd-doctor", ["Libclc failed to load", "apt reinstall libclc"], ["ROCm"]),
    "a gpu that runs nothing fails": ("mesa", "radeon; RUSTICL_ENABLE=radeonsi icd-doctor verify --size 16M", ["failed"], ["GB/s"]),
}


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_real_driver(name):
    system, script, said, unsaid = SCENARIOS[name]
    out = lab(system, script)
    text = " ".join(out.split())
    assert all(re.search(words, text) for words in said) and not any(re.search(words, text) for words in unsaid), out


CARDS = "pci 8086 9a49 i915 0000:00:02.0; pci 8086 1912 i915 0000:00:03.0; pci 1002 73bf amdgpu; pci 10de 2204 nvidia 0000:02:00.0; pci 10ee 5000 xocl 0000:03:00.0"
KEPLER_ALONE = "rm -r /sys/bus/pci/devices/*; pci 10de 1180 nouveau 0000:05:00.0"
COMMON = {"ocl-icd-libopencl1", "ocl-icd-opencl-dev", "opencl-headers", "pocl-opencl-icd", "mesa-opencl-icd", "nvidia-opencl-icd", "libxrt1"}


@pytest.mark.parametrize(("release", "own"), [("12", {"intel-opencl-icd", "nvidia-tesla-470-opencl-icd"}), ("13", {"rocm-opencl-icd"})])
def test_apt_accepts_every_install_command_for_this_release(release, own):
    require("GLIBC_" not in lab(release, "icd-doctor --version"), f"A build that runs on Debian {release}")
    out = lab(release, f"icd-doctor --json; icd-doctor sdk --json; {CARDS}; icd-doctor --json; {KEPLER_ALONE}; icd-doctor --json; rm $LIB/libOpenCL*; ldconfig; icd-doctor --json")
    advised = set(re.findall(r'"apt install ([\w.+-]+)"', out))
    assert advised == COMMON | own
    assert lab(release, f"for name in {' '.join(advised)}; do apt-get --simulate install $name >/dev/null || echo $name; done") == ""


def test_an_entry_that_a_removed_package_left():
    out = lab("intel", "dpkg --remove intel-opencl-icd >/dev/null; icd-doctor")
    assert "apt purge intel-opencl-icd" in out, out
