"""Variables, and machines with several loaders. NVIDIA's loader is played by the test loader."""

import sys
from pathlib import Path

import pytest

from machine import system_library


@pytest.mark.parametrize("name", ["OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"])
@pytest.mark.parametrize(("value", "words"), [('"{0}"', "has quotes"), ("{0} ", "trailing space"), ("{0}:/gone", "several directories"),
                                              ("{0}\r", "a carriage return"), ("~/vendors", "a ~"), ("/gone", "names nothing")])
def test_an_unusable_value_is_corrected(m, name, value, words):
    m.registered()
    (m.root / "home/vendors").symlink_to(m.vendors)
    report = m.json("scan", status=1, **{name: value.format(m.vendors)})
    assert words in report.only("error env-invalid")
    after = m.execute(["sh", "-c", report["findings"][0]["commands"][0] + '; exec "$@"', "-", *m.command("scan")], **{name: value.format(m.vendors)})
    assert after.returncode == 0


@pytest.mark.parametrize(("value", "words"), [("{}", "lacks a trailing slash"), ("", "is empty"), ("{}/acme.icd", "names a file")])
def test_what_ocl_icd_takes_blinds_nvidias_loader(m, value, words):
    m.registered()
    assert not m.json("scan", OCL_ICD_VENDORS=value.format(m.vendors)).problems()
    m.use_nvidias_loader()
    assert words in m.json("scan", status=1, OCL_ICD_VENDORS=value.format(m.vendors)).only("error env-invalid")


def test_a_variable_that_hides_drivers(m):
    m.registered()
    sdk = m.write("sdk/other.icd", f"{m.driver('other', m.root / 'sdk/libother.so')}\r\n").parent
    m.write("home/.bashrc", f"export OCL_ICD_VENDORS={sdk}\n")
    report = m.json("fix", "--write", "--disable", "other", status=2, OCL_ICD_VENDORS=sdk)
    assert "never edits" in report["error"]
    text = m.json("scan", status=1, OCL_ICD_VENDORS=sdk).text_of("env-hides-drivers")
    assert "hides acme" in text and "Without it, ocl-icd lists acme device" in text and ".bashrc" in text
    m.run("fix", "--write", status=1, OCL_ICD_VENDORS=sdk)
    assert (sdk / "other.icd").read_bytes().endswith(b"\r\n")


def test_a_driver_that_only_ocl_icd_filenames_names(m):
    library = m.driver(path=m.root / "elsewhere/libacme.so")
    assert "does not go by that" in m.json("scan", status=1, OCL_ICD_FILENAMES=library).text_of("driver-unregistered")
    m.use_nvidias_loader()
    assert "visible only because OCL_ICD_FILENAMES" in m.json("scan", OCL_ICD_FILENAMES=library).only("warning driver-unregistered")
    m.run("fix", "--write", OCL_ICD_FILENAMES=library)
    assert m.seen(LD_LIBRARY_PATH="") == ["acme"]


def test_an_empty_item_hangs_nvidias_loader(m):
    library = m.registered()
    m.use_nvidias_loader()
    text = m.json("scan", "--timeout", "2", status=1, OCL_ICD_FILENAMES=f":{library}").only("error env-invalid")
    assert "an empty item" in text and f"export OCL_ICD_FILENAMES={library}" in text


@pytest.mark.parametrize("separator", [";", " "])
def test_the_wrong_separator_is_corrected(m, separator):
    m.use_nvidias_loader()
    libraries = [str(m.driver(name)) for name in ("one", "two")]
    report = m.json("scan", status=1, OCL_ICD_FILENAMES=separator.join(libraries))
    assert f"export OCL_ICD_FILENAMES={':'.join(libraries)}" in report.text_of("env-invalid")
    assert "does not go by" not in report.text_of("driver-unregistered")


def test_an_empty_file_called_just_icd_hangs_nvidias_loader(m):
    m.registered()
    m.entry(".icd", "")
    m.use_nvidias_loader()
    assert "NVIDIA's loader hangs on it" in m.json("scan", "--timeout", "2", status=1).text_of("icd-malformed")


def test_an_entry_that_only_nvidias_loader_minds(m):
    m.entry("acme.icd", f"{m.driver()}\n\n")
    m.use_nvidias_loader()
    assert "NVIDIA's loader skips it" in m.json("scan", status=1).only("error icd-malformed")


