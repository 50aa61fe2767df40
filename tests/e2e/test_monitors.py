"""What people start from: a failing command, an image, a monitor, a CI job. And what a rate means."""

import re
import subprocess
import xml.etree.ElementTree as ElementTree

import pytest

from machine import BUILD, FIXTURES, Report, replay, require, system_library

CLIENT = FIXTURES / "client"


def test_trace_needs_no_dashes_and_leaves_the_programs_options_alone(m):
    m.registered()
    result = m.run("trace", "--for", "60", "sh", "-c", 'echo "$@"', "-", "--json", "--", "x")
    assert result.stdout == "--json -- x\n"


@pytest.mark.parametrize(("word", "hint"), [("clinfo", "icd-doctor trace clinfo"), ("-1001", "explain -1001"), ("CL_INVALID_VALUE", "explain cl_invalid_value")])
def test_a_word_that_is_no_command_leads_to_one(m, word, hint):
    assert hint in m.execute([m.shared / "icd-doctor", word]).stderr


def test_a_report_of_a_command_has_its_failure_and_not_its_arguments(m):
    m.registered()
    text = m.run("report", "--", CLIENT, "bad-kernel", "hunter2").stdout
    assert text.startswith("## ") and "program-build-failed" in text and "vendor_only" in text and "hunter2" not in text


def test_a_report_says_only_what_was_looked_up(m):
    m.registered()
    m.run("scan", "--save", "case.json")
    assert "acme: in no package" in m.run("report").stdout
    assert "acme: package not looked up" in replay("report", "--from", m.root / "case.json")["markdown"]


def test_everyday_help_fits_one_screen(m):
    commands = re.findall(r"^  ([a-z]+)  ", m.execute([m.shared / "icd-doctor", "--help"]).stdout, re.M)
    assert len(commands) == 11
    for words in [[], *[[command] for command in commands]]:
        lines = m.execute([m.shared / "icd-doctor", *words, "--help"]).stdout.splitlines()
        assert len(lines) <= 24 and max(map(len, lines)) <= 80, words
    assert "--hardware-from" in m.run("scan", "--help-all").stdout


def test_one_line_and_ignored_codes(m):
    m.registered()
    assert m.run("scan", "--brief").stdout == "OK: 1 device usable, no problems\n"
    m.entry("gone.icd", "libgone|.so\n")
    assert re.fullmatch(r"WARNING icd-target-missing: 1 device usable, 1 warning \([^|\n]*\)\n", m.run("scan", "--brief").stdout)
    assert m.run("scan", "--brief", "--strict", status=1).stdout.startswith("CRITICAL icd-target-missing")
    assert m.run("scan", "--brief", "--strict", "--ignore", "icd-target-missing").stdout == "OK: 1 device usable, 1 ignored\n"
    assert "no finding 'icd-gone'" in m.run("scan", "--ignore", "icd-gone", status=2).stderr
    assert m.run("verify", "--brief", "--size", "1M").stdout == "OK: 1 device passed\n"


@pytest.mark.parametrize("command", [["scan"], ["verify", "--size", "1M"]])
def test_promtool_accepts_the_metrics(m, command):
    promtool = BUILD / "labs/prometheus/usr/bin/promtool"
    require(promtool.exists(), "promtool (make promtool)")
    m.registered(device='a "quoted" \\ name')
    m.entry("gone.icd", "libgone.so\n")
    for _ in range(2):
        m.run(*command, "--metrics", "opencl.prom")
    text = (m.root / "opencl.prom").read_text()
    checked = subprocess.run([promtool, "check", "metrics"], input=text, capture_output=True, text=True, check=False)
    assert checked.returncode == 0, checked.stderr
    assert "icd_doctor_ok 1\n" in text and re.search(r'^icd_doctor_device_usable\{driver="acme",.*quoted.*\} 1$', text, re.M)
    assert ("bandwidth_bytes_per_second" in text) == (command[0] == "verify")
    precious = m.write("other.prom", "node_load1 1\n")
    assert m.run(*command, "--metrics", precious, status=2) and precious.read_text() == "node_load1 1\n"


