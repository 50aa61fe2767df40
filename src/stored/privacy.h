// Names the marks by which each stored string says what a redacted snapshot keeps of it.
#pragma once

namespace icd::stored {

enum Privacy {
    Public,  ///< Kept. It comes from our own tables, or is a version or the like.
    Private, ///< Left out.

    Text,      ///< Free text, which is scrubbed of all that the snapshot shows to be private.
    KernelLog, ///< Free text that also names other people's processes.
    Label,     ///< What another calls a thing, such as a device. Scrubbed, but not of words that folders share with it.

    Path, ///< A path, a list of paths or an entry's bytes. Folders that are not well known become placeholders.
    File, ///< A path whose last part is known to name a program or a library, and so is kept.

    // Private, but for the part that a diagnosis needs.
    User,         ///< root is kept.
    Group,        ///< Those that bear on GPU nodes are kept.
    Machine,      ///< The host's name.
    Mount,        ///< A mount's source. A local device is kept.
    Command,      ///< The program is kept.
    BuildOptions, ///< The options' names are kept.
    Variable,     ///< In a map by name. The values of known switches and paths are kept.
    Property,     ///< In a map by name. A label, unless it is a version.
};

template <Privacy... marks>
struct Marks {};

} // namespace icd::stored
