"""Advice that fits this GPU, this release of its driver and this distribution."""

import struct

import pytest

from machine import needs_root
from test_causes import AMD_NODES, NVIDIA_NODES, amd, nvidia


def distribution(m, mount, name, release):
    mount("/usr/lib/os-release", source=m.write("os-release", f'ID={name}\nVERSION_ID="{release}"\n'))


SECURE_BOOT = "sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"


def kfd(m, gfx, domain=0):
    m.write(m.hardware / "sys/class/kfd/kfd/topology/nodes/1/properties", f"simd_count 8\ngfx_target_version {gfx}\nlocation_id 256\ndomain {domain}\n")


def rocm(m, release, **settings):
    m.write("rocm/.info/version", f"{release}-120\n")
    m.fixture("inner.so", "rocm/lib/libamd_comgr.so.2")
    m.registered("amd", path="rocm/lib/libamdocl64.so", type="gpu", vendor_id=0x1002, **settings)


@pytest.mark.parametrize(("device", "release", "words"), [("1b80", "590.48.01", "last branch that serves it is 580"), ("1180", "535.104", "is 470"), ("2b85", "550.54", "release 570"),
                                                          ("2684", "470.256.02", "release 520"), ("2e12", "570.86.16", "release 580")])
def test_an_nvidia_branch_that_does_not_fit(m, device, release, words):
    m.gpu(f"10de:{device}", None)
    m.registered("nvidia", path=m.lib / f"libnvidia-opencl.so.{release}", error=-1001)
    text = m.json("scan", status=1).only("error gpu-unsupported")
    assert release in text and words in text


@pytest.mark.parametrize(("module", "code"), [("nvidia", "gpu-unserved"), (None, "kernel-module")])
@pytest.mark.parametrize(("device", "release", "has_lead"), [("2d83", "570.86.16", True), ("2d83", "575.64.03", False), ("2b85", "570.86.16", False)])
def test_a_model_that_came_later_than_its_generation(m, module, code, device, release, has_lead):
    m.gpu(f"10de:{device}", module, NVIDIA_NODES)
    m.write(m.hardware / "sys/module/nvidia_uvm/version", release)
    m.registered("nvidia", path=m.lib / f"libnvidia-opencl.so.{release}", error=-1001)
    text = m.json("scan", status=1).only(f"error {code}")
    assert ("may be too old for it: NVIDIA first lists this model in 575" in text) == has_lead and "because" not in text


def test_the_table_never_overrules_a_driver_that_works(m):
    m.gpu("1002:67df", "amdgpu", AMD_NODES)
    kfd(m, 80003)
    rocm(m, "6.4.2")
    assert not m.json("scan").problems()
    rocm(m, "6.4.2", devices=0)
    text = m.json("scan", status=1).only("error gpu-unsupported")
    assert "ROCm 6.4.2 has dropped" in text and "Polaris" in text and "Rusticl" in text


def test_a_gpu_that_is_newer_than_the_table(m):
    m.gpu("1002:7fff", "amdgpu", AMD_NODES)
    kfd(m, 130000)
    rocm(m, "7.0.0", devices=0)
    assert "not in icd-doctor's table" in m.json("scan", status=1).only("error gpu-unserved")


def test_advice_never_costs_the_display(m):
    m.gpu("1002:6759", "radeon", ["dri/renderD128"])
    rocm(m, "6.2.2", devices=0)
    text = m.json("scan", status=1).only("error gpu-no-driver")
    assert "TeraScale" in text and "blacklist" not in text and "amdgpu" not in text


def test_a_gpu_outside_pci_domain_0(m):
    m.gpu("1002:744c", "amdgpu", AMD_NODES)
    devices = m.hardware / "sys/bus/pci/devices"
    (devices / "0000:01:00.0").rename(devices / "0002:01:00.0")
    rocm(m, "6.2.2", pci_bus=1)
    assert not m.json("scan").problems()


@pytest.mark.parametrize(("ids", "module", "bar", "problem", "words"), [
    ("8086:e20b", "xe", 256 << 20, "resizable-bar-off", "Above 4G"), ("8086:e20b", "xe", 16 << 30, "gpu-unserved", "does not offer"),
    ("8086:56a0", "xe", 16 << 30, "kernel-module", "needs the i915 module")])
def test_arc_cards(m, ids, module, bar, problem, words):
    m.gpu(ids, module, ["dri/renderD128"], resource=f"0x0 0x0 0x0\n{1 << 36:#x} {(1 << 36) + bar - 1:#x} 0x14220c")
    for name in ("libigc.so.2", "libigdfcl.so.2"):
        m.fixture("inner.so", m.lib / name)
    m.registered("intel", path=m.lib / "libigdrcl.so", error=-1001)
    assert words in m.json("scan", status=1).only(f"error {problem}")


