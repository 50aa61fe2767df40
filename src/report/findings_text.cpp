#include "report/findings_text.h"

#include "base/ranges.h"
#include "base/unicode.h"
#include "wording/error_phrases.h"
#include "wording/probe_phrases.h"

#include <map>

namespace icd {
namespace {

constexpr size_t most_of_a_kind = 8;

void show_finding(Page& page, const Finding& finding) {
    const Ink ink = finding.severity == Severity::Error     ? Ink::Error
                    : finding.severity == Severity::Warning ? Ink::Warning
                                                            : Ink::Dim;
    page.blank_line();
    page.paragraph({{format("{}[{}]", name_of(finding.severity), name_of(finding.code)), ink}, ": "},
                   {finding.summary, Ink::Bold}, 2);
    for (const Detail& detail : finding.details) {
        if (detail.is_evidence)
            page.line({"    ", {detail.text, Ink::Dim}});
        else
            page.paragraph({"  "}, detail.text);
    }
    if (page.style().verbose && !finding.further_evidence.empty()) {
        page.line({"  All that was seen, oldest first:"});
        for (const std::string& line : finding.further_evidence)
            page.line({"    ", {line, Ink::Dim}});
    }
    show_advice(page, finding.remedy);
    page.blank_line();
}

void show_part(Page& page, const std::string& title, const Strings& paragraphs) {
    if (paragraphs.empty())
        return;
    page.blank_line();
    page.heading(title);
    for (const std::string& text : paragraphs)
        page.paragraph({"  "}, text);
}

} // namespace

void show_advice(Page& page, const std::vector<Advice>& remedy) {
    const std::string margin(7, ' ');
    Span lead{"  fix: ", Ink::Bold};
    for (const Advice& advice : remedy) {
        if (advice.is_alternative && !page.style().verbose)
            continue;
        const std::string command = spelled(advice.command);
        const std::string aside = advice.text.empty() ? "" : format("({})", advice.text);
        if (command.empty()) {
            page.paragraph({lead}, advice.text);
        } else if (margin.size() + display_width(command + aside) + 3 <= page.style().width || aside.empty()) {
            page.line({lead, {command, Ink::Command}, aside.empty() ? "" : "   ", {aside, Ink::Dim}});
        } else {
            page.line({lead, {command, Ink::Command}});
            page.paragraph({margin}, {aside, Ink::Dim});
        }
        for (const std::string& sample : advice.samples)
            page.line({margin, "  ", {sample, Ink::Command}});
        lead = margin;
    }
    if (page.style().verbose || !any_of(remedy, [](const Advice& advice) { return advice.is_alternative; }))
        return;
    const Advice* install =
        first_where(remedy, [](const Advice& a) { return a.is_alternative && a.cure_as<InstallPackage>(); });
    page.line({margin,
               {format("-v shows another way{}.", install ? ", with " + install->cure_as<InstallPackage>()->name : ""),
                Ink::Dim}});
}

void show_findings(Page& page, const Findings& findings) {
    page.blank_line();
    std::map<std::pair<Code, Severity>, size_t> counts;
    for (const Finding& finding : findings) {
        const bool brief = !page.style().verbose;
        if (brief &&
            (finding.code == Code::DriverNoDevices || ++counts[{finding.code, finding.severity}] > most_of_a_kind))
            continue;
        if (brief && finding.severity == Severity::Note)
            page.paragraph({{"note: ", Ink::Dim}}, {finding.summary, Ink::Dim});
        else
            show_finding(page, finding);
    }
    for (const auto& [kind, count] : counts)
        if (count > most_of_a_kind)
            page.line(
                {{format("{} more of {} are shown with -v.", count - most_of_a_kind, name_of(kind.first)), Ink::Dim}});
    page.blank_line();
}

std::string tally(const Findings& findings) {
    std::string text;
    for (const Severity severity : {Severity::Error, Severity::Warning})
        if (const size_t count = count_of(findings, severity); count > 0)
            text += ", " + counted(count, name_of(severity));
    if (const size_t ignored = count_where(findings, [](const Finding& finding) { return finding.is_ignored; });
        ignored > 0)
        text += format(", {} ignored", ignored);
    return text;
}

Ink ink_of(const Findings& findings) {
    return count_of(findings, Severity::Error) > 0     ? Ink::Error
           : count_of(findings, Severity::Warning) > 0 ? Ink::Warning
                                                       : Ink::Good;
}

void show_catalogue(Page& page) {
    for (const CatalogueRow& row : catalogue())
        page.paragraph({{padded(std::string(row.name), 22), Ink::Bold}}, std::string(row.title));
    page.blank_line();
    page.line({"Run ", {"icd-doctor explain CODE", Ink::Command}, " for the causes and the remedy."});
}

void show_explanation(Page& page, const CatalogueRow& row) {
    page.paragraph({{std::string(row.name), Ink::Command}, ": "}, {std::string(row.title), Ink::Bold}, 2);
    show_part(page, "Meaning", {std::string(row.meaning)});
    show_part(page, "Usual causes", {std::string(row.causes)});
    show_part(page, "Remedy by hand", {std::string(row.remedy)});
    show_part(page, "Severity", {std::string(row.severity)});
}

void show_explanation(Page& page, const OpenClError& error) {
    page.paragraph({{error_name(error.number), Ink::Command}, ": "}, {std::string(error.meaning), Ink::Bold}, 2);
    show_part(page, "Usual causes", {std::string(error.causes)});
    show_part(page, "What the specification demands", conditions_behind(error));
    page.blank_line();
    page.heading("Next");
    page.line({"  ", {std::string(next_command_for(error)), Ink::Command}});
    if (error.origin != OpenClError::Program)
        page.paragraph({"  "}, "If that finds nothing, `icd-doctor trace -- PROGRAM` watches the program itself.");
}

} // namespace icd
