#pragma once

#include <voxflow/core/operator.hpp>
#include <voxflow/core/version.hpp>

#include <openvdb/version.h>

#include <array>
#include <tuple>

/// Makes a shared library a plugin. Use it once, outside any function or unnamed namespace:
///
///     VOXFLOW_PLUGIN("tools", "1.0", voxflow::operation("offset", declare_offset))
///
/// It writes the manifest, plain text that tells the loader what the library was built with and what it offers
/// without running any of it, and defines the one C function that the loader calls.
#define VOXFLOW_PLUGIN(name, version, ...)                                                                             \
    static constexpr std::tuple voxflow_entries{__VA_ARGS__};                                                          \
    [[gnu::used, gnu::retain, gnu::section(".voxflow")]] static constexpr auto voxflow_manifest =                      \
        voxflow::detail::manifest<voxflow_entries>("name " name "\nversion " version "\nsdk " VOXFLOW_SDK_VERSION      \
                                                   "\nopenvdb " VOXFLOW_OPENVDB_VERSION "\ncxx " VOXFLOW_CXX_ABI       \
                                                   "\n");                                                              \
    extern "C" [[gnu::visibility("default")]] void voxflow_register(voxflow::detail::Registry* registry) {             \
        std::apply([&](const auto&... entry) { (entry.add_to(*registry), ...); }, voxflow_entries);                    \
    }

#define VOXFLOW_QUOTE_TOKENS(tokens) #tokens
#define VOXFLOW_QUOTE(macro) VOXFLOW_QUOTE_TOKENS(macro)
#define VOXFLOW_SDK_VERSION VOXFLOW_QUOTE(VOXFLOW_SDK_MAJOR) "." VOXFLOW_QUOTE(VOXFLOW_SDK_MINOR)
// OpenVDB's namespace, and so each of its symbols, is named after these three numbers.
#define VOXFLOW_OPENVDB_VERSION                                                                                        \
    VOXFLOW_QUOTE(OPENVDB_LIBRARY_MAJOR_VERSION_NUMBER)                                                                \
    "." VOXFLOW_QUOTE(OPENVDB_LIBRARY_MINOR_VERSION_NUMBER) "/abi" VOXFLOW_QUOTE(OPENVDB_ABI_VERSION_NUMBER)
#if defined(_LIBCPP_ABI_VERSION)
#define VOXFLOW_CXX_ABI "libc++/abi" VOXFLOW_QUOTE(_LIBCPP_ABI_VERSION)
#elif defined(_GLIBCXX_DEBUG)
#define VOXFLOW_CXX_ABI "libstdc++/debug"
#else
#define VOXFLOW_CXX_ABI "libstdc++/abi" VOXFLOW_QUOTE(_GLIBCXX_USE_CXX11_ABI)
#endif

namespace voxflow {

namespace detail {

struct Registry;
void add_operator(Registry& registry, std::string_view name, void (*declare)(Operator&));
void add_format(Registry& registry, std::string_view kind, std::string_view suffix, std::shared_ptr<const void> format);

// Each entry has a `kind` and some `names`, and the manifest has a line for each name.

struct OperatorEntry {
    static constexpr std::string_view kind = "operator";
    std::array<std::string_view, 1> names;
    void (*declare)(Operator&);

    void add_to(Registry& registry) const { add_operator(registry, names[0], declare); }
};

template <class Format, std::size_t Count>
struct FormatEntry {
    static constexpr std::string_view kind = Format::kind;
    std::array<std::string_view, Count> names;
    Format (*make)();

    void add_to(Registry& registry) const {
        const auto format = std::make_shared<Format>(make());
        for (const std::string_view suffix : names) add_format(registry, kind, suffix, format);
    }
};

/// Calls `append` with the words, spaces and line ends of a line "kind name" for each name of each entry.
template <class Entries, class Append>
constexpr void spell_entries(const Entries& entries, Append append) {
    const auto spell = [&](const auto& entry) {
        for (const std::string_view name : entry.names) {
            append(entry.kind);
            append(" ");
            append(name);
            append("\n");
        }
    };
    std::apply([&](const auto&... entry) { (spell(entry), ...); }, entries);
}

template <class Entries>
constexpr std::size_t spelled_size(const Entries& entries) {
    std::size_t size = 0;
    spell_entries(entries, [&](std::string_view text) { size += text.size(); });
    return size;
}

/// Returns the text of a manifest: `head`, the lines of the entries, and a zero byte.
template <const auto& Entries, std::size_t HeadSize>
constexpr auto manifest(const char (&head)[HeadSize]) { // NOLINT(modernize-avoid-c-arrays): it takes a literal.
    std::array<char, HeadSize + spelled_size(Entries)> text{};
    std::size_t end = 0;
    const auto append = [&](std::string_view part) {
        for (const char letter : part) text[end++] = letter;
    };
    append(head);
    spell_entries(Entries, append);
    return text;
}

} // namespace detail

/// Makes the entry of `VOXFLOW_PLUGIN` for an operator, from its name and the function that declares it.
constexpr detail::OperatorEntry operation(std::string_view name, void (*declare)(Operator&)) {
    return {{name}, declare};
}

/// Makes the entry of `VOXFLOW_PLUGIN` for the format of the files whose names end in `suffix`, such as ".vdb".
template <class Format>
constexpr detail::FormatEntry<Format, 1> file_format(std::string_view suffix, Format (*make)()) {
    return {{suffix}, make};
}

/// Does the same for a format with several suffixes: `file_format(std::array{".tif", ".tiff"}, tiff_format)`.
template <class Format, std::size_t Count>
constexpr detail::FormatEntry<Format, Count> file_format(const std::array<const char*, Count>& suffixes,
                                                         Format (*make)()) {
    detail::FormatEntry<Format, Count> entry{{}, make};
    std::copy(suffixes.begin(), suffixes.end(), entry.names.begin());
    return entry;
}

} // namespace voxflow
