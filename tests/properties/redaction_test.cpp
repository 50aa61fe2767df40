// Nothing private stays in a redacted snapshot, and nothing that a diagnosis needs is lost.
#include "base/paths.h"
#include "base/ranges.h"
#include "diagnose/diagnose.h"
#include "os/files.h"
#include "os/system.h"
#include "report/markdown.h"
#include "report/private_paths.h"
#include "report/redaction.h"
#include "stored/marked_strings.h"
#include "stored/snapshot_format.h"

#include <ctime>
#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace icd {
namespace {

const std::map<std::string, Snapshot>& samples_to_redact() {
    static const auto all = [] {
        const std::string folder = value_of(os::environment(), "ICD_SNAPSHOTS").value_or("");
        std::map<std::string, Snapshot> found;
        for (const DirectoryItem& item : os::items_if_readable(folder))
            if (ends_with(item.name, ".json"))
                found[item.name] =
                    decode_snapshot(os::text_if_readable(join_path(folder, item.name), largest_snapshot));
        return found;
    }();
    EXPECT_GT(all.size(), 40U);
    return all;
}

Snapshot machine_of_mwong() {
    Snapshot snapshot;
    snapshot.facts.host.host_name = "node7";
    snapshot.facts.process.user = {"mwong", "/data/people/mwong", 1000, 1000, {}};
    snapshot.people = {"jsmith", "al", "cl", "so", "x86", "nvidia"};
    snapshot.facts.drivers.emplace_back().probe.recording.emplace();
    return snapshot;
}

std::string as_drivers_words(const std::string& text) {
    Snapshot snapshot = machine_of_mwong();
    snapshot.facts.drivers[0].probe.output = text;
    return redacted(snapshot).facts.drivers[0].probe.output;
}

std::string as_kernels_words(const std::string& text) {
    Snapshot snapshot = machine_of_mwong();
    snapshot.facts.drivers[0].probe.recording->kernel_log = {text};
    return redacted(snapshot).facts.drivers[0].probe.recording->kernel_log.at(0);
}

Strings as_paths(const Strings& paths) {
    Snapshot snapshot = machine_of_mwong();
    snapshot.facts.searched = paths;
    return redacted(snapshot).facts.searched;
}

/// Each looks a little like something private.
const Strings harmless = split(
    "/etc/OpenCL/vendors/nvidia.icd|/usr/local/lib|serialize:1|/opt/intel/media/lib64/x.so|CL_DEVICE_NOT_FOUND|"
    "GPU-accelerated|/media/cdrom/x.so|node70|580.95.05|0000:01:00.0|23.17.26241.33|31.0.15.3623|version 1.2.0.37|"
    "libfoo.so.1.2.3.4|12:30:45|std::vector|cl::Device|memcpy@GLIBC_2.14|gpu@ff9a0000|Input/"
    "output|alpha|libOpenCL.so.1|"
    "/usr/lib/x86_64-linux-gnu/gallium-pipe/pipe_r600.so|/opt/rocm-6.4.2/lib|kernel.cl:3:5|/dev/dri/renderD128",
    '|');

const std::vector<std::pair<std::string, std::string>> secrets{
    {"/scratch/jsmith_build", "/scratch/<name>"},
    {"/srv/apollo/lib/libjsmithtools.so", "/srv/<name>/lib/lib<user>tools.so"},
    {"/media/tnguyen/lib", "/media/<name>/lib"},
    {"/data/people/mwong/lib", "/home/<you>/lib"},
    {"/mnt/d/Users/Jane Roe/lib", "/mnt/d/Users/<name>/lib"},
    {R"(D:\Big Deal\x.dll)", R"(D:\<name>\x.dll)"},
    {"/usr/lib/../../srv/apollo", "/usr/lib/../../srv/<name>"},
    {"/dev/shm/apollo", "/dev/shm/<name>"},
    {"JSMITH", "<user>"},
    {"al on node7", "<user> on <host>"},
    {"for user kwame", "for user <user>"},
    {"node7.hpc.initech.zone", "<host>"},
    {"licences.initech.com", "<host>"},
    {"10.20.30.40:27000", "<ip>:27000"},
    {"[2001:db8::8a2e:370:7334]:443", "[<ip>]:443"},
    {"fe80::1", "<ip>"},
    {"nas1:/export", "<host>:/export"},
    {"::ffff:10.1.2.3", "<ip>"},
    {"3c:ec:ef:12:34:56", "<mac>"},
    {"3C-EC-EF-12-34-56", "<mac>"},
    {"jane.roe+gpu@mail.example", "<email>"},
    {"http://bob:hunter2@proxy:3128/a?sig=1", "http://<host>"},
    {"DB_PASSWORD=hunter2!x", "DB_PASSWORD=<secret>"},
    {R"("token": "a b")", R"("token": "<secret>")"},
    {"--api-key abc", "--api-key <secret>"},
    {"GPU serial number is 1324021098765", "GPU serial number is <serial>"},
    {"S/N: 1324021000777", "S/N: <serial>"},
    {"GPU-8f2c11aa-1111-2222-3333-444455556666", "GPU-<uuid>"},
    {"GPU-DEADBEEF", "GPU-<uuid>"}};

TEST(Redaction, ReplacesEverySecretInATextAndNothingElse) {
    for (const auto& [written, shown] : secrets)
        EXPECT_EQ(without_placeholder_numbers(as_drivers_words(written)), shown);
    for (const std::string& word : harmless)
        EXPECT_EQ(as_drivers_words(word), word);
    EXPECT_TRUE(rc::check([] {
        std::string text;
        std::string expected;
        for (int count = *rc::gen::inRange(1, 12); count > 0; --count) {
            const std::string word = *rc::gen::resize(rc::kNominalSize, rc::gen::elementOf(harmless));
            const auto secret = *rc::gen::resize(rc::kNominalSize, rc::gen::elementOf(secrets));
            const std::string gap = *rc::gen::elementOf(Strings{"\n", "; ", ", ", ") ("});
            const bool is_secret = *rc::gen::arbitrary<bool>();
            text += (is_secret ? secret.first : word) + gap;
            expected += (is_secret ? secret.second : word) + gap;
        }
        const std::string once = as_drivers_words(text);
        RC_ASSERT(without_placeholder_numbers(once) == expected);
        RC_ASSERT(as_drivers_words(once) == once);
    }));
}

TEST(Redaction, HidesAPersonWhomOnlyAPathGivesAway) {
    EXPECT_EQ(as_drivers_words("kwame holds /home/kwame/libkwame.so"), "<user> holds /home/<name1>/lib<user>.so");
    EXPECT_EQ(as_drivers_words("apollo: no /srv/apollo/lib"), "<private>: no /srv/<name1>/lib");
}

TEST(Redaction, HidesTheProcessesInTheKernelsLog) {
    for (const char* line : {"NVRM: Xid (PCI:0000:01:00): 31, pid=77, name=trainer, Ch 00000008",
                             "amdgpu: in process trainer pid 77 thread trainer:cs0 pid 78",
                             "i915: GPU HANG: ecode 12:1:85dffffb, in my trainer [77]", "trainer[77]: segfault at 0"}) {
        EXPECT_FALSE(contains(as_kernels_words(line), "trainer")) << as_kernels_words(line);
        EXPECT_EQ(as_kernels_words(as_kernels_words(line)), as_kernels_words(line));
    }
}

TEST(Redaction, KeepsEqualPathsEqualAndOthersApart) {
    EXPECT_TRUE(rc::check([] {
        const Strings parts{"apollo", "Apollo",   "gemini",  "lib",    "home",
                            "usr",    "my cache", ".toolrc", "123456", "x.so"};
        const auto some_path = [&] {
            return "/" +
                   join(*rc::gen::container<Strings>(3, rc::gen::resize(rc::kNominalSize, rc::gen::elementOf(parts))),
                        "/");
        };
        const Strings paths{some_path(), some_path(), some_path()};
        const Strings hidden = as_paths({paths[0], paths[1], paths[2], paths[0]});
        RC_ASSERT(hidden[0] == hidden[3]);
        RC_ASSERT((hidden[0] == hidden[1]) == (paths[0] == paths[1]));
        RC_ASSERT((parent_of(hidden[1]) == parent_of(hidden[2])) == (parent_of(paths[1]) == parent_of(paths[2])));
        RC_ASSERT(as_paths(hidden) == hidden);
    }));
}

TEST(Redaction, KeepsAnEntrysFlawsAndEncoding) {
    EXPECT_EQ(as_paths({"\xEF\xBB\xBF \"/srv/apollo/libx.so\"\r\n"})[0], "\xEF\xBB\xBF \"/srv/<name1>/libx.so\"\r\n");
    const auto wide = [](const std::string& text) {
        return "\xFF\xFE" + join(mapped(text, [](char c) { return std::string{c, '\0'}; }), "");
    };
    EXPECT_EQ(as_paths({wide("/srv/apollo/libx.so\n")})[0], wide("/srv/<name1>/libx.so\n"));
}

TEST(Redaction, KeepsOnlyWhatRulesNeedOfAProgramsRun) {
    Snapshot snapshot = machine_of_mwong();
    snapshot.group_names = {"video", "oncology"};
    snapshot.facts.process.environment = {{"SLURM_JOB_ID", "4711"}, {"CUDA_VISIBLE_DEVICES", "3"}, {"NEW", "x"}};
    ProgramRun& run = snapshot.facts.program.emplace().run.emplace();
    run.command = {"/srv/apollo/render", "--password", "hunter2"};
    run.failures.push_back(
        {"", "clBuildProgram", -11, true, "", "-cl-std=CL2.0 -DKEY=s3cr3t -I /x -D A='b -c' -fast=1", "near s3cr3t"});
    const Snapshot twin = redacted(snapshot);
    const ProgramRun& kept = *twin.facts.program->run;
    EXPECT_EQ(kept.command, (Strings{"/srv/<name1>/render", "<arguments>"}));
    EXPECT_EQ(kept.failures[0].options, "-cl-std=CL2.0 -D<value> -I <value> -D <value> -fast=<value>");
    EXPECT_EQ(kept.failures[0].log, "near <private>");
    EXPECT_EQ(twin.group_names, Strings{"video"});
    EXPECT_EQ(twin.facts.process.environment,
              (Environment{{"SLURM_JOB_ID", "<private>"}, {"CUDA_VISIBLE_DEVICES", "3"}, {"NEW", "<private>"}}));
}

TEST(Redaction, TakesLinearTime) {
    const auto seconds_for = [](size_t size) {
        std::string text;
        for (const char* piece : {"a", "/", "/a", "/a b", "a.", "1:", "gpu-", "a@", "a://", "token ", "key=\"",
                                  "serial ", "jsmit", " ", "in "}) {
            for (const size_t end = text.size() + size; text.size() < end;)
                text += piece;
            text += "\n";
        }
        const std::clock_t start = std::clock(); // Processor time, which other work on the machine does not add to.
        as_kernels_words(text);
        as_paths({text});
        return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    };
    EXPECT_LT(seconds_for(32 << 10), 2.5 * 16 * seconds_for(2 << 10));
}

TEST(Redaction, LeavesNoMarkerInAnySample) {
    for (auto [name, snapshot] : samples_to_redact()) {
        stored::change_strings(snapshot, [](const std::string& text, const stored::StringRole& role) -> std::string {
            switch (role.privacy) {
            case stored::Public:
                return text;
            case stored::Path:
            case stored::File:
                return starts_with(text, "/dev/") ? text : "/srv/zzfolder/" + text;
            case stored::Text:
            case stored::KernelLog:
            case stored::Label:
            case stored::Property:
                return text + " zzperson zzmail@example.org /zzplace/x";
            case stored::Variable:
                return "/zzvalue/x";
            case stored::Command:
                return "/zzcommand/x";
            default:
                return role.privacy == stored::User ? "zzperson" : "zzprivate";
            }
        });
        snapshot.people = {"zzperson"};
        ASSERT_TRUE(contains(encode_snapshot(snapshot), "zzfolder")) << name;
        const Snapshot twin = redacted(snapshot);
        const std::string posted = encode_snapshot(twin) + as_markdown({twin.facts, diagnose(twin.facts)});
        EXPECT_FALSE(contains(posted, "zz")) << name << posted.substr(posted.find("zz") - 80, 160);
    }
}

TEST(Redaction, HidesNoPathOfAPlainMachine) {
    EXPECT_FALSE(contains(encode_snapshot(redacted(samples_to_redact().at("h100-host.json"))), "<name"));
}

TEST(Redaction, ChangesNoFindingOfAnySampleAndNothingTheSecondTime) {
    const auto codes_in = [](const Snapshot& snapshot) {
        return mapped(diagnose(snapshot.facts).findings,
                      [](const Finding& f) { return std::pair(f.code, f.severity); });
    };
    for (const auto& [name, snapshot] : samples_to_redact()) {
        const std::string saved = encode_snapshot(redacted(snapshot));
        EXPECT_EQ(codes_in(decode_snapshot(saved)), codes_in(snapshot)) << name;
        EXPECT_EQ(encode_snapshot(redacted(decode_snapshot(saved))), saved) << name;
        EXPECT_FALSE(contains(replace_all(saved, "icd-test-shared", ""), "/tmp/icd-test-")) << name;
    }
}

} // namespace
} // namespace icd
