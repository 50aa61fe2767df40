"""Why a device is missing when the registration is right."""

import os
import shutil

import pytest

from machine import FIXTURES, NOBODY, needs_root, system_library

NVIDIA_NODES = ["nvidia0", "nvidiactl", "nvidia-uvm"]
AMD_NODES = ["kfd", "dri/renderD128"]


def nvidia(m, module="nvidia", nodes=NVIDIA_NODES, uvm=True, version="570.86.15", **settings):
    m.gpu("10de:2204", module, nodes)
    if module == "nvidia":
        m.write(m.hardware / "sys/module/nvidia/version", version)
    if uvm:
        m.write(m.hardware / "sys/module/nvidia_uvm/version", version)
    return m.registered("nvidia", path=m.lib / "libnvidia-opencl.so.570.86.15", type="gpu", pci_bus=1, **settings)


def amd(m, nodes=AMD_NODES, **settings):
    m.gpu("1002:744c", "amdgpu", nodes)
    return m.registered("amd", path=m.lib / "libamdocl64.so", type="gpu", vendor_id=0x1002, needs_node=m.hardware / "dev/kfd", **settings)


def test_gpus_are_tied_to_devices_by_address_or_by_vendor(m):
    nvidia(m)
    m.gpu("8086:56a0", "i915", ["dri/renderD129"], bus=2)
    m.registered("other", type="gpu", vendor_id=0x8086)
    m.gpu("1a03:2000", "ast", bus=3)
    m.write(m.hardware / "usr/share/misc/pci.ids", "#\n10de  NVIDIA\n\t2204  GA102 [GeForce RTX 3090]\n")
    report = m.json("scan")
    assert [(gpu["name"], gpu["drivers"]) for gpu in report["gpus"]] == [("NVIDIA GeForce RTX 3090", ["nvidia"]), ("Intel GPU 8086:56a0", ["other"])]
    assert not report.problems()


def test_one_gpu_under_two_platforms_is_marked(m):
    nvidia(m)
    m.registered("other", type="gpu", pci_bus=1)
    assert "appears under nvidia and other" in m.json("scan").text_of("gpu-listed-twice")


@pytest.mark.parametrize(("ids", "module", "words"), [
    ("10de:2204", "nvidia", "NVIDIA"), ("10de:2204", "nouveau", "nouveau is bound instead"), ("8086:1912", "i915", "legacy1"), ("1002:744c", "amdgpu", "RUSTICL_ENABLE=radeonsi")])
def test_a_gpu_without_a_driver(m, ids, module, words):
    m.gpu(ids, module)
    assert words in m.json("scan", status=1).only("error gpu-no-driver")
    m.registered("cpu")
    assert words in m.json("scan").only("warning gpu-no-driver")


def test_intels_current_runtime_on_an_old_gpu(m):
    m.gpu("8086:1912", "i915", ["dri/renderD128"])
    m.registered("intel", path=m.lib / "libigdrcl.so", error=-6)
    assert "dropped Gen8 to Gen11" in m.json("scan", status=1).only("error gpu-no-driver")


def test_an_accelerator_counts_as_a_gpu_unless_it_is_an_npu(m):
    m.registered("cpu")
    m.gpu("1002:74a1", "amdgpu", AMD_NODES, **{"class": "0x120000"})
    m.gpu("8086:7d1d", "intel_vpu", bus=2, **{"class": "0x120000"})
    assert [gpu["name"] for gpu in m.json("scan")["gpus"]] == ["AMD GPU 1002:74a1"]


def test_a_variable_that_leaked_from_a_snap_is_no_sandbox(m):
    amd(m, nodes=[])
    assert "snap connect" not in m.json("scan", status=1, SNAP_NAME="blender").only("error device-node-missing")


def test_a_board_gpu(m):
    device = m.write(m.hardware / "sys/bus/platform/devices/fb000000.gpu/of_node/compatible", "rockchip,rk3568-mali\0arm,mali-bifrost\0").parents[1]
    (device / "driver").symlink_to("panfrost")
    assert "Arm mali-bifrost" in m.json("scan", status=1).only("error gpu-no-driver")


def test_wsl(m):
    m.write(m.hardware / "dev/dxg", "")
    m.write(m.hardware / "usr/lib/wsl/lib/libcuda.so.1", "")
    assert "WSL 2" in m.json("scan", status=1).only("error gpu-no-driver")


