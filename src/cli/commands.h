// Declares the commands, and the steps that they share.
#pragma once

#include "cli/invocation.h"
#include "model/examination.h"

namespace icd {

constexpr int status_well = 0;
constexpr int status_faults = 1;
constexpr int status_usage = 2;
constexpr int status_unfinished = 3;

int run_scan(const Invocation& invocation);
int run_fix(const Invocation& invocation);
int run_undo(const Invocation& invocation);
int run_verify(const Invocation& invocation);
int run_isolate(const Invocation& invocation);
int run_trace(const Invocation& invocation);
int run_devices(const Invocation& invocation);
int run_sdk(const Invocation& invocation);
int run_explain(const Invocation& invocation);
int run_report(const Invocation& invocation);
int run_diff(const Invocation& invocation);

/// Discovers, probes and diagnoses.
Examination examine(const Request& request, bool all_properties = false);
/// Asks the package manager what the advised packages would do, and words the advice by its answers.
Diagnosis diagnose_with_offers(Facts& facts);
/// Discovers, with the operands that are paths counted as drivers, and runs nothing.
Facts discover_with_operands(const Invocation& invocation);
/// The operands, with each path in full.
Strings names_of_operands(const Invocation& invocation);
int status_for(const Findings& findings, bool strict = false);

/// Records a lasting change, as a sentence. If the command then fails, its message says what was changed.
void note_change(const std::string& sentence);
const Strings& changes_noted();

/// Throws Failure if standard output cannot be written.
void print(std::string_view text);
/// From now on, since standard output is to hold something else alone.
void print_on_standard_error();
/// A line on standard error.
void tell_user(const std::string& text);
void tell_user_of_wait();
/// Asks on standard error, and returns the line that is typed.
std::string ask_user(const std::string& question);
bool user_agrees(const std::string& question);

} // namespace icd