def test_a_damaged_loader(m):
    m.registered()
    stub = m.write("stubs/libOpenCL.so.1", "not a library")
    assert "out of LD_LIBRARY_PATH" in m.json("scan", status=1, LD_LIBRARY_PATH=stub.parent).only("error loader-fails")


def test_app_follows_origin_to_the_loader_and_never_runs_the_program(m):
    m.registered()
    loader = m.fixture("loader.so", "app/lib/libOpenCL.so.1")
    application = m.fixture("application", "app/bin/application")
    assert m.execute([application], OCL_ICD_VENDORS=m.vendors).stdout == "0\n"
    application.chmod(0o644)
    report = m.json("scan", "--app", application, status=1, OCL_ICD_VENDORS=m.vendors)
    assert [(each["path"], each["kind"]) for each in report["loaders"] if each["default"]] == [(str(loader), "nvidia")]
    assert "lacks a trailing slash" in report.only("error env-invalid")


@pytest.fixture
def application(system, mount):
    """A program whose own copy of ocl-icd reads /srv/OpenCL/vendors. conda patches its loader in the same way."""
    mount("/srv")
    system.write("app/lib/libOpenCL.so.1", system_library("libOpenCL.so.1").read_bytes().replace(b"/etc/OpenCL/", b"/srv/OpenCL/"))
    return system.fixture("application", "app/bin/application")


def test_a_driver_is_not_registered_twice_for_a_loader_that_reads_the_systems_directory_through_a_link(system, application):
    system.driver()
    (system.root / "app/conda-meta").mkdir()
    own = Path("/srv/OpenCL/vendors")
    own.mkdir(parents=True)
    (own / "ocl-icd-system").symlink_to(system.vendors)
    assert [edit["path"] for edit in system.json("fix", "--app", application, status=1)["edits"]] == ["/etc/OpenCL/vendors/acme.icd"]


def test_fix_with_app_fills_the_directory_of_that_programs_loader(system, application):
    system.registered()
    assert system.execute([application]).stdout == "0\n"
    assert "creates /srv/OpenCL/vendors/acme.icd" in system.json("scan", "--app", application, status=1).only("error loader-misses-driver")
    system.run("fix", "--write", "--app", application)
    assert system.execute([application]).stdout == "1\n"
    system.run("undo", "--write")
    assert not list(Path("/srv").iterdir())


@pytest.mark.parametrize("app", ["venv/bin/python", "script.py", "venv/lib/{}/site-packages/pyopencl"])
def test_app_finds_the_loader_that_pyopencl_bundles(m, app):
    m.registered()
    python = Path(sys.executable).resolve()
    packages = m.root / "venv/lib" / python.name / "site-packages"
    loader = m.fixture("loader.so", packages / "lib/libOpenCL.so.1")
    m.fixture("application", packages / "pyopencl/_cl.so")
    m.write("script.py", "import pyopencl\n")
    m.write("venv/pyvenv.cfg", "")
    (m.root / "venv/bin").mkdir()
    for name in ("python", "python3"):
        (m.root / "venv/bin" / name).symlink_to(python)
    report = m.json("scan", "--app", app.format(python.name), PATH=m.root / "venv/bin")
    assert [each["path"] for each in report["loaders"] if each["default"]] == [str(loader)]


def test_app_refuses_a_folder_that_makes_no_use_of_opencl(m):
    assert "no library in that folder uses OpenCL" in m.run("scan", "--app", m.lib, status=2).stderr


def test_an_entry_that_names_a_missing_loader_asks_for_no_installation(m):
    m.registered()
    m.entry("cuda.icd", "/gone/lib/libOpenCL.so\n")
    text = m.json("scan").only("warning icd-target-missing")
    assert "a loader's name" in text and "Install" not in text


@pytest.mark.parametrize(("value", "words"), [('"cuda:0"', "has quotes"), ("“opencl:*”", "curly quotes"), ("gpu", "backend:devices"),
                                              ("opencl:gpu,cuda:0", "joined by ;"), ("opencl:gpus", "the device 'gpus'")])
def test_a_mistyped_sycl_selector(m, value, words):
    m.registered()
    assert words in m.json("scan", ONEAPI_DEVICE_SELECTOR=value).only("warning env-invalid")


def test_what_a_sycl_selector_leaves(m):
    m.registered("cpu")
    m.registered("gpu", type="gpu")
    assert "1 of 2 OpenCL devices: gpu device" in m.json("scan", ONEAPI_DEVICE_SELECTOR="*:*;!opencl:cpu").text_of("env-hides-drivers")
