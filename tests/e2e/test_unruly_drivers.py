"""Whatever a driver does, scan ends, names it and the step, and reports the others."""

import signal
import subprocess
import time

import pytest

STEPS = {"at_load": "being loaded", "at_platforms": "listing platforms", "at_devices": "listing devices", "at_exit": "exiting"}


@pytest.mark.parametrize("moment", STEPS)
@pytest.mark.parametrize(("action", "code", "words"), [
    ("crash", "driver-crashes", "was killed by SIG"), ("exit 7", "driver-crashes", "exited with status 7"), ("hang", "driver-hangs", "gave no answer for 2 s")])
def test_the_driver_and_the_step_are_named(m, moment, action, code, words):
    m.registered("good")
    m.registered("bad", **{moment: action})
    report = m.json("scan", "--timeout", "2", status=1)
    text = report.only(f"error {code}")
    assert f"bad {words}" in text and f"while {STEPS[moment]}" in text and "--disable bad" in text
    assert ("last words" in text) == (action == "crash")
    assert "good" in report.working() and not m.leftovers()


def test_exiting_with_status_0_is_no_success(m):
    m.registered(at_platforms="exit 0")
    assert "exited with status 0" in m.json("scan", status=1).only("error driver-crashes")


def test_an_unregistered_crasher_is_only_a_note(m):
    m.registered("good")
    m.driver("bad", at_load="crash")
    assert "bad was killed" in m.json("scan").text_of("driver-crashes")


def test_a_crasher_is_disabled_only_when_asked_and_stays_so(m):
    m.registered("good")
    m.registered("bad", at_platforms="crash")
    assert not m.json("fix", "--write", status=1)["changed"] and m.seen() is None
    m.repair("--disable", "bad.icd", sees=["good"])
    m.driver("bad")
    assert not m.json("fix", "--write")["changed"]


def test_a_flawed_entry_for_a_crasher_is_not_corrected(m):
    m.registered("good")
    m.entry("bad.icd", f"{m.driver('bad', at_load='crash')}\r\n")
    assert not m.json("fix", "--write")["changed"] and m.seen() == ["good"]


def test_an_orphan_holding_our_pipes_is_killed(m):
    m.registered(at_platforms="orphan")
    assert m.json("scan").working() == ["acme"] and not m.leftovers()


def test_a_flood_is_capped(m):
    m.registered(at_load="flood")
    [driver] = m.json("scan")["drivers"]
    assert 1000 < len(driver["probe"]["output"]) < 66_000


@pytest.mark.parametrize(("settings", "words"), [
    ({"devices": 100_000}, "claims 100000 devices"), ({"device": "x" * 5000}, "a name of 5000 bytes"), ({"devices": 9}, "more devices than it returns")])
def test_absurd_answers_are_cut_down(m, settings, words):
    m.driver(**settings)
    assert words in m.json("scan", status=1).text_of("driver-misreports")


@pytest.mark.parametrize("settings", [{"platforms": 0xFFFFFFFF}, {"platforms": "unwritten"}, {"answer_size": 1 << 60}])
def test_absurd_counts_do_not_stop_the_scan(m, settings):
    m.registered("good")
    m.registered("bad", **settings)
    assert '"name": "good"' in m.execute(m.command("scan", "--json")).stdout


def test_a_null_platform_is_blamed_on_the_driver_that_gave_it(m):
    m.registered("good")
    m.registered("bad", platform_handle="null")
    text = m.json("scan", status=1).only("error driver-crashes")
    assert "bad counts more platforms than it returns, and brings down ocl-icd" in text and "--disable bad" in text
    m.repair("--disable", "bad", sees=["good"])


def test_a_driver_without_a_device_is_only_noted(m):
    m.registered("good")
    m.registered("idle", devices=0)
    report = m.json("scan")
    assert not report.problems() and "listing devices gave CL_DEVICE_NOT_FOUND" in report.text_of("driver-no-devices")


def test_a_drivers_words_are_data(m):
    m.registered(device="\033[2J\udcff\u202e```<b>")
    for command in ("scan", "devices", "report"):
        out = m.run(command).stdout
        assert "[2J" in out and "\033" not in out and "\u202e" not in out and "\ufffd" not in out
    assert "````text" in m.run("report").stdout
    assert "\033[2J" in m.json("scan")["drivers"][0]["platforms"][0]["devices"][0]["name"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_an_interruption(m, how):
    mark = m.root / "tmp/mark"
    m.registered(at_load="orphan", at_platforms=f"mark {mark}", at_devices="hang")
    with subprocess.Popen(m.command("scan"), env=m.env, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as doctor:
        while not mark.exists() and doctor.poll() is None:
            time.sleep(0.01)
        doctor.send_signal(how)
        assert doctor.wait(60) == -how
    deadline = time.monotonic() + 60
    while m.leftovers() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not m.leftovers()


def test_the_smallest_failing_set_is_found(m):
    for name in ("one", "two", "three"):
        m.registered(name)
    m.registered("picky", at_platforms=f"crash-beside {m.registered('rival')}")
    text = m.json("scan", status=1).only("error drivers-conflict")
    assert "libpicky" in text and "librival" in text and "libone" not in text and "libthree" not in text


def test_a_device_lost_only_in_company_is_a_conflict(m):
    m.registered("shy", shy_of=m.registered("rival"))
    assert "lists rival device" in m.json("scan", status=1).only("error drivers-conflict")


def test_cl_khr_icd_2_is_spoken_directly(m):
    library = m.driver(icd2=1)
    assert m.json("verify", library)["devices"][0]["ok"]


def test_a_driver_that_the_loader_turns_down(m):
    m.registered(extensions="none")
    text = m.json("scan", status=1).only("error loader-misses-driver")
    assert "does not list cl_khr_icd" in text and m.seen(OCL_ICD_ASSUME_ICD_EXTENSION=1) == ["acme"]


def test_a_layer_that_crashes(m):
    m.registered()
    layer = m.driver("layer", fixture="layer.so", at_load="crash")
    assert "the layer liblayer.so" in m.json("scan", status=1, OPENCL_LAYERS=layer).only("error driver-crashes")
    good = m.driver("trace", fixture="layer.so")
    assert f"export OPENCL_LAYERS={good}" in m.json("scan", status=1, OPENCL_LAYERS=f"{good}:{layer}").only("error driver-crashes")
    assert "does not exist" in m.json("scan", OPENCL_LAYERS="/gone.so").only("warning env-invalid")


def test_many_drivers_with_few_descriptors(m):
    for number in range(40):
        m.registered(f"d{number}")
    result = m.execute(["sh", "-c", 'ulimit -n 64; exec "$@"', "-", *m.command("scan")])
    assert "40 devices usable, no problems" in result.stdout