@pytest.mark.parametrize(("fault", "words"), [
    ({"module": None}, "no kernel module drives"), ({"module": "nouveau"}, "nouveau drives"), ({"uvm": False}, "nvidia_uvm is not loaded"),
    ({"version": "565.57.01"}, "library is 570.86.15, but the loaded kernel module is 565.57.01")])
def test_the_kernel_side(m, fault, words):
    nvidia(m, error=-1001, **fault)
    assert words in m.json("scan", status=1).only("error kernel-module")


@needs_root
def test_a_fault_that_roots_probe_hides(m):
    nvidia(m, uvm=False)
    assert "before this scan" in m.json("scan", status=1).only("error kernel-module")


@pytest.mark.parametrize(("mark", "flag"), [(".dockerenv", "docker run --device /dev/kfd --device /dev/dri"), ("run/.containerenv", "podman run --device"),
                                            (".singularity.d/env", "apptainer run"), (".flatpak-info", "--device=all"), ("none", "udevadm")])
def test_missing_nodes(m, mark, flag):
    amd(m, nodes=[])
    m.write(m.hardware / mark, "")
    text = m.json("scan", status=1).only("error device-node-missing")
    assert "/dev/kfd and /dev/dri/renderD128 do not exist" in text and flag in text


def test_a_node_that_the_user_cannot_open(m):
    amd(m)
    (m.hardware / "dev/kfd").chmod(0o460)
    m.become_user()
    assert "may not open /dev/kfd" in m.json("scan", status=1).only("error device-permission")


@needs_root
def test_under_sudo_the_caller_is_checked(m):
    amd(m)
    (m.hardware / "dev/kfd").chmod(0o660)
    assert not m.json("scan").problems()
    assert "nobody may not open /dev/kfd" in m.json("scan", status=1, SUDO_UID=NOBODY.pw_uid).only("error device-permission")


def test_a_container_given_one_of_two_gpus_is_healthy(m):
    nvidia(m)
    m.gpu("10de:2204", "nvidia", bus=2)
    report = m.json("scan")
    assert not report.problems() and "not given to this process" in report.text_of("gpu-unserved")


def test_a_silent_refusal_gets_no_made_up_cause(m):
    nvidia(m, error=-6)
    for name in ("libcuda.so.1", "libnvidia-nvvm.so.4", "libnvidia-ptxjitcompiler.so.1"):
        m.fixture("inner.so", m.lib / name)
    text = m.json("scan", status=1).only("error gpu-unserved")
    assert "because" not in text and "listing platforms gave CL_OUT_OF_HOST_MEMORY" in text


@pytest.mark.parametrize(("install", "name"), [(nvidia, "CUDA_VISIBLE_DEVICES"), (amd, "ROCR_VISIBLE_DEVICES"), (amd, "GPU_DEVICE_ORDINAL")])
def test_a_variable_hides_the_gpu(m, install, name):
    install(m, hidden_by=name)
    m.registered("cpu")
    assert f"unset {name}" in m.json("scan", status=1, **{name: ""}).only("error env-hides-drivers")
    assert not m.json("scan", SLURM_JOB_ID=1, **{name: ""}).problems()


def test_a_variable_is_blamed_only_on_proof(m):
    nvidia(m, module=None, error=-1001)
    assert m.json("scan", status=1, CUDA_VISIBLE_DEVICES="").problems() == ["error kernel-module"]


@pytest.mark.parametrize(("library", "setting"), [("libRusticlOpenCL.so.1", "RUSTICL_ENABLE=radeonsi"), ("libamdocl64.so", "ROC_ENABLE_PRE_VEGA=1")])
def test_a_variable_reveals_the_gpu(m, library, setting):
    m.gpu("1002:67df", "amdgpu", AMD_NODES)
    m.registered(path=m.lib / library, type="gpu", vendor_id=0x1002, needs_variable=setting)
    assert f"export {setting}" in m.json("scan", status=1).only("error driver-needs-env")


def test_real_pocl_with_a_variable_that_hides_it(m):
    m.entry("pocl.icd", "libpocl.so.2\n")
    assert "POCL_DEVICES hides" in m.json("scan", status=1, POCL_DEVICES="nonsense").only("error env-hides-drivers")


