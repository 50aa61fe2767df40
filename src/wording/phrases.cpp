#include "wording/phrases.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "knowledge/limits.h"

namespace icd {
namespace {

// clang-format off
std::string phrase_for(Flaw flaw) {
    switch (flaw) {
    case Flaw::DanglingLink: return "a link that leads nowhere";
    case Flaw::Directory: return "a directory in place of a file";
    case Flaw::Fifo: return "a FIFO in place of a file";
    case Flaw::DeviceOrSocket: return "a device or socket in place of a file";
    case Flaw::Oversized: return format("more than {} of content", byte_size(largest_entry));
    case Flaw::LibraryForName: return "a library in place of a library's name";
    case Flaw::NoContent: return "no content";
    case Flaw::OnlyZeroBytes: return "only zero bytes";
    case Flaw::ZeroBytes: return "zero bytes";
    case Flaw::ByteOrderMark: return "a byte-order mark";
    case Flaw::Utf16Le: return "UTF-16LE encoding";
    case Flaw::Utf16Be: return "UTF-16BE encoding";
    case Flaw::Utf32Le: return "UTF-32LE encoding";
    case Flaw::Utf32Be: return "UTF-32BE encoding";
    case Flaw::WindowsLineEnd: return "a Windows line end (CR LF)";
    case Flaw::CarriageReturn: return "a carriage return";
    case Flaw::UnicodeLineEnd: return "a Unicode line end";
    case Flaw::InvisibleCharacter: return "an invisible character";
    case Flaw::LeadingSpace: return "a leading space";
    case Flaw::TrailingSpace: return "a trailing space";
    case Flaw::ExoticSpace: return "a non-breaking or wide space";
    case Flaw::Quotes: return "quotes";
    case Flaw::CurlyQuotes: return "curly quotes";
    case Flaw::BlankLine: return "a blank line";
    case Flaw::RepeatedLine: return "a repeated line";
    case Flaw::Comment: return "a comment";
    case Flaw::TextAfterPath: return "text after the path";
    case Flaw::SeveralNames: return "more than one name";
    case Flaw::TooManyNames: return format("names past the first {}, which were not read", most_names_in_an_entry);
    case Flaw::EchoOption: return "an option of echo";
    case Flaw::SpelledLineEnd: return "a line end spelled out as text";
    case Flaw::Url: return "a URL in place of a path";
    case Flaw::KeyBeforePath: return "a key before the path";
    case Flaw::ShellEscapes: return "a shell's escapes";
    case Flaw::Tilde: return "a ~, which no loader expands";
    case Flaw::Variable: return "a variable, which no loader expands";
    case Flaw::RelativePath: return "a relative path, which depends on where a program is started";
    case Flaw::FolderForLibrary: return "a folder in place of the library";
    case Flaw::EmptyItem: return "an empty item";
    case Flaw::EntryForLibrary: return "an .icd file in place of a library";
    case Flaw::WrongSeparator: return "the wrong separator";
    case Flaw::StraySeparator: return "a stray separator";
    case Flaw::SeveralDirectories: return "several directories, where loaders take one";
    case Flaw::NotADword: return "a type other than REG_DWORD";
    case Flaw::NotAString: return "a type other than REG_SZ or REG_MULTI_SZ";
    case Flaw::PathAsData: return "the path as its data instead of its name";
    case Flaw::NoName: return "no name";
    }
    return {};
}

} // namespace

std::string_view describe(VariableFault fault) {
    switch (fault) {
    case VariableFault::Empty: return "is empty";
    case VariableFault::NamesNothing: return "names nothing";
    case VariableFault::NamesAFile: return "names a file, not a directory";
    case VariableFault::NoTrailingSlash: return "lacks a trailing slash";
    }
    return {};
}

std::string describe(const Lack& lack) {
    switch (lack.of) {
    case Lack::File: return "its file";
    case Lack::Content: return "part of its content";
    case Lack::Permission: return "read permission";
    case Lack::Version: return "version " + lack.name;
    case Lack::Function: return "the function " + lack.name;
    case Lack::Architecture: return lack.name + " code";
    }
    return {};
}

std::string describe(const Exposure& exposure) {
    const auto& [how, path, name] = exposure;
    switch (how) {
    case Exposure::OwnedByUser: return format("{} belongs to {}", path, name);
    case Exposure::WritableByEveryone: return path + " is writable by everyone";
    case Exposure::WritableByAccessList: return path + " is writable through an access list";
    case Exposure::WritableByGroup: return format("{} is writable by group {}", path, name);
    case Exposure::WritableByAccount: return format("{} is writable by {}", path, name);
    case Exposure::InUsersFolder: return "ordinary users can write in " + path;
    case Exposure::OutsideProtectedFolders: return path + " is outside the folders that only administrators can write";
    case Exposure::Unexaminable: return path + " cannot be examined";
    case Exposure::UnknownToken: return format("{} seeks libraries by {}", path, name);
    case Exposure::UnfollowedNeeds: return path + " names further libraries in a way that is not followed";
    }
    return {};
}

std::string_view kind_title(LoaderTraits::Kind kind) {
    switch (kind) {
    case LoaderTraits::Unknown: return "this loader";
    case LoaderTraits::OclIcd: return "ocl-icd";
    case LoaderTraits::Khronos: return "the Khronos loader";
    case LoaderTraits::Nvidia: return "NVIDIA's loader";
    }
    return {};
}
// clang-format on

std::string describe(const Flaws& flaws) {
    return listed(mapped(flaws, phrase_for));
}

std::string describe(const Distrust& distrust) {
    const std::string clause = describe(distrust.exposure);
    return distrust.through == Distrust::Dependency ? format("it loads {}, and {}", file_name(distrust.via), clause)
           : distrust.through == Distrust::SearchFolder
               ? format("it seeks libraries in {}, and {}", distrust.via, clause)
               : clause;
}

std::string loader_phrase(const Loader& loader) {
    return loader.cygwin                                   ? "Cygwin's loader"
           : loader.traits().kind == LoaderTraits::Unknown ? file_name(loader.path())
                                                           : std::string(kind_title(loader.traits().kind));
}

std::string ids_phrase(const std::vector<const Driver*>& drivers) {
    return listed(mapped(drivers, [](const Driver* driver) { return driver->id; }));
}

std::string name_of(const std::vector<const Gpu*>& gpus) {
    return gpus.size() == 1 ? gpus.front()->name : format("{} and {} more", gpus.front()->name, gpus.size() - 1);
}

std::string limit_clause(const Process& process, Resource resource) {
    const ResourceNames names = names_of(resource);
    const uint64_t limit = limit_on(resource, process.limits).value_or(0);
    return format("{} limits its {} to {}", names.ulimit, names.title,
                  names.counts_bytes ? byte_size(limit) : std::to_string(limit));
}

} // namespace icd
