// For any vendors directory: fix then fix changes nothing more, and fix then undo restores it.
#include "base/escape.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "base/unicode.h"
#include "diagnose/diagnose.h"
#include "discover/discover.h"
#include "os/files.h"
#include "os/scratch.h"
#include "os/system.h"
#include "repair/edits.h"
#include "repair/journal.h"
#include "repair/plan.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <sys/stat.h>
#include <unistd.h>

namespace icd {
namespace {

template <class Choices>
auto any(const Choices& choices) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::elementOf(choices));
}

class Machine {
public:
    Machine() {
        os::make_directories(lib_);
        os::make_directories(vendors_);
        const std::string fixtures = value_of(os::environment(), "ICD_FIXTURES").value_or("build/fixtures");
        for (const auto& [name, fixture] : {std::pair{"liba.so", "driver.so"},
                                            {"libb.so", "driver.so"},
                                            {"libplain.so", "inner.so"},
                                            {"libOpenCL.so.1", "loader.so"}})
            os::write_scratch_file(join_path(lib_, name),
                                   os::read_file(join_path(fixtures, fixture), 16 << 20).value_or(""));
        for (int count = any(std::vector{0, 1, 2, 3, 5, 8}); count > 0; --count)
            add_item(
                join_path(vendors_, any(words("a b c x")) + any(Strings{".icd", ".icd", ".icd", ".icd", ".ICD", "",
                                                                        ".icd.bak", ".icd.off", ".icd.set-aside"})));
    }

    /// Every driver is taken to work, so that no process need be started.
    std::vector<Edit> plan(const Strings& disable) const {
        Request request;
        request.search = {lib_};
        request.search_only = true;
        request.vendors_dir = vendors_;
        request.hardware_root = lib_;
        request.disable = disable;
        Facts facts = discover(request);
        for (Driver& driver : facts.drivers) {
            driver.probe.ending = Probe::Finished;
            driver.probe.platforms = {{driver.id, "", "", 0, {{}}}};
        }
        return edits_of(make_plan(facts, diagnose(facts).repairs));
    }

    Journal journal() const {
        Journal opened(join_path(scratch_.path(), "state"));
        opened.lock(10, [] {});
        return opened;
    }

    std::map<std::string, std::string> snapshot() const {
        std::map<std::string, std::string> items;
        for (const DirectoryItem& item : os::list_directory(vendors_).value_or(std::vector<DirectoryItem>())) {
            const std::string path = join_path(vendors_, item.name);
            items[item.name] =
                format("{} {:o} {}", static_cast<int>(item.kind), os::link_status(path).mode,
                       item.kind == FileKind::Link ? os::read_link(path) : os::read_file(path, 1 << 20).value_or(""));
        }
        return items;
    }

private:
    std::string any_name() const {
        return any(Strings{lib_ + "/liba.so", lib_ + "/liba.so", lib_ + "/libb.so", lib_ + "/libplain.so",
                           lib_ + "/libOpenCL.so.1", lib_, "/gone/liba.so", "libgone.so", "../lib/libb.so",
                           "$NOTHING/libz.so", "", "# words", "#libb.so"});
    }

    std::string any_content() const {
        std::string text;
        for (int lines = any(std::vector{1, 1, 1, 2, 3}); lines > 0; --lines)
            text += any(Strings{"", "", "", " ", "\"", "\xEF\xBB\xBF"}) + any_name() +
                    any(Strings{"\n", "\n", "\n", "", "\r\n", " \n", "\n\n"});
        std::string wide;
        for (const char16_t unit : to_utf16(text))
            wide += {static_cast<char>(unit >> 8), static_cast<char>(unit)};
        return any(Strings{text, text, text, text, text, wide, *rc::gen::arbitrary<std::string>(),
                           std::string(largest_entry + 1, 'x')});
    }

    void add_item(const std::string& path) const {
        const std::string kind = any(words("file file file file file link fifo directory"));
        if (os::link_status(path).exists())
            return;
        if (kind == "file")
            os::write_scratch_file(path, any_content());
        const int result =
            kind == "file" ? chmod(path.c_str(), any(std::vector{0644, 0644, 0600, 0444}))
            : kind == "link"
                ? symlink(any(Strings{"gone", "/dev/null", lib_ + "/liba.so", "a.icd", "b.icd.bak"}).c_str(),
                          path.c_str())
            : kind == "fifo" ? mkfifo(path.c_str(), 0644)
                             : mkdir(path.c_str(), 0755);
        RC_ASSERT(result == 0);
    }

    os::ScratchDirectory scratch_;
    std::string lib_ = join_path(scratch_.path(), "lib");
    std::string vendors_ = join_path(scratch_.path(), "vendors");
};

Strings any_disabling() {
    return any(std::vector<Strings>{{}, {}, {}, {"a"}, {"libb.so"}});
}

TEST(Properties, ASecondFixHasNothingToDo) {
    EXPECT_TRUE(rc::check([] {
        const Machine machine;
        for (const auto& [name, state] : machine.snapshot())
            RC_LOG() << name << ": " << printable(state.substr(0, 400)) << "\n";
        machine.journal().begin(machine.plan(any_disabling()));
        const Strings left = mapped(machine.plan({}), [](const Edit& edit) { return edit.name + ": " + edit.reason; });
        RC_ASSERT(left == Strings());
    }));
}

TEST(Properties, UndoRestoresEverything) {
    EXPECT_TRUE(rc::check([] {
        const Machine machine;
        const auto before = machine.snapshot();
        const std::vector<Edit> edits = machine.plan(any_disabling());
        Journal journal = machine.journal();
        journal.begin(edits);
        journal.commit();
        RC_ASSERT(reversal_of(edits).size() == edits.size());
        journal.roll_back();
        RC_ASSERT(machine.snapshot() == before);
    }));
}

TEST(Properties, ARunCutShortAfterAnyEditIsReversed) {
    EXPECT_TRUE(rc::check([] {
        const Machine machine;
        const auto before = machine.snapshot();
        const std::vector<Edit> edits = machine.plan(any_disabling());
        const auto made = *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<size_t>(0, edits.size() + 1));
        for (size_t i = 0; i < made; ++i)
            apply_edit(edits[i]);
        reverse_what_was_made(edits);
        RC_ASSERT(machine.snapshot() == before);
    }));
}

} // namespace
} // namespace icd