def test_real_pocl_with_a_cache_that_it_cannot_make(m):
    m.entry("pocl.icd", "libpocl.so.2\n")
    assert "/dev/null is not a directory" in m.json("scan", status=1, POCL_CACHE_DIR="/dev/null/x").only("error cache-unusable")
    shutil.rmtree(m.root / "home/.cache")  # A trial with the usual cache has made it.
    (m.root / "home/.cache").mkdir(mode=0o500)
    m.become_user()
    text = m.json("scan", status=1).only("error cache-unusable")
    assert ".cache belongs to root" in text and "chown -R" in text if m.user else ".cache cannot be written" in text


def test_real_pocl_without_a_linker(m):
    m.entry("pocl.icd", "libpocl.so.2\n")
    text = m.json("scan", status=1, PATH=m.lib).only("error cache-unusable")
    assert "there is no linker (ld) on PATH" in text and "export PATH=" in text and "binutils" not in text


@needs_root
def test_under_sudo_a_sound_cache_is_no_finding(m):
    m.entry("pocl.icd", "libpocl.so.2\n")
    assert not m.json("scan", SUDO_UID=NOBODY.pw_uid).problems()


def test_a_gpu_kept_for_a_virtual_machine_is_only_noted(m):
    m.registered("cpu")
    m.gpu("10de:2204", "vfio-pci")
    assert "kept for a virtual machine" in m.json("scan").text_of("gpu-unserved")


def needy(m, name="acme", **behaviour):
    """Registers a driver that needs outer.so, which needs inner.so. Returns inner.so."""
    for part in ("outer.so", "inner.so"):
        m.fixture(part, m.lib / part)
    m.registered(name, fixture="needy.so", **behaviour)
    return m.lib / "inner.so"


def test_a_chain_of_missing_dependencies(m):
    needy(m).unlink()
    text = m.json("scan", status=1).only("error dependency-missing")
    assert "libacme.so -> outer.so -> inner.so (not found)" in text and f"Sought in {m.lib}" in text


@pytest.mark.parametrize(("content", "words"), [(lambda: b"damaged", "part of its content"), ((FIXTURES / "layer.so").read_bytes, "version inner.so")])
def test_ld_library_path_shadows_a_good_library(m, content, words):
    needy(m)
    shadow = m.write("old/inner.so", content())
    text = m.json("scan", status=1, LD_LIBRARY_PATH=shadow.parent).only("error dependency-missing")
    assert f"LD_LIBRARY_PATH puts {shadow} ahead of {m.lib}/inner.so" in text and f"lacks {words}" in text


def test_ld_library_path_supplies_a_library_that_makes_the_driver_crash(m):
    shadow = m.fixture("inner.so", "old/inner.so")
    needy(m, at_load=f"crash-beside {shadow}")
    text = m.json("scan", status=1, LD_LIBRARY_PATH=shadow.parent).only("error dependency-missing")
    assert f"Through the variable it gets {shadow}" in text and "unset LD_LIBRARY_PATH" in text


def test_a_link_through_which_the_driver_loses_its_parts(m):
    library = m.driver(path=m.lib / "real/libacme.so", fixture="needy.so")
    for name in ("outer.so", "inner.so"):
        m.fixture(name, library.parent / name)
    (m.lib / "libacme.so").symlink_to(library)
    m.entry("acme.icd", f"{m.lib}/libacme.so\n")
    assert "a link through which acme does not work" in m.json("scan", status=1).only("error icd-malformed")
    m.repair(sees=["acme"])


def test_a_driver_that_cannot_bear_the_libstdcxx_of_cpp_programs(m):
    systems = system_library("libstdc++.so.6")
    needy(m, at_load=f"crash-beside {systems}")
    own = m.write(m.lib / systems.name, systems.read_bytes())
    text = m.json("scan").only("warning dependency-missing")
    assert "but not in C++ programs" in text and f"LD_PRELOAD={own}" in text and m.seen() == ["acme"]


def test_a_driver_is_found_through_a_link_to_a_folder_that_is_not_searched(m):
    (m.lib / "libfar.so").symlink_to(m.driver("far", m.root / "elsewhere/libfar.so"))
    assert "far" in m.json("scan", status=1).text_of("driver-unregistered")


def test_a_place_too_large_to_search_is_named(m):
    m.registered()
    for number in range(100_000):
        (m.lib / str(number)).touch()
    assert f"{m.lib} is too large to search whole" in m.json("scan").text_of("not-examined")


