// Lists what can stand between the text of an entry or a variable and the library that its author meant.
#pragma once

#include <vector>

namespace icd {

enum class Flaw {
    // The kind of file.
    DanglingLink,
    Directory,
    Fifo,
    DeviceOrSocket,
    Oversized,
    LibraryForName,
    // Its encoding and line ends.
    NoContent,
    OnlyZeroBytes,
    ZeroBytes,
    ByteOrderMark,
    Utf16Le,
    Utf16Be,
    Utf32Le,
    Utf32Be,
    WindowsLineEnd,
    CarriageReturn,
    UnicodeLineEnd,
    // What typing and pasting leave.
    InvisibleCharacter,
    LeadingSpace,
    TrailingSpace,
    ExoticSpace,
    Quotes,
    CurlyQuotes,
    BlankLine,
    RepeatedLine,
    Comment,
    TextAfterPath,
    SeveralNames,
    TooManyNames,
    EchoOption,
    SpelledLineEnd,
    Url,
    KeyBeforePath,
    ShellEscapes,
    // What no loader resolves.
    Tilde,
    Variable,
    RelativePath,
    FolderForLibrary,
    // In a list.
    EmptyItem,
    EntryForLibrary,
    WrongSeparator,
    StraySeparator,
    SeveralDirectories,
    // In the registry.
    NotADword,
    NotAString,
    PathAsData,
    NoName,
};

using Flaws = std::vector<Flaw>;

} // namespace icd
