"""Entries as people really save them."""

import os

import pytest

from machine import FIXTURES, for_arm64, needs_root, system_library

# How the path P was saved, and what scan must call that.
SPELLINGS = {
    "crlf": (lambda p: f"{p}\r\n", "Windows line end"),
    "cr": (lambda p: f"{p}\r", "carriage return"),
    "bom": (lambda p: f"\ufeff{p}\n", "byte-order mark"),
    "utf-16": (lambda p: f"{p}\r\n".encode("utf-16"), "UTF-16LE"),
    "utf-16-le": (lambda p: f"{p}\n".encode("utf-16-le"), "UTF-16LE"),
    "utf-16-be": (lambda p: f"{p}\n".encode("utf-16-be"), "UTF-16BE"),
    "utf-16-be-marked": (lambda p: f"\ufeff{p}\n".encode("utf-16-be"), "UTF-16BE"),
    "leading-space": (lambda p: f" {p}\n", "leading space"),
    "tab": (lambda p: f"{p}\t\n", "trailing space"),
    "no-break-space": (lambda p: f"{p}\u00a0\n", "trailing space"),
    "zero-width-space": (lambda p: f"\u200b{p}\n", "invisible character"),
    "quotes": (lambda p: f"'{p}'\n", "quotes"),
    "curly-quotes": (lambda p: f"“{p}”\n", "curly quotes"),
    "comment-above": (lambda p: f"# the GPU\n{p}\n", "a comment"),
    "comment-after": (lambda p: f"{p} # the GPU\n", "a comment"),
    "comment-below": (lambda p: f"{p}\n# the GPU\n", "a comment"),
    "blank-above": (lambda p: f"\n{p}\n", "blank line"),
    "blank-below": (lambda p: f"{p}\n\n", "blank line"),
    "nul-junk": (lambda p: f"{p}\0junk", "zero bytes"),
    "tilde": (lambda p: f"~/../lib/{p.name}\n", "a ~"),
    "variable": (lambda p: f"${{HOME}}/../lib/{p.name}\n", "a variable"),
    "relative": (lambda p: f"../../lib/{p.name}\n", "relative path"),
    "folder": (lambda p: f"{p.parent}\n", "a folder in place"),
    "echo-e": (lambda p: f"-e {p}\\n\n", "an option of echo"),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_the_rules_agree_with_ocl_icd_and_the_entry_is_corrected_in_place(m, name):
    spell, flaw = SPELLINGS[name]
    m.entry("mine.icd", spell(m.driver()))
    really = m.seen()
    report = m.json("scan", status=0 if really else 1)
    text = report.only(f"{'warning' if really else 'error'} icd-malformed")
    # These words come from the table of rules, and clinfo's answer from the loader itself.
    predicted = "crashes on it" if really is None else "tolerates it" if really else "skips it"
    assert flaw in text and f"ocl-icd {predicted}" in text
    m.repair(sees=["acme"])
    assert list(m.entries()) == ["mine.icd"] and not m.json("scan").problems()


@pytest.mark.parametrize("content", ["{}", "{}\n"])
@pytest.mark.parametrize("folder", ["plain", "with space", "ドライバ", "odd #1=$x"])
def test_what_every_loader_reads_is_left_alone(m, folder, content):
    m.entry(".hidden.icd", content.format(m.driver(path=m.lib / folder / "libacme.so")))
    assert m.seen() == ["acme"] and not m.json("scan").problems()


def test_the_offending_bytes_are_shown(m):
    m.entry("acme.icd", f"{m.driver()}\r\n")
    assert 'libacme.so\\r\\n"' in m.run("scan", status=1).stdout


def test_several_drivers_in_one_file_each_get_their_own(m):
    m.entry("both.icd", f"{m.driver('one')}\n{m.driver('two')}\n")
    assert "more than one name" in m.json("scan", status=1).only("error icd-malformed")
    m.repair(sees=["one", "two"])
    assert sorted(m.entries()) == ["both.icd", "two.icd"]


@pytest.mark.parametrize(("make", "severity", "words"), [
    (lambda path: path.write_text(""), "warning", "Khronos and NVIDIA loaders would hang"),
    (lambda path: path.write_text("\n"), "warning", "blank line"),
    (lambda path: path.write_text("# nothing\n"), "warning", "a comment"),
    (lambda path: path.write_text("hello\n"), "warning", "no library's name"),
    (lambda path: path.write_bytes(bytes(40)), "error", "only zero bytes"),
    (lambda path: path.symlink_to("gone"), "warning", "leads nowhere"),
    (lambda path: path.symlink_to("/dev/null"), "warning", "a device or socket"),
    (lambda path: path.mkdir(), "warning", "a directory in place"),
    (os.mkfifo, "error", "a FIFO"),
    (lambda path: (path.touch(), os.truncate(path, 1 << 30)), "error", "more than 64 KiB"),
], ids=["empty", "newline", "comment", "prose", "zeros", "dangling", "null", "directory", "fifo", "huge"])
def test_what_can_never_work_is_set_aside(m, make, severity, words):
    m.registered()
    make(m.vendors / "odd.icd")
    assert words in m.json("scan", "--timeout", "2", status=int(severity == "error")).only(f"{severity} icd-malformed")
    m.repair("--timeout", "2", sees=["acme"])
    assert not os.path.lexists(m.vendors / "odd.icd")


def test_a_link_to_the_library_is_replaced_and_the_library_untouched(m):
    library = m.driver()
    (m.vendors / "acme.icd").symlink_to(library)
    assert "a library in place of a library's name" in m.json("scan", status=1).only("error icd-malformed")
    m.repair(sees=["acme"])
    assert library.read_bytes() == (FIXTURES / "driver.so").read_bytes()


@pytest.mark.parametrize("name", ["acme.ICD", "acme.icd.txt", "acme", "acme.icd ", ".icd"])
def test_a_name_that_is_not_read_is_corrected(m, name):
    m.entry(name, f"{m.driver()}\n")
    assert m.seen() == [] and "must end in .icd" in m.json("scan", status=1).only("error icd-ignored")
    m.repair(sees=["acme"])
    assert list(m.entries()) == ["acme.icd"]


@pytest.mark.parametrize("name", ["acme.icd.disabled", "acme.icd.off"])
def test_a_disabled_driver_stays_so_until_asked_for(m, name):
    m.registered("other")
    m.entry(name, f"{m.driver()}\n")
    assert f"disabled, by {name}" in m.json("scan").text_of("driver-unregistered")
    assert not m.json("fix", "--write")["changed"]
    m.repair("--driver", "acme", sees=["acme", "other"])
    assert name not in m.entries()


def test_a_duplicate_is_set_aside(m):
    library = m.registered()
    for ending in ("", ".conf"):
        (m.lib / f"libalias.so{ending}").symlink_to(f"{library}{ending}")
    m.entry("aaa.icd", f"{m.lib}/libalias.so\n")
    assert m.seen() == ["acme", "acme"]
    assert "aaa.icd names the same library as acme.icd" in m.json("scan").only("warning icd-duplicate")
    m.repair(sees=["acme"])


def test_a_dead_entry_stays_unless_another_serves_its_driver(m):
    m.registered()
    m.entry("nvidia.icd", "libnvidia-opencl.so.1000\n")
    assert "so it stays" in m.json("scan").only("warning icd-target-missing")
    m.entry("old.icd", "/gone/libacme.so.1\n")
    assert "acme.icd already registers acme" in m.json("scan").text_of("icd-target-missing")
    m.repair(sees=["acme"])
    assert sorted(m.entries()) == ["acme.icd", "nvidia.icd"]


@pytest.mark.parametrize(("target", "code", "words"), [
    (lambda m: m.write("elsewhere/libOpenCL.so.1", system_library("libOpenCL.so.1").read_bytes()), "icd-names-loader", "is a loader, not a driver"),
    (lambda m: m.fixture("inner.so", "elsewhere/inner.so"), "icd-not-a-driver", "an ordinary library"),
    (lambda m: m.fixture("layer.so", "elsewhere/layer.so"), "icd-not-a-driver", "a layer"),
    (lambda m: m.write("elsewhere/notes.so", "words"), "icd-not-a-driver", "not a library"),
    (lambda m: m.driver("mute", withholds="clIcdGetPlatformIDsKHR"), "icd-not-a-driver", "does not hand out"),
])
def test_an_entry_that_names_something_else(m, target, code, words):
    m.registered()
    m.entry("other.icd", f"{target(m)}\n")
    assert words in m.json("scan").only(f"warning {code}")


def test_another_architecture_is_normal_beside_a_native_driver(m):
    foreign = m.write("lib/libforeign.so", for_arm64(FIXTURES / "driver.so"))
    m.entry("foreign.icd", f"{foreign}\n")
    assert "for arm64" in m.json("scan", status=1).only("error wrong-architecture")
    m.registered()
    assert not m.json("fix", "--write").problems() and "foreign.icd" in m.entries()


@needs_root
@pytest.mark.parametrize(("part", "mode"), [("vendors/acme.icd", 0o600), ("vendors", 0o750), (".", 0o700)])
def test_modes_that_shut_users_out_are_errors_for_root_too(m, part, mode):
    m.registered()
    (m.vendors.parent / part).chmod(mode)
    assert f"{mode:04o}" in m.json("scan", status=1).only("error icd-unreadable")
    m.repair(sees=["acme"])
    m.become_user()
    assert m.seen() == ["acme"]


@needs_root
def test_a_link_into_a_closed_folder(m):
    (m.vendors / "acme.icd").symlink_to(m.write("private/acme.icd", f"{m.driver()}\n"))
    (m.root / "private").chmod(0o700)
    assert "private has mode 0700" in m.json("scan", status=1).only("error icd-unreadable")
    m.repair(sees=["acme"])
    assert not (m.vendors / "acme.icd").is_symlink()


def test_a_vendors_directory_that_is_a_dangling_link(m):
    m.driver()
    m.vendors.rmdir()
    m.vendors.symlink_to("/gone")
    assert "a link to /gone, which does not exist" in m.json("fix", "--write", status=1).only("error icd-malformed")


def test_a_name_that_only_ld_library_path_resolves(m):
    m.entry("acme.icd", f"{m.driver().name}\n")
    assert "only LD_LIBRARY_PATH leads to" in m.json("scan", LD_LIBRARY_PATH=m.lib).only("warning icd-target-missing")
    m.run("fix", "--write", LD_LIBRARY_PATH=m.lib)
    assert m.seen() == ["acme"]


def test_disabling_one_of_two_entries_leaves_the_other(m):
    m.entry("z.icd", f"{m.registered()}\n")
    assert "both name acme" in m.run("fix", "--disable", "acme", "--driver", "acme", status=2).stderr
    m.repair("--disable", "z.icd", sees=["acme"])


def test_a_private_temporary_directory_stays_private(m):
    (m.root / "tmp").chmod(0o1777)
    m.vendors = m.root / "tmp/tmp.x"
    m.vendors.mkdir(0o700)
    m.registered()
    assert not m.json("fix", "--write")["changed"]


def test_an_entry_that_we_cannot_read_is_not_taken_for_a_missing_one(m):
    m.entry("acme.icd", f"{m.driver()}\n", 0o200)
    m.become_user()
    assert "acme.icd cannot be read" in m.json("scan", status=1).only("error icd-unreadable")


def test_too_many_entries_are_refused(m):
    for number in range(4097):
        (m.vendors / f"{number}.icd").touch()
    assert "more than 4096 entries" in m.run("scan", status=3).stderr


@pytest.mark.parametrize("target", ["real.icd", "acme.icd.txt"])
def test_the_file_behind_a_linked_entry_is_never_set_aside(m, target):
    m.entry(target, f"{m.driver()}\n")
    (m.vendors / "acme.icd").symlink_to(target)
    m.entry("other.icd", f"{m.driver('other')}\r\n")
    m.repair(sees=["acme", "other"])
    assert (m.vendors / target).exists()


def test_disabling_an_entry_takes_its_links_along(m):
    m.registered("other")
    m.registered()
    (m.vendors / "link.icd").symlink_to("acme.icd")
    m.repair("--disable", "acme.icd", sees=["other"])


@pytest.mark.parametrize("content", [lambda m: f"{m.lib}/libacme.so\n", lambda m: ""], ids=["sound", "empty"])
def test_disable_means_the_entry_in_service_not_an_older_disabled_one(m, content):
    m.registered("other")
    m.driver()
    m.entry("acme.icd", content(m))
    m.entry("acme.icd.disabled", f"{m.driver('old')}\n")
    m.repair("--disable", "acme.icd", sees=["other"])
    assert not m.json("fix", "--write")["changed"]


@pytest.mark.parametrize(("name", "make"), [("gpu.icd", lambda path, library: path.write_text(f"# breaks blender\n#{library}\n")),
                                            ("acme.icd", lambda path, _: path.symlink_to("/dev/null"))], ids=["comment", "null"])
def test_a_driver_that_was_switched_off_by_hand_stays_off(m, name, make):
    m.registered("other")
    make(m.vendors / name, m.driver())
    assert f"disabled, by {name}" in m.json("scan").text_of("driver-unregistered")
    m.repair(sees=["other"])
    assert sorted(m.entries()) == [f"{name}.disabled", "other.icd"]


def test_a_hash_in_a_folders_name_is_no_comment(m):
    library = m.driver(path=m.root / "My SDK #2/libacme.so")
    m.entry("acme.icd", f"{library}\r\n")
    m.repair(sees=["acme"])


def test_a_crasher_among_several_names_does_not_hold_back_the_rest(m):
    m.entry("both.icd", f"{m.driver('bad', at_load='crash')}\r\n{m.driver('good')}\r\n")
    assert "Programs lose good device" in m.json("scan", status=1).text_of("icd-malformed")
    m.repair(sees=["good"])


def test_the_neighbour_of_a_damaged_driver_is_not_taken_for_it(m):
    m.registered("other")
    m.entry("amd.icd", f"{m.write('lib/libamdocl64.so', 'junk')}\n")
    assert "real driver" not in m.json("scan").only("warning icd-not-a-driver")


@pytest.mark.parametrize("content", ["$UNSET/libacme.so", "~/libacme.so", "./libacme.so"])
def test_a_name_that_leads_nowhere_from_this_shell_is_left_for_its_author(m, content):
    m.registered("other")
    m.entry("acme.icd", content + "\n")
    report = m.json("fix", "--write")
    assert not report["changed"] and "full path" in report.only("warning icd-malformed")


@pytest.mark.parametrize("disabling", [[], ["--disable", "new"]])
def test_a_driver_commented_out_beside_its_replacement_stays_off(m, disabling):
    m.registered("other")
    m.entry("gpu.icd", f"{m.driver('new')}\n#{m.driver('old')}\n")
    m.repair(*disabling, sees=["other"] if disabling else ["new", "other"])


def test_disabling_an_entry_covers_all_its_names_and_their_misnamed_copies(m):
    m.registered("other")
    m.entry("both.icd", f"{m.driver('one')}\n{m.driver('two')}\n")
    m.entry("one.txt", f"{m.lib}/libone.so\n")
    m.repair("--disable", "both.icd", sees=["other"])
    assert not m.json("fix", "--write")["changed"]


def test_disabling_one_of_two_entries_says_that_the_driver_stays(m):
    m.entry("copy.icd", f"{m.registered()}\n")
    assert f"acme is still in service, through {m.vendors}/copy.icd." in m.json("fix", "--write", "--disable", "acme.icd")["remarks"]


def test_a_driver_in_a_closed_folder_is_traced_to_that_folder(m):
    m.become_user()
    folder = m.registered(path=m.root / "far/libacme.so").parent
    folder.chmod(0)
    assert f"chmod a+rX {folder} " in m.json("scan", status=1).only("error icd-unreadable")


def test_an_entry_of_many_dead_names_says_what_was_not_read(m):
    m.driver()
    m.entry("acme.icd", "".join(f"/nowhere/lib{number}.so\n" for number in range(33)))
    report = m.json("scan", status=1)
    assert "names past the first 32" in report.text_of("icd-malformed")
    assert "already registers" not in report.text_of("icd-target-missing")
