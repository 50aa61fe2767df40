"""What people start from: a failing command, an image, a monitor, a CI job. And what a rate means."""

import re
import subprocess
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest

from machine import BUILD, FIXTURES, Report, replay, require, system_library

CLIENT = FIXTURES / "client"


def test_trace_needs_no_dashes_and_leaves_the_programs_options_alone(m):
    m.registered()
    result = m.run("trace", "--for", "60", "sh", "-c", 'echo "$@"', "-", "--json", "--", "x")
    assert result.stdout == "--json -- x\n"


@pytest.mark.parametrize(("word", "hint"), [("sh -c exit 1", "icd-doctor trace sh -c 'exit 1'"), ("-1001", "explain -1001"), ("CL_INVALID_VALUE", "explain cl_invalid_value")])
def test_a_word_that_is_no_command_leads_to_one(m, word, hint):
    assert hint in m.execute([m.shared / "icd-doctor", *word.split(" ", 2)]).stderr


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
    assert "--quick" in m.execute([m.shared / "icd-doctor", "--help"]).stdout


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
    ("driver=nvidia,release>=550", None), ("release>=580.1.0", None), ("memory>=1T", "fails memory>=1T"), ("driver=other", "its driver is nvidia"), ("release>=600", "release is 580.1"), ("count>=4,count>=1", "count>=4")])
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


@pytest.fixture
def nvidia_image(m):
    m.write("image/usr/lib/libOpenCL.so.1", system_library("libOpenCL.so.1").read_bytes())
    return m.root / "image"


@pytest.mark.parametrize(("name", "text", "code"), [
    ("nvidia.icd", "libnvidia-opencl.so.1\r\n", "icd-malformed"), ("nvidia.icd", " libnvidia-opencl.so.1\n", "icd-malformed"),
    ("nvidia.ICD", "libnvidia-opencl.so.1\n", "icd-ignored")])
def test_an_image_whose_nvidia_entry_no_loader_takes_is_broken(m, nvidia_image, name, text, code):
    m.write(nvidia_image / "etc/OpenCL/vendors" / name, text.encode())
    report = replay("scan", "--root", nvidia_image, status=1)
    assert report.only(f"error {code}") and not any("is ready" in finding["message"] for finding in report["findings"])


def test_a_sound_image_looks_sound(m, nvidia_image):
    m.write(nvidia_image / "etc/OpenCL/vendors/nvidia.icd", "libnvidia-opencl.so.1\n")
    m.write(nvidia_image / "etc/ld.so.conf.d/libc.conf", "# libc default configuration\n/usr/local/lib # Ours.\n")
    text = m.execute([m.shared / "icd-doctor", "-v", "--root", nvidia_image]).stdout
    assert "would see nvidia" in text and text.endswith("its files show no problem.\n")
    assert "none found" not in text and "#" not in text and "fix: Start the container" in text


def test_the_one_line_is_ok_only_with_status_0(m):
    (m.root / "metrics").mkdir()
    m.registered(at_load=f"run rm -rf {m.root}/metrics")
    assert m.run("scan", "--brief", "--metrics", "metrics/opencl.prom", status=3).stdout.startswith("UNKNOWN: ")
    assert re.fullmatch("UNKNOWN: --require has no term .*\n", m.run("scan", "--brief", "--require", "memory>=8", status=2).stdout)


def test_metrics_take_neither_others_lines_nor_old_facts(m):
    m.registered()
    m.run("scan", "--metrics", "opencl.prom", "--save", "old.json")
    mixed = m.write("mixed.prom", (m.root / "opencl.prom").read_text() + "node_load1 1\n")
    assert m.run("scan", "--metrics", mixed, status=2) and mixed.read_text().endswith("node_load1 1\n")
    assert "old facts" in m.execute([m.shared / "icd-doctor", "--from", m.root / "old.json", "--metrics", m.root / "opencl.prom"]).stderr


@pytest.mark.parametrize("command", [["scan"], ["verify", "--size", "1M"]])
def test_ignoring_the_cause_does_not_pass_a_machine_without_a_device(m, command):
    m.registered(at_build="crash")
    codes = ",".join(finding["code"] for finding in m.json(*command, status=1)["findings"])
    assert m.run(*command, "--brief", "--ignore", codes, status=1).stdout.startswith("CRITICAL no-usable-device")
    assert "2 ignored" in m.run(*command, "--brief", "--ignore", codes + ",no-usable-device").stdout


def test_a_time_limit_does_not_fail_a_suite_that_leaves_a_daemon(m):
    m.registered()
    for which in ("--each", "acme"):
        m.run("isolate", which, "--for", "2", "--", "sh", "-c", "sleep 4 > /dev/null 2>&1 &")


def test_the_results_file_fails_when_nothing_ran(m):
    def messages(*arguments):
        m.run("isolate", "--each", "--junit", "out.xml", *arguments, status=1)
        return {outcome.tag: outcome.get("message") for outcome in ElementTree.parse(m.root / "out.xml").findall("testcase/*")}

    assert "was not run" in messages("--", "true")["failure"]
    m.registered()
    both = messages("--require", "gpu", "--", "true")
    assert both["skipped"] == "no device meets gpu" and "was not run" in both["failure"]
    assert messages("--", "nonesuch")["failure"].startswith("it could not be started: No such file")


def test_a_report_hides_a_value_that_is_attached_to_a_short_option(m):
    m.registered(needs="run echo got -pS3cretpw for clientzeta; read /nonesuch")
    text = m.run("report", "--", CLIENT, "-pS3cretpw", "-uclientzeta", OCL_ICD_VENDORS=m.vendors).stdout
    assert "got -" in text and "S3cretpw" not in text and "clientzeta" not in text


def test_a_reports_headline_tells_of_a_failed_command(m):
    m.registered()
    assert "the command failed" in m.run("report", "--", "sh", "-c", "exit 7").stdout.split("**")[1]
    assert "No kernel was run" not in m.run("report", "--", CLIENT, OCL_ICD_VENDORS=m.vendors).stdout


def test_explain_knows_each_error_of_the_installed_headers(m):
    headers = "".join(path.read_text() for path in Path("/usr/include/CL").glob("cl*.h"))
    errors = dict(re.findall(r"#define (CL_(?!DBL_|FLT_|HALF_|BUILD_(?:NONE|ERROR|IN_)|PARTITION_BY_NAMES_LIST)\w+) +(-\d+)\b", headers))
    assert len(errors) > 90
    for name, number in errors.items():
        assert replay("explain", name)["opencl_error"]["number"] == int(number), name
    for unsigned in ("4294966295", "0xFFFFFC17"):
        assert replay("explain", unsigned)["opencl_error"]["name"] == "CL_PLATFORM_NOT_FOUND_KHR"