@pytest.mark.parametrize(("terms", "lack"), [
    ("driver=nvidia,release>=550", None), ("driver=other", "its driver is nvidia"), ("release>=600", "release is 580.1"), ("count>=4,count>=1", "count>=4")])
def test_every_term_holds(m, terms, lack):
    m.registered("nvidia", path=m.lib / "libnvidia-opencl.so.580.1")
    report = Report(m.run("scan", "--json", "--require", terms, status=1 if lack else 0).stdout)
    assert lack in report.only("error requirement-unmet") if lack else not report.problems()


def test_verify_tests_only_the_type_that_is_required(m):
    m.registered("a-processor", at_build="crash")
    assert "no device meets gpu" in m.json("verify", "--require", "gpu", status=1).only("error requirement-unmet")
    m.registered("card", type="gpu")
    assert [device["platform"] for device in m.json("verify", "--require", "gpu", "--size", "1M")["devices"]] == ["card"]


def test_each_run_says_why_it_failed(m):
    m.registered("card", type="gpu")
    m.registered("processor")
    report = Report(m.run("isolate", "--each", "--json", "--junit", "out.xml", "--", CLIENT, "gpu", status=1).stdout)
    assert [(run["driver"], run["reason"]) for run in report["runs"]] == [
        ("card", None), ("processor", "failed with status 1, after it asked for a GPU and got none")]
    suite = ElementTree.parse(m.root / "out.xml").getroot()
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1") and "a GPU" in suite.find("testcase/failure").get("message")
    report = Report(m.run("isolate", "--each", "--json", "--require", "gpu", "--for", "1", "--", "sleep", "60", status=1).stdout)
    assert [run["reason"] for run in report["runs"]] == ["stopped at 1 s"] and report["skipped"][0]["driver"] == "processor"
    assert "clBuildProgram gave CL_BUILD_PROGRAM_FAILURE" in " ".join(m.run("isolate", "card", "--each", "--", CLIENT, "bad-kernel", status=1).stderr.split())
    m.run("isolate", "--each", "--require", "accelerator", "--", "true", status=1)


def test_an_image_for_nvidias_runtime_needs_only_its_entry(m):
    m.write("image/usr/lib/libOpenCL.so.1", system_library("libOpenCL.so.1").read_bytes())
    assert "nvidia.icd" in replay("scan", "--root", m.root / "image", status=1).only("error no-usable-device")
    m.write("image/etc/OpenCL/vendors/nvidia.icd", "libnvidia-opencl.so.1\n")
    assert not replay("scan", "--root", m.root / "image").problems()
    m.write("image/usr/lib/modules/6.1.0/modules.dep", "")
    assert "error no-usable-device" in replay("scan", "--root", m.root / "image", status=1).problems()


def radeon(m, gfx_target, megahertz):
    m.gpu("1002:73bf", "amdgpu", ["kfd", "dri/renderD128"], current_link_width="1", max_link_width="16")
    node = m.hardware / "sys/class/kfd/kfd/topology/nodes/1"
    m.write(node / "properties", f"simd_count 120\nlocation_id 256\ndomain 0\ngfx_target_version {gfx_target}\n")
    m.write(node / "mem_banks/0/properties", f"width 256\nmem_clk_max {megahertz}\n")
    m.registered("amd", path=m.lib / "libamdocl64.so", type="gpu", vendor_id=0x1002, pci_bus=1, own_mebibytes=8192)


def test_a_rate_is_set_beside_the_memorys_limit(m):
    radeon(m, 100300, 4000)
    report = m.json("verify", "--size", "256M", "--repeat", "1")
    [device] = report["devices"]
    assert device["limit_gbps"] == 2048 and device["share_of_limit"] == pytest.approx(device["bandwidth_gbps"]["read"] / 2048)
    assert "of its memory's 2048 GB/s" in report.text_of("device-slow") and "1 of its 16 PCIe lanes" in report.text_of("device-slow")


def test_no_limit_is_guessed_for_an_unknown_kind_of_memory(m):
    radeon(m, 110500, 4000)
    report = m.json("verify", "--size", "1M")
    assert "limit_gbps" not in report["devices"][0] and not report.problems()
