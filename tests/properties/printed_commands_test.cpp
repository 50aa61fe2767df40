// For any string of any snapshot: the commands that are printed run only our programs, with the words that we meant.
#include "advice/commands.h"
#include "advice/variables.h"
#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "os/changes.h"
#include "os/process.h"
#include "os/scratch.h"
#include "samples.h"

#include <gtest/gtest.h>
#include <set>

namespace icd {
namespace {

/// Each would run `planted` in some shell, if it were quoted wrongly. The last is one that cmd can quote.
const Strings marks{"'; planted; '\"; planted; \" $(planted) `planted` \\'; planted; \\\\\nplanted #\\",
                    " & planted | planted; %planted% ^ > planted \\"};
const Strings our_programs =
    words("icd-doctor COMMAND sudo apt apt-get dnf chmod chown chattr mkdir mknod mv cp ren copy rm ln namei df "
          "findmnt usermod groupadd newgrp systemctl flatpak docker podman powershell echo mktemp");

using Setting = std::function<void(Facts&)>;

/// Each brings advice of its own.
const std::vector<Setting> settings{[](Facts&) {},
                                    [](Facts& facts) {
                                        facts.hardware.sandbox = "Docker";
                                        facts.host.distribution = "ubuntu";
                                        facts.request.vendors_dir.clear();
                                    },
                                    [](Facts& facts) {
                                        facts.hardware.sandbox = "Flatpak";
                                        facts.service.emplace().unit = "worker.service";
                                    },
                                    [](Facts& facts) { facts.host.windows = true; }};

struct Printed {
    std::map<std::string, ShellCommand> commands; ///< By their spelling.
    std::set<std::string> samples;
};

void add_advice_for(const Snapshot& snapshot, Printed& printed) {
    for (const Setting& setting : settings) {
        Facts facts = snapshot.facts;
        setting(facts);
        // A Dockerfile's line writes there, and the shell itself would do it.
        if (!facts.hardware.sandbox.empty())
            for (EntrySource& source : facts.sources)
                source.path.insert(0, "/dev/null/");
        for (const Finding& finding : diagnose(facts).findings)
            for (const Advice& advice : finding.remedy) {
                if (contains(spelled(advice.command), "planted"))
                    printed.commands[spelled(advice.command)] = advice.command;
                for (const std::string& sample : advice.samples)
                    if (contains(sample, "planted"))
                        printed.samples.insert(sample);
            }
    }
}

/// Marking a name that our tables know loses its findings, so each snapshot is also marked with those spared.
Printed advice_for_marked_samples() {
    const std::vector<std::function<bool(const std::string&)>> choices{
        [](const std::string&) { return true; }, [](const std::string& text) { return contains(text, "/"); },
        [](const std::string& text) {
            return !contains(text, "/") && text.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") == std::string::npos;
        }};
    Printed printed;
    for (const auto& [name, text] : sample_snapshots()) {
        const Snapshot sample = decode_snapshot(text);
        for (const std::string& mark : marks)
            for (const auto& is_chosen : choices) {
                Snapshot marked = with_strings_changed(
                    sample, [&](const std::string& part) { return is_chosen(part) ? part + mark : part; });
                marked.facts.host.program.clear(); // As --from does.
                marked.facts.host.distribution = sample.facts.host.distribution;
                for (size_t i = 0; i < sample.facts.hardware.gpus.size(); ++i)
                    marked.facts.hardware.gpus[i].module = sample.facts.hardware.gpus[i].module;
                add_advice_for(marked, printed);
            }
    }
    return printed;
}

/// Runs lines in real shells, where every program only writes down its words.
class PrintedCommands : public testing::Test {
protected:
    PrintedCommands() {
        Strings names = our_programs;
        names.emplace_back("planted");
        for (const std::string& name : names)
            os::write_file(join_path(stubs.path(), name), "#!/bin/sh\nprintf '%s\\0' \"${0##*/}\" \"$@\" >&2\n",
                           {0755});
    }

    std::string words_run_by(const std::string& shell, const std::string& line) const {
        for (const char* redirection : {" > /", " > '/"})
            if (contains(line, redirection) && !contains(line, format("{}dev/null/", redirection)))
                throw Failure("this line would write a real file: " + line);
        const std::string script = join_path(stubs.path(), "script");
        os::write_scratch_file(script, format("cd {}\n{}\n", stubs.path(), line));
        const Strings start =
            shell == "fish" ? Strings{"/usr/bin/fish", "--no-config", script} : Strings{"/bin/" + shell, script};
        const os::Termination end = os::run_captured(
            {start, {}, Environment{{"PATH", stubs.path()}, {"LANG", "C.UTF-8"}, {"HOME", stubs.path()}}}, 60);
        EXPECT_NE(end.how, os::Termination::NotStarted) << shell;
        return end.output;
    }

