#include "os/process.h"

#include "base/escape.h"
#include "base/ranges.h"
#include "base/stopwatch.h"
#include "os/system.h"
#include "os/terminal.h"
#include "os/win32/api.h"
#include "os/win32/flavour.h"

#include <atomic>
#include <mutex>
#include <utility>

namespace icd::os {
namespace {

constexpr const char* result_variable = "ICD_DOCTOR_RESULT_HANDLE";
constexpr DWORD pipe_size = 64 << 10;

std::atomic<bool> interruption{false};
HANDLE child_results = nullptr;

/// Quoted so that CommandLineToArgvW gives it back.
std::string quoted_argument(const std::string& argument, bool is_for_cmd) {
    if (!argument.empty() && argument.find_first_of(is_for_cmd ? " \t\n\v\"&|<>^()" : " \t\n\v\"") == std::string::npos)
        return argument;
    std::string result = "\"";
    size_t backslashes = 0;
    for (const char c : argument) {
        result.append(c == '"' ? backslashes + 1 : 0, '\\') += c;
        backslashes = c == '\\' ? backslashes + 1 : 0;
    }
    return result.append(backslashes, '\\') + '"';
}

/// A shell finds `conda` as conda.bat, but CreateProcess adds only .exe.
std::string with_batch_suffix(const std::string& program) {
    const auto exists_as = [&](const wchar_t* suffix) {
        return SearchPathW(nullptr, wide(program).c_str(), suffix, 0, nullptr, nullptr) > 0;
    };
    if (exists_as(L".exe"))
        return program;
    return program + (exists_as(L".bat") ? ".bat" : exists_as(L".cmd") ? ".cmd" : "");
}

struct Child {
    Handle job; ///< Closing it kills all that the child started.
    Handle process;
    DWORD error = 0;
};

Child start(const Command& command, HANDLE input, HANDLE output, HANDLE error, DWORD flags) {
    Strings arguments = command.arguments;
    arguments.front() = with_batch_suffix(arguments.front());
    const bool is_batch = ends_with(lower(arguments.front()), ".bat") || ends_with(lower(arguments.front()), ".cmd");
    std::wstring line =
        wide(join(mapped(arguments, [&](const std::string& word) { return quoted_argument(word, is_batch); }), " "));
    std::wstring variables;
    for (const auto& [name, value] : command.variables())
        variables.append(wide(format("{}={}", name, value))) += L'\0';

    Child child{owned(CreateJobObjectW(nullptr, nullptr)), nullptr, 0};
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    const bool is_a_probe = (flags & DETACHED_PROCESS) != 0; // The user's own program keeps its ways.
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
        (is_a_probe ? JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION : JOB_OBJECT_LIMIT_BREAKAWAY_OK);
    SetInformationJobObject(child.job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);

    STARTUPINFOW startup{};
    startup.cb = sizeof startup;
    startup.dwFlags = STARTF_USESTDHANDLES;
    startup.hStdInput = input;
    startup.hStdOutput = output;
    startup.hStdError = error;
    PROCESS_INFORMATION started{};
    if (!CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE,
                        flags | CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT, variables.data(), nullptr, &startup,
                        &started)) {
        child.error = GetLastError();
        return child;
    }
    child.process = owned(started.hProcess);
    AssignProcessToJobObject(child.job.get(), started.hProcess);
    ResumeThread(owned(started.hThread).get());
    return child;
}

struct Pipe {
    Handle reader;
    Handle writer;
};

Pipe make_pipe() {
    HANDLE reader = nullptr;
    HANDLE writer = nullptr;
    if (!CreatePipe(&reader, &writer, nullptr, pipe_size))
        fail_with(GetLastError(), "create", "a pipe");
    SetHandleInformation(writer, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return {owned(reader), owned(writer)};
}

std::string drain(const Handle& pipe) {
    DWORD waiting = 0;
    if (!PeekNamedPipe(pipe.get(), nullptr, 0, nullptr, &waiting, nullptr) || waiting == 0)
        return {};
    std::string bytes(waiting, '\0');
    bytes.resize(ReadFile(pipe.get(), bytes.data(), waiting, &waiting, nullptr) ? waiting : 0);
    return bytes;
}

Termination ended(const Child& child) {
    if (!child.process)
        return {Termination::NotStarted, child.error == ERROR_FILE_NOT_FOUND ? 127 : 126, error_text(child.error), ""};
    DWORD code = 0;
    GetExitCodeProcess(child.process.get(), &code);
    Termination end = end_with_code(code);
    end.process = GetProcessId(child.process.get());
    return end;
}

/// The names of the programs in its job, less those that the system starts on a program's behalf.
Strings programs_left(const Child& child) {
    struct {
        DWORD assigned, count;
        std::array<ULONG_PTR, 256> ids;
    } list{};
    QueryInformationJobObject(child.job.get(), JobObjectBasicProcessIdList, &list, sizeof list, nullptr);
    Strings names;
    for (DWORD i = 0; i < list.count; ++i) {
        const Handle process =
            owned(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, static_cast<DWORD>(list.ids.at(i))));
        std::array<wchar_t, 1024> path{};
        if (DWORD length = path.size(); QueryFullProcessImageNameW(process.get(), 0, path.data(), &length))
            add_once(names, file_name(narrow(path.data())));
    }
    erase_where(names, [](const std::string& name) { return has(words("conhost.exe explorer.exe"), lower(name)); });
    return names;
}

/// Returns false if the time ran out first.
bool outwait(const Child& child, const Attachment& attachment) {
    const Stopwatch running;
    const auto has_time = [&] { return !attachment.seconds || running.seconds() < *attachment.seconds; };
    while (WaitForSingleObject(child.process.get(), 20) == WAIT_TIMEOUT)
        if (!has_time())
            return false;
    bool has_told = false;
    for (const Stopwatch since; attachment.awaits_all && !interruption && !programs_left(child).empty(); Sleep(20)) {
        if (!has_time())
            return false;
        if (since.seconds() > 3 && !std::exchange(has_told, true))
            write(Stream::Error,
                  format("icd-doctor: waiting for {}, which the command left running. Ctrl-C ends that.\n",
                         printable(listed(programs_left(child)))));
    }
    return true;
}

} // namespace

