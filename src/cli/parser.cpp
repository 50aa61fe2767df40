#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "base/shell.h"
#include "cli/invocation.h"
#include "knowledge/opencl_errors.h"
#include "os/files.h"
#include "os/system.h"

#include <CLI/CLI.hpp>

namespace icd {
namespace {

/// "-" is standard input, and "-1001" an error to explain.
bool looks_like_an_option(const std::string& argument) {
    return starts_with(argument, "-") && argument != "-" && !parse_number(argument.substr(1));
}

const OptionDefinition* option_named(const std::string& argument) {
    const std::string name = argument.substr(0, argument.find('='));
    return first_where(option_definitions(), [&](const OptionDefinition& option) {
        return !name.empty() && (option.name == name || option.short_name() == name);
    });
}

bool is_a_program(const std::string& name) {
    return has_separator(name) ? os::status(name).kind == FileKind::Regular
                               : !os::find_program(name, value_of(os::environment(), "PATH").value_or("")).empty();
}

std::string as_typed(Strings first_words, const std::optional<Strings>& after_dashes) {
    if (after_dashes) {
        first_words.emplace_back("--");
        append(first_words, *after_dashes);
    }
    const Shell shell = os::family() == os::Family::Windows ? Shell::Cmd : Shell::Sh;
    return join(mapped(first_words, [&](const std::string& word) { return shell_word(word, shell); }), " ");
}

/// Where the command to run begins: after `--`, or for trace at the first word that is no option of ours.
Strings::iterator find_program_words(Strings& arguments) {
    size_t bare_words = 0;
    bool is_trace = false;
    auto argument = arguments.begin();
    for (; argument != arguments.end() && *argument != "--"; ++argument) {
        if (const OptionDefinition* option = option_named(*argument);
            option && !option->value.empty() && !contains(*argument, "=") && argument + 1 != arguments.end() &&
            argument[1] != "--")
            ++argument;
        else if (!starts_with(*argument, "-") && *argument != "/?" && ++bare_words == 1)
            is_trace = *argument == "trace";
        else if (is_trace && bare_words == 2)
            break;
    }
    return argument;
}

/// Options may come before the command, and with no command at all it is scan.
void take_command(Strings& arguments, Invocation& invocation) {
    invocation.command = &command_definitions().front();
    for (auto argument = arguments.begin(); argument < arguments.end(); ++argument) {
        if (starts_with(*argument, "-")) {
            const OptionDefinition* option = option_named(*argument);
            if (option && !option->value.empty() && !contains(*argument, "=") && ++argument == arguments.end())
                return;
            continue;
        }
        if (*argument == "help") {
            *argument = "--help";
            continue;
        }
        invocation.command = first_where(command_definitions(),
                                         [&](const CommandDefinition& command) { return command.name == *argument; });
        if (!invocation.command && find_opencl_error(*argument))
            throw UsageError(
                format("that is an OpenCL error. To learn about it:\n  icd-doctor explain {}", lower(*argument)));
        if (!invocation.command && is_a_program(*argument))
            throw UsageError(
                format("there is no command '{}'. To see why that program lacks a device:\n  icd-doctor trace {}",
                       *argument, as_typed({argument, arguments.end()}, invocation.program)));
        if (!invocation.command)
            throw UsageError(format("there is no command '{}'. The commands are {}.", *argument,
                                    listed(mapped(command_definitions(), [](const CommandDefinition& command) {
                                        return std::string(command.name);
                                    }))));
        invocation.command_given = true;
        arguments.erase(argument);
        return;
    }
}

void refuse_strangers(const Strings& extras, const CommandDefinition& command) {
    if (extras.empty())
        return;
    const std::string& first = extras.front();
    if (command.name == "explain" && !looks_like_an_option(first))
        throw UsageError("explain takes one code at a time");
    if (starts_with(first, "-") && find_opencl_error(first))
        throw UsageError(format("that is an OpenCL error. To learn about it:\n  icd-doctor explain {}", lower(first)));
    if (command.name == "report" && !starts_with(first, "-"))
        throw UsageError("put -- before the command to trace, as in: icd-doctor report -- ./program");
    if (const OptionDefinition* option = option_named(first))
        throw UsageError(
            format("{} is an option of {}, not of {}", option->name, listed(words(option->commands)), command.name));
    throw UsageError(starts_with(first, "-")
                         ? format("there is no option {}{}", first,
                                  contains(command.operands, "COMMAND")
                                      ? ". If it is for a command to run, put -- before that command."
                                      : "")
                         : format("{} does not take the argument '{}'", command.name, first));
}

} // namespace

Invocation parse_command_line(Strings arguments) {
    Invocation invocation;
    if (const auto start = find_program_words(arguments); start != arguments.end()) {
        invocation.program = Strings(start + (*start == "--" ? 1 : 0), arguments.end());
        arguments.erase(start, arguments.end());
    }
    std::replace(arguments.begin(), arguments.end(), std::string("/?"), std::string("--help"));
    take_command(arguments, invocation);
    const CommandDefinition& command = *invocation.command;

    CLI::App app;
    app.set_help_flag();
    app.allow_extras();
    app.allow_windows_style_options(false);
    for (const OptionDefinition& definition : option_definitions()) {
        if (!definition.applies_to(command.name))
            continue;
        const std::string names = trim(format("{},{}", definition.short_name(), definition.name), ",");
        CLI::Option* option = definition.value.empty() ? app.add_flag(names)
                                                       : app.add_option(names)->expected(1)->allow_extra_args(false);
        option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }
    try {
        app.parse(Strings(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    for (const OptionDefinition& definition : option_definitions()) {
        const CLI::Option* option = app.get_option_no_throw(std::string(definition.name));
        if (!option || option->count() == 0)
            continue;
        for (const std::string& value : definition.value.empty() ? Strings() : option->results())
            if (value.empty() || starts_with(value, "--") ||
                (!definition.choices().empty() && !has(definition.choices(), value)))
                throw UsageError(format("{} takes {}, not '{}'", definition.name,
                                        definition.choices().empty() ? format("a {}", definition.value)
                                                                     : listed(definition.choices(), "or"),
                                        value));
        invocation.options[std::string(definition.name)] = option->results();
    }
    Strings extras;
    const std::string_view operands = command.operands.substr(0, command.operands.find("[--"));
    const size_t most_operands = contains(operands, "...") ? SIZE_MAX : words(operands).size();
    for (const std::string& argument : app.remaining())
        (looks_like_an_option(argument) || invocation.operands.size() == most_operands ? extras : invocation.operands)
            .push_back(argument);
    refuse_strangers(extras, command);
    if (invocation.program && !contains(command.operands, "COMMAND"))
        throw UsageError("only trace, report and isolate run a command");
    return invocation;
}

} // namespace icd