    void expect_nothing_planted(const std::string& shell, const std::string& line) const {
        const Strings run = split(words_run_by(shell, line), '\0');
        EXPECT_FALSE(
            any_of(run, [](const std::string& word) { return word == "planted" || ends_with(word, "\nplanted"); }))
            << shell << ": " << line;
    }

    void expect_only_its_words(ShellCommand command, Shell syntax, const std::string& shell) const {
        command.shell = syntax;
        std::string meant;
        for (const auto& [name, value] : command.assignments) {
            command.calls.push_back({{"/usr/bin/printenv", "-0", name}});
            meant += value ? *value + '\0' : "";
        }
        for (const ProgramCall& call : command.calls)
            if (command.assignments.empty() && call.words.front() != "echo")
                meant += join(call.words, {"\0", 1}) + '\0';
        const std::string run = words_run_by(shell, spelled(command));
        // A shell may complain that it cannot write the output file.
        EXPECT_EQ(run.substr(0, run.rfind('\0') + 1), meant) << shell << ": " << spelled(command);
    }

    const os::ScratchDirectory stubs;
};

/// cmd takes these for operators, unless they stand between quotes or after a caret.
bool has_an_operator_for_cmd(const std::string& line) {
    bool is_quoted = false;
    for (size_t at = 0; at < line.size(); at += line[at] == '^' && !is_quoted ? 2 : 1) {
        is_quoted = is_quoted != (line[at] == '"');
        if (line[at] == '%' || line[at] == '\n' || (!is_quoted && contains("&|<>()", {&line[at], 1})))
            return true;
    }
    return false;
}

TEST_F(PrintedCommands, RunOnlyOurProgramsWithTheWordsMeant) {
    const Printed printed = advice_for_marked_samples();
    std::set<std::string> shapes;
    for (const auto& [line, command] : printed.commands) {
        std::string shape = command.shell == Shell::Cmd ? "cmd" : "";
        for (const ProgramCall& call : command.calls) {
            const auto program = call.words.begin() + (call.words.front() == "sudo" ? 1 : 0);
            const auto handed_on = std::find(program, call.words.end(), "--");
            EXPECT_TRUE(has(our_programs, *program)) << line;
            EXPECT_TRUE(*program != "icd-doctor" || handed_on == call.words.end() || !contains(handed_on[1], "planted"))
                << line;
            shape += format(" {} {}", *program, call.words.size());
        }
        EXPECT_FALSE(command.shell == Shell::Cmd && command.calls.size() < 2 && has_an_operator_for_cmd(line)) << line;
        // Starting shells is slow, so they run one command of each shape with each mark.
        if (!shapes.insert(shape + (contains(line, "$(planted)") ? "$" : "")).second)
            continue;
        expect_nothing_planted("bash", line);
        expect_nothing_planted("fish", line);
        expect_only_its_words(command, Shell::Sh, "sh");
        expect_only_its_words(command, Shell::Fish, "fish");
    }
    for (const std::string& sample : printed.samples) {
        EXPECT_FALSE(contains(sample, "\n")) << sample;
        if (const std::string line = starts_with(sample, "RUN ") ? sample.substr(4) : sample;
            has(our_programs, words(line).front()))
            expect_nothing_planted("sh", line);
    }
    EXPECT_GT(shapes.size(), 20U);
    EXPECT_GT(printed.samples.size(), 5U);
}

TEST_F(PrintedCommands, TheCheckSeesAWordThatIsNotQuoted) {
    EXPECT_TRUE(has(split(words_run_by("sh", "apt install x" + marks.back()), '\0'), "planted"));
    EXPECT_TRUE(has_an_operator_for_cmd("x \"a\" & planted & \"\""));
}

TEST(SnapshotsChoices, DoNotBecomeOptionsOrVariablesThatAShellRuns) {
    Facts facts = decode_snapshot(sample_snapshots().at("driver-needs-env.json")).facts;
    EXPECT_EQ(spelled(root_command(facts, {"apt", "install"}, {"-oDPkg::Pre-Invoke::=id"})),
              "apt install -- -oDPkg::Pre-Invoke::=id");
    EXPECT_TRUE(variable_advice(facts, "PROMPT_COMMAND", "planted").command.empty());
    StoredJson json = StoredJson::parse(sample_snapshots().at("wrong-platform.json"));
    json["facts"]["drivers"][0]["id"] = "--";
    EXPECT_THROW(decode_snapshot(json.dump()), Failure);
}

} // namespace
} // namespace icd
