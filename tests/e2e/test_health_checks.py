"""A node that has lost its GPU must not pass, and `isolate` can choose one device."""

import os
import re

import pytest

from machine import SOURCE
from test_causes import nvidia


@pytest.fixture
def node(m):
    m.registered("cpu")
    for name in ("libcuda.so.1", "libnvidia-nvvm.so.4", "libnvidia-ptxjitcompiler.so.1"):
        m.fixture("inner.so", m.lib / name)
    return nvidia(m, device_extensions="cl_khr_pci_bus_info cl_khr_fp64")


def lose(m, driver):
    driver.unlink()
    (m.vendors / "nvidia.icd").unlink()


@pytest.mark.parametrize(("terms", "words"), [
    ("accelerator", "fails accelerator: it is a GPU"), ("gpu,fp16", "nvidia device fails fp16"), ("cpu,fp64", "cpu device fails fp64"),
    ("opencl>=2", "it has 1.2"), ("memory>=1G", "it has 96 MiB"), ("cl_khr_il_program", "lacks that"), ("gpu,count>=2", "count>=2 fails: only 1 device meets gpu")])
def test_the_term_that_fails_is_named(m, node, terms, words):
    assert words in m.json("scan", "--require", terms, "--save", m.root / "saved.json", status=1).only("error requirement-unmet")


def test_terms_that_are_met(m, node):
    m.run("scan", "--strict", "--require", "GPU, fp64,images,cl_khr_fp64,opencl>=1.2,memory>=96M")
    m.run("verify", "--strict", "--require", "count>=2")


@pytest.mark.parametrize("terms", ["gpuu", "gpu,", "memory>=lots", "count>=0", "opencl>2", "opencl"])
def test_a_wrong_term_lists_the_right_ones(m, terms):
    assert "memory>=8G" in m.run("verify", "--require", terms, status=2).stderr


def test_verify_strict_lists_each_of_scans_problems_once(m):
    m.registered()
    m.registered("broken", at_platforms="crash")
    m.gpu("10de:2330", None)
    assert m.json("verify", "--strict", status=1).problems() == ["error driver-crashes", "error gpu-no-driver"]


def test_a_lost_driver(m, node):
    lose(m, node)
    m.run("scan")
    m.run("verify")
    for command in ("scan", "verify"):
        m.run(command, "--strict", status=1)
        assert "no OpenCL driver is installed for NVIDIA" in m.json(command, "--require", "gpu", *(["--save", m.root / "s"]), status=1).text_of("requirement-unmet")
    assert "no nvidia driver is installed" in m.json("verify", "nvidia", status=1).only("error no-usable-device")
    m.run("verify", "nvidai", status=2)


@pytest.mark.parametrize("command", ["scan", "verify"])
def test_a_device_that_is_listed_twice_counts_once(m, command):
    m.registered("first", type="gpu", pci_bus=1)
    m.registered("second", type="gpu", pci_bus=1, device_extensions="cl_khr_pci_bus_info cl_khr_fp64")
    m.registered("without-address", type="gpu", device="first device")
    for name in ("cpu", "copy"):
        m.registered(name, device="processor", devices=2)
    for terms, status in (("gpu,count>=2", 1), ("gpu,fp64", 0), ("cpu,count>=2", 0), ("cpu,count>=3", 1)):
        m.run(command, "--require", terms, status=status)


def test_another_makers_gpu_is_not_why_a_driver_is_absent(m):
    m.gpu("8086:9a49", "i915", ["dri/renderD128"])
    assert "Intel" not in m.json("verify", "nvidia", status=1).only("error no-usable-device")


def test_a_device_that_fails_verify_does_not_count(m):
    m.registered(type="gpu", cuts_short="copy_words")
    assert "error requirement-unmet" in m.json("verify", "--require", "gpu", status=1).problems()


def test_each_health_check_in_the_manual_fails_once_the_gpu_is_lost(m, node):
    section = (SOURCE / "docs/fleets.md").read_text().split("## Health checks")[1].split("\n## ")[0]
    checks = re.findall(r"^(?:HEALTHCHECK .* CMD )?icd-doctor (\w+)([^|\n]*)", section, re.M)

    def statuses():
        # The test driver is slower than any GPU.
        return {m.execute(["sh", "-c", f"{' '.join(m.command(command))} {re.sub('bandwidth [0-9]+', 'bandwidth 0.001', rest)}"]).returncode for command, rest in checks}

    assert len(checks) == 3 and statuses() == {0}
    lose(m, node)
    assert statuses() == {1}


def test_one_device_of_real_pocl(m):
    m.entry("pocl.icd", "libpocl.so.2\n")
    m.env["POCL_DEVICES"] = "pthread basic"
    devices = [device["name"] for device in m.json("scan")["drivers"][0]["platforms"][0]["devices"]]
    for index, name in enumerate(devices):
        assert re.findall(r"Device #\d: (.*)", m.run("isolate", f"pocl:{index}", "--", "clinfo", "-l").stdout) == [name]
    assert "export POCL_DEVICES=" in m.run("isolate", "pocl:1", "--output", m.root / "one").stdout
    assert "has no device 2" in m.run("isolate", "pocl:2", "--", "true", status=2).stderr


def test_one_device_needs_a_variable_that_works(m):
    m.registered(devices=2)
    assert "no known variable" in m.run("isolate", "acme:1", "--", "true", status=2).stderr
    nvidia(m, devices=2)
    assert "no value of CUDA_VISIBLE_DEVICES" in m.run("isolate", "nvidia:1", "--", "true", status=3).stderr


def test_drivers_come_in_the_order_named(m):
    m.registered("one", type="gpu")
    m.registered("two")
    m.registered("three")
    for order in (["two", "one", "three"], ["three", "two", "one"]):
        assert re.findall(r"Platform #\d: (.*)", m.run("isolate", *order, "--", "clinfo", "-l").stdout) == order
        told = m.run("isolate", *order, "--output", m.root / order[0]).stderr
        in_order = [name[:-4] for name in os.listdir(m.root / order[0]) if name.endswith(".icd")] == order
        assert ("file system's order" in told) != in_order
    m.use_nvidias_loader()
    assert m.json("isolate", "two", "one", "--output", m.root / "listed")["environment"]["OCL_ICD_FILENAMES"] == f"{m.lib}/libtwo.so:{m.lib}/libone.so"


def test_a_report_needs_no_second_question(m, node):
    m.entry("pocl.icd", "libpocl.so.2\n")
    out = m.run("report", "--app", m.fixture("client", "bin/renderer")).stdout
    assert "nvidia device: GPU, OpenCL 1.2, fp64, images, 96 MiB, driver 1.0" in out and "release 570.86.15" in out
    assert re.search(r"pocl: package libpocl2\w* \d", out) and "bin/renderer" in out