bool died_of_interruption(const Termination& end) {
    return was_interruption_caught() && static_cast<DWORD>(end.status) == STATUS_CONTROL_C_EXIT;
}

std::string signal_name(int number) {
    return format("signal {}", number);
}

Termination run_captured(const Command& command, double step_seconds, const ResultReader& read_results) {
    const InterruptsDeferred deferred;
    throw_if_interrupted();
    static std::mutex one_launch; // A child must not inherit another's pipes.
    std::unique_lock launching(one_launch);
    Pipe output = make_pipe();
    Pipe results = make_pipe();
    Command told = command;
    told.environment[result_variable] = std::to_string(HandleToULong(results.writer.get()));
    const Child child = start(told, nullptr, output.writer.get(), output.writer.get(), DETACHED_PROCESS);
    output.writer.reset();
    results.writer.reset();
    launching.unlock();

    CappedOutput captured;
    Stopwatch step;
    for (bool running = child.process != nullptr, busy = false; running;) {
        throw_if_interrupted();
        running = WaitForSingleObject(child.process.get(), busy ? 0 : 5) == WAIT_TIMEOUT;
        const std::string printed = drain(output.reader);
        const std::string bytes = drain(results.reader);
        busy = !printed.empty() || !bytes.empty();
        captured.append(printed);
        if (!bytes.empty() && read_results && read_results(bytes))
            step.restart();
        if (running && step.seconds() > step_seconds) {
            TerminateJobObject(child.job.get(), 1);
            WaitForSingleObject(child.process.get(), 1000);
            return {Termination::TimedOut, 0, "", captured.text()};
        }
    }
    Termination termination = ended(child);
    termination.output = captured.text();
    return termination;
}

Termination run_attached(const Command& command, const Attachment& attachment) {
    const InterruptsDeferred deferred;
    throw_if_interrupted();
    // The console sends Ctrl-C to the child as well.
    const Child child = start(command, GetStdHandle(STD_INPUT_HANDLE),
                              GetStdHandle(attachment.output_to_error ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE),
                              GetStdHandle(STD_ERROR_HANDLE), 0);
    if (child.process && !outwait(child, attachment)) {
        TerminateJobObject(child.job.get(), 1);
        WaitForSingleObject(child.process.get(), 1000);
        return {Termination::TimedOut, 0, "", ""};
    }

    return ended(child);
}

size_t most_children() {
    return 32;
}

void begin_child(const std::optional<CodeGuard>& /*guard*/, const Observer& observer) {
    if (observer)
        watch_own_process(observer);
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    if (elevated())
        SetDllDirectoryW(L""); // Takes the current directory, which anyone may own, off the search path.
    // A DLL that was downloaded beside us must not stand in for Windows' own. Windows 10 added this policy.
    constexpr int image_load_policy = 10;
    DWORD prefers_system32 = 4;
    if (const auto set =
            optional_function<BOOL WINAPI(int, void*, SIZE_T)>(L"kernel32.dll", "SetProcessMitigationPolicy"))
        set(image_load_policy, &prefers_system32, sizeof prefers_system32);
    const uint64_t number = parse_number(value_of(environment(), result_variable).value_or("")).value_or(0);
    child_results = ULongToHandle(static_cast<ULONG>(number));
    SetHandleInformation(child_results, HANDLE_FLAG_INHERIT, 0);
}

void send_result(std::string_view bytes) {
    DWORD written = 0;
    WriteFile(child_results, bytes.data(), static_cast<DWORD>(bytes.size()), &written, nullptr);
}

void catch_interrupts(bool wanted) {
    static const PHANDLER_ROUTINE note_it = [](DWORD) -> BOOL { return interruption = true; };
    SetConsoleCtrlHandler(note_it, wanted);
}

bool was_interruption_caught() {
    return interruption;
}

void forget_interruption() {
    interruption = false;
}

void exit_interrupted() {
    ExitProcess(CONTROL_C_EXIT);
}

} // namespace icd::os