def test_drivers_that_lack_one_library_share_one_finding(m):
    needy(m, "one")
    needy(m, "two").unlink()
    assert "one and two cannot be loaded: inner.so is missing" in m.json("scan", status=1).only("error dependency-missing")


def test_a_truncated_dependency_is_named_and_not_the_driver_that_dies_of_it(m):
    inner = needy(m)
    os.truncate(inner, 5000)
    text = m.json("scan", status=1).only("error dependency-missing")
    assert "kills every OpenCL program" in text and f"No package is known to hold {inner}" in text


def test_a_dependency_that_cannot_be_read_is_not_called_missing(m):
    m.become_user()
    inner = needy(m)
    inner.chmod(0)
    text = m.json("scan", status=1).only("error dependency-missing")
    assert "inner.so lacks read permission" in text and f"chmod a+r {inner}" in text


@needs_root
def test_root_is_told_of_a_dependency_that_users_cannot_read(m):
    inner = needy(m)
    inner.chmod(0o600)
    assert f"{inner} has mode 0600" in m.json("scan", status=1).only("error icd-unreadable")


def copy_of_pocl(m, folder):
    pocl = system_library("libpocl.so.2")
    return m.write(folder / pocl.name, pocl.read_bytes())


def test_real_pocl_without_its_device_module(m):
    m.entry("pocl.icd", f"{copy_of_pocl(m, m.lib)}\n")
    assert "libpocl-devices-pthread.so are not where the dynamic linker looks" in m.json("scan", status=1).only("error dependency-missing")


def test_ld_library_path_puts_a_useless_copy_of_the_driver_first(m):
    m.entry("pocl.icd", "libpocl.so.2\n")
    copy = copy_of_pocl(m, m.root / "sdk")
    text = m.json("scan", "--search", system_library("libpocl.so.2").parent, status=1, LD_LIBRARY_PATH=copy.parent).only("error env-hides-drivers")
    assert f"leads to {copy}, which has no device" in text and "unset LD_LIBRARY_PATH" in text


def test_real_pocl_with_an_empty_cache_variable(m):
    m.entry("pocl.icd", "libpocl.so.2\n")
    text = m.json("scan", status=1, POCL_CACHE_DIR="").only("error cache-unusable")
    assert "POCL_CACHE_DIR is set, but empty" in text and "unset POCL_CACHE_DIR" in text


@needs_root
def test_a_folder_that_root_left_in_a_users_cache(m):
    m.entry("pocl.icd", "libpocl.so.2\n")
    m.become_user()
    assert not m.json("scan").problems()
    cache = m.root / "home/.cache/pocl/kcache"
    (cache / "HH").mkdir(mode=0o700)
    assert f"chown -R nobody: {cache}" in m.json("scan").only("warning cache-unusable")


def test_a_software_device_is_not_the_cure_for_a_broken_driver(m):
    m.registered(path=m.lib / "libRusticlOpenCL.so.1", needs_variable="RUSTICL_ENABLE=llvmpipe")
    assert "RUSTICL_ENABLE=llvmpipe" in m.json("scan", status=1).only("error driver-needs-env")
    assert "that RUSTICL_ENABLE names" in m.json("verify", "rusticl", status=1).text_of("no-usable-device")
    m.registered("broken", fixture="needy.so")
    assert "outer.so is missing" in m.json("scan", status=1).only("error dependency-missing")


@needs_root
def test_a_closed_folder_of_nodes_and_a_group_without_a_name(m):
    m.become_user()
    amd(m)
    (m.hardware / "dev/dri").chmod(0o700)
    (m.hardware / "dev/kfd").chmod(0o660)
    os.chown(m.hardware / "dev/kfd", 0, 54321)
    text = m.json("scan", status=1).only("error device-permission")
    assert "/dev/dri/  mode 0700" in text and "chmod a+rx /dev/dri/" in text and "groupadd -g 54321" in text


def test_a_container_that_was_given_one_makers_gpu_is_healthy(m):
    nvidia(m)
    m.gpu("8086:56a0", "i915", bus=2)
    m.registered("intel", path=m.lib / "libigdrcl.so", devices=0)
    m.write(m.hardware / ".dockerenv", "")
    assert "was not given to this process" in m.json("scan").text_of("gpu-unserved")