@pytest.mark.parametrize(("files", "words"), [
    ({"lib/modules/6.9.1/modules.dep": "kernel/drivers/gpu/drm/drm.ko:\n"}, "not installed for the running kernel"),
    ({"lib/modules/6.9.1/modules.dep": "updates/dkms/nvidia-current.ko:\n",
      SECURE_BOOT: struct.pack("<IB", 6, 1)}, "Secure Boot is on"),
    ({"sys/module/nvidia/version": "570.86.15", SECURE_BOOT: struct.pack("<IB", 6, 1)}, "loaded, and has turned this card down")])
def test_why_no_module_is_bound(m, files, words):
    nvidia(m, module=None, error=-1001)
    for path, content in (files | {"proc/sys/kernel/osrelease": "6.9.1\n"}).items():
        m.write(m.hardware / path, content)
    assert words in m.json("scan", status=1).only("error kernel-module")


def test_a_node_that_the_probe_made_is_named(m):
    nvidia(m, nodes=NVIDIA_NODES[:1], error=-1001, at_load=f"mark {m.hardware}/dev/nvidiactl")
    assert "a driver created /dev/nvidiactl" in m.json("scan", status=1).text_of("device-node-missing")


def test_rusticl_under_nouveau_may_need_zink(m):
    m.gpu("10de:2204", "nouveau", ["dri/renderD128"])
    m.registered(path=m.lib / "libRusticlOpenCL.so.1", type="gpu", vendor_id=0x10de, needs_variable="RUSTICL_ENABLE=nouveau,zink")
    m.write(m.hardware / ".dockerenv", "")
    text = m.json("scan", status=1).only("error driver-needs-env")
    assert "ENV RUSTICL_ENABLE=nouveau,zink" in text and "profile" not in text


def test_docker_on_wsl(m):
    m.write(m.hardware / "proc/sys/kernel/osrelease", "5.15.90.1-microsoft-standard-WSL2")
    m.write(m.hardware / ".dockerenv", "")
    m.registered("intel", path=m.lib / "libigdrcl.so", error=-1001)
    assert "--device /dev/dxg -v /usr/lib/wsl:/usr/lib/wsl" in m.json("scan", status=1).only("error device-node-missing")


@needs_root
def test_nogroup_in_a_rootless_container(m):
    amd(m)
    m.write(m.hardware / "proc/self/gid_map", "0 1000 1\n1 100000 65536\n")
    m.execute(["chgrp", "65534", m.hardware / "dev/kfd"])
    (m.hardware / "dev/kfd").chmod(0o660)
    m.become_user()
    m.user["group"] = 4242
    text = m.json("scan", status=1).only("error device-permission")
    assert "keep-groups" in text and "usermod" not in text
    m.write(m.hardware / ".dockerenv", "")
    text = m.json("scan", status=1).only("error device-permission")
    assert "setfacl" in text and "podman" not in text


@pytest.mark.parametrize(("compatible", "module", "words"), [("arm,mali-bifrost", "mali", "libmali"), ("nvidia,ga10b", "gk20a", "CUDA on Jetson, and no OpenCL")])
def test_boards(m, compatible, module, words):
    device = m.write(m.hardware / "sys/bus/platform/devices/gpu/of_node/compatible", compatible + "\0").parents[1]
    (device / "driver").symlink_to(module)
    assert words in m.json("scan", status=1).only("error gpu-no-driver")


@pytest.mark.parametrize(("name", "release", "ids", "module", "words"), [
    ("nixos", "25.05", "8086:9a49", "i915", "extraPackages = [ pkgs.intel-compute-runtime ];"),
    ("arch", "", "10de:1b80", "nouveau", "opencl-nvidia-580xx"), ("debian", "12", "8086:7d55", "i915", "this distribution's is 22.43"),
    ("debian", "12", "8086:1912", "i915", "apt install intel-opencl-icd"), ("debian", "12", "1002:73bf", "amdgpu", "from Mesa 23.1 on"),
    ("ubuntu", "24.04", "10de:2204", "nouveau", "ubuntu-drivers install"), ("ubuntu", "24.04", "10de:1180", "nouveau", "apt install nvidia-driver-470"),
    ("ubuntu", "25.10", "10de:1180", "nouveau", "470 branch of NVIDIA's driver, from nvidia.com"), ("nixos", "25.05", "10de:1180", "nouveau", "legacy_470"),
    ("linuxmint\nID_LIKE='ubuntu debian'\nUBUNTU_CODENAME=jammy", "21.3", "8086:7d55", "i915", "this distribution's is 22.14"),
    ("rocky\nID_LIKE='rhel centos fedora'", "9.4", "8086:9a49", "i915", "from github.com/intel")])
def test_packages_go_by_the_distributions_release(m, mount, name, release, ids, module, words):
    distribution(m, mount, name, release)
    m.gpu(ids, module)
    assert words in m.json("scan", status=1).only("error gpu-no-driver")


@pytest.mark.parametrize(("name", "release", "running", "words"), [
    ("debian", "12", "470.256.02", "apt install nvidia-tesla-470-opencl-icd"), ("debian", "12", "570.86", "module, 570.86, and this distribution's nvidia-opencl-icd is of 535"),
    ("ubuntu", "24.04", "535.104", "apt install libnvidia-compute-535")])
