// Holds the entries that register drivers, and the places where they are kept.
#pragma once

#include "model/bridge.h"
#include "model/cygwin_tree.h"
#include "model/distrust.h"
#include "model/flaw.h"
#include "model/library.h"

namespace icd {

constexpr size_t largest_entry = 64 << 10;
constexpr size_t most_names_in_an_entry = 32;
constexpr size_t most_entries = 4096;

/// A library that an entry was meant to name.
struct Target {
    std::string name; ///< Cleaned and expanded.
    Library library;
    std::optional<Distrust> distrust;
    bool as_written = true;                ///< Not expanded, completed or taken from a link.
    bool varies = false;                   ///< It depends on the user, a variable or the current directory.
    std::optional<ClosedPath> closed = {}; ///< What keeps this user from reading it.
    bool needs_library_path = false;       ///< A bare name that only LD_LIBRARY_PATH resolves.
    Library usual = {};                    ///< What a bare name opens without that variable.
};

/// One registration: an .icd or .lay file, a registry value, or an item of a variable.
struct Entry {
    enum Naming {
        Read,
        SuffixOnly, ///< Called just ".icd", which only the Khronos loaders read.
        Ignored,
        Backup,
        Disabled,
        Opaque, ///< A Cygwin link in the form of a shortcut, which only Cygwin can follow.
    };

    std::string name;
    std::string path;
    Naming naming = Read;

    bool packaged = false; ///< Known only where it has a duplicate.

    FileInfo item; ///< The directory item itself.
    FileInfo file; ///< After following links.
    std::string link_target;
    std::string alias_of;             ///< The neighbour that it is a link to.
    std::optional<ClosedPath> closed; ///< The file, or a folder on the way to a link's target.
    std::optional<std::string> bytes; ///< Nothing if it is unreadable, oversized or no regular file.
    std::optional<RegistryValue> value;
    std::optional<Attributes> attributes;    ///< Nothing if they are not known.
    std::optional<ReadFailure> read_failure; ///< Of it, or of what it names. Nothing is then concluded about it.
    Pin pin = Pin::None;

    Flaws flaws;
    Library literal; ///< What its first line opens as it stands.
    std::vector<Target> targets;
    Strings commented_out;
    std::optional<Distrust> distrust;
    std::optional<Bridge> bridge; ///< That it names, in place of a target.
    bool by_component = false;    ///< A value of an adapter's software component.

    bool is_read_by_some_loader() const { return naming == Read || naming == SuffixOnly; }
    /// Its author left it in place, but made it name nothing.
    bool is_switched_off() const { return targets.empty() && (!commented_out.empty() || link_target == "/dev/null"); }
    bool is_unreadable() const {
        return file.kind == FileKind::Denied || file.kind == FileKind::Unknown ||
               (file.kind == FileKind::Regular && !bytes && file.size <= largest_entry);
    }
};

/// How the loaders that read a source take the names in it.
struct SourceReading {
    std::string architecture;   ///< Empty for the machine's own.
    std::string private_loader; ///< The loader whose own RPATH is searched for the names here.
    std::optional<CygwinTree> cygwin;
    bool holds_layers = false; ///< Its entries name layers, not drivers.
};

/// What icd-doctor does with a source.
struct SourceRole {
    bool stray = false;    ///< No loader here reads it; it only hints at drivers.
    bool primary = false;  ///< Missing drivers get registered here.
    bool editable = false; ///< Faulty entries get repaired here.
    bool made_by_isolate = false;
};

/// How the directory or key itself stands.
struct SourceState {
    FileInfo info;
    bool listable = true;
    std::optional<ReadFailure> read_failure;
    std::string dangling_link; ///< Where it leads, if it is a link to nothing.
    bool writable = false;
    bool read_only = false;         ///< Its file system is, so root cannot help.
    bool shared = false;            ///< The folders above it let every user in, so it should too.
    std::vector<ClosedPath> closed; ///< It, or the OpenCL folder above it, shuts users out.
    Strings missing_parents;        ///< Outermost first, ending with itself.
    Strings names;                  ///< Of everything in it.
    bool has_temporary_file = false;
};

/// A place that holds entries: a vendors or layers directory, a registry key, the adapters' values, or a variable's
/// list.
struct EntrySource {
    enum Kind { Directory, RegistryKey, Adapters, List };

    Kind kind = Directory;
    std::string path;
    std::string real_path; ///< For our own system calls, with links resolved.
    std::string variable;  ///< Set if only this variable points here.
    SourceReading reading;
    SourceRole role;
    SourceState state;
    std::optional<Distrust> distrust;
    std::vector<Entry> entries;         ///< In the order that loaders meet them.
    std::optional<Bridge> bridge_place; ///< Where a Cygwin's own directory would get its bridge.

    /// The tree that has this as its etc/OpenCL/vendors. Empty for the system's own, and for any other place.
    std::string prefix() const {
        return path.substr(0, contains(path, "/etc/OpenCL/vendors") ? path.rfind("/etc/OpenCL/vendors") : 0);
    }
};

/// The file that marks a directory as isolate's, and lists what isolate put there.
constexpr std::string_view isolate_marker = ".icd-doctor-isolate";
constexpr std::string_view isolate_lock = ".icd-doctor-isolate-lock";
/// Added to the name of what can never be an entry and is too large or odd to keep in the journal.
constexpr std::string_view set_aside_suffix = ".set-aside";

} // namespace icd