def test_nvidias_library_goes_by_the_running_module(m, mount, name, release, running, words):
    distribution(m, mount, name, release)
    m.gpu("10de:1b80", "nvidia", NVIDIA_NODES)
    m.write(m.hardware / "sys/module/nvidia/version", running)
    assert words in m.json("scan", status=1).only("error gpu-no-driver")


def test_an_old_cards_branch_is_not_advised_over_a_newer_card(m):
    nvidia(m)
    m.gpu("10de:1180", None, bus=2)
    report = m.json("scan")
    assert "only one branch can be installed" in report.only("warning gpu-unsupported") and not report["findings"][0]["commands"]


def test_nouveau_stays_until_secure_boot_would_take_its_successor(m):
    nvidia(m, module="nouveau", error=-1001)
    m.write(m.hardware / SECURE_BOOT, struct.pack("<IB", 6, 1))
    assert "is enrolled, blacklist nouveau" in m.json("scan", status=1).only("error kernel-module")


def test_an_override_of_another_family(m):
    m.gpu("1002:73df", "amdgpu", AMD_NODES)
    kfd(m, 100301)
    rocm(m, "6.2.2")
    assert not m.json("scan", HSA_OVERRIDE_GFX_VERSION="10.3.0").problems()
    assert "It is gfx1031" in m.json("scan", HSA_OVERRIDE_GFX_VERSION="11.0.0").only("warning env-invalid")


def test_a_container_that_was_given_one_makers_gpu(m):
    nvidia(m)
    m.gpu("8086:9a49", "i915", bus=2)
    m.write(m.hardware / ".dockerenv", "")
    assert not m.json("scan").problems()


def test_no_flag_gives_nvidia_opencl_on_wsl(m):
    m.write(m.hardware / "proc/sys/kernel/osrelease", "5.15.90.1-microsoft-standard-WSL2")
    m.write(m.hardware / ".dockerenv", "")
    m.registered("nvidia", path=m.lib / "libnvidia-opencl.so.1", error=-1001)
    assert "no OpenCL driver for WSL 2" in m.json("scan", status=1).only("error gpu-no-driver")


def test_a_device_without_a_compiler_has_its_transfers_checked(m):
    m.registered(type="accelerator", compiler=0, at_build="crash")
    assert "no compiler, so no kernel was run" in m.json("verify")["devices"][0]["remarks"][0]
    m.registered(type="accelerator", compiler=0, reads_nothing=1)
    m.json("verify", status=1).only("error wrong-results")


def test_a_platform_that_withholds_its_extensions(m):
    m.registered(withholds="extensions")
    assert "does not answer CL_PLATFORM_EXTENSIONS" in m.json("scan", status=1).only("error loader-misses-driver")
    assert m.seen() == [] and m.seen(OCL_ICD_ASSUME_ICD_EXTENSION=1) == ["acme"]


def test_a_platform_that_only_claims_to_be_unloadable(m):
    m.use_nvidias_loader()
    m.registered(extensions="cl_khr_icd cl_khr_icd_unloadable")
    loader = m.root / "cuda/libOpenCL.so.1"
    loader.write_bytes(loader.read_bytes() + b"OCL_ICD_FORCE_LEGACY_TERMINATION\0")
    assert not m.json("scan").problems()
    m.registered(extensions="cl_khr_icd cl_khr_icd_unloadable", withholds="unloadable")
    assert "does not answer CL_PLATFORM_UNLOADABLE_KHR" in m.json("scan", status=1).only("error loader-misses-driver")


def test_half_of_the_icd2_handshake(m):
    m.registered(icd2=1, withholds="clIcdGetFunctionAddressForPlatformKHR")
    assert m.json("scan", status=1)["drivers"][0]["probe"]["state"] == "answered"


def test_a_layer_that_a_newer_loader_leaves_out(m):
    m.registered()
    m.use_nvidias_loader()
    layer = m.fixture("layer.so", m.lib / "liblayer.so")
    assert not m.json("scan", OPENCL_LAYERS=layer).problems()
    loader = m.root / "cuda/libOpenCL.so.1"
    loader.write_bytes(loader.read_bytes() + b"OCL_ICD_FORCE_LEGACY_TERMINATION\0")
    assert "clInitLayerWithProperties" in m.json("scan", OPENCL_LAYERS=layer).only("warning layer-ignored")
    assert not m.json("scan", OPENCL_LAYERS=layer, OCL_ICD_FORCE_LEGACY_TERMINATION=1).problems()


def test_a_container_installs_nvidias_library_only_as_the_other_way(m):
    m.gpu("10de:2204", "nvidia", ["nvidia0", "nvidiactl", "nvidia-uvm"])
    m.registered()
    m.write(m.hardware / ".dockerenv", "")
    text = m.run("scan").stdout
    assert "--gpus all" in text and "apt install" not in text and "-v shows another way" in text
    assert "exactly the host's release" in m.json("scan").only("warning gpu-no-driver")
