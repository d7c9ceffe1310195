#include "loader/manifest.hpp"

#include <voxflow/loader/plugin.hpp>

#include <elf.h>

#include <charconv>
#include <cstring>
#include <sstream>

namespace voxflow::loader {
namespace {

/// Reads `count` items of a file. Returns none if the file is too short for them.
template <class Items>
Items read_items(const File& file, std::uint64_t offset, std::uint64_t count) {
    Items items;
    if (offset > file.size() || count > (file.size() - offset) / sizeof(items[0])) return items;
    items.resize(count);
    file.read_at(offset, std::as_writable_bytes(std::span(items)));
    return items;
}

std::string read_section(const File& file, std::string_view name) {
    const auto header = read_items<std::vector<Elf64_Ehdr>>(file, 0, 1);
    if (header.empty() || std::memcmp(header[0].e_ident, ELFMAG, SELFMAG) != 0 ||
        header[0].e_ident[EI_CLASS] != ELFCLASS64)
        throw Error("it is no 64-bit shared library");
    const auto sections = read_items<std::vector<Elf64_Shdr>>(file, header[0].e_shoff, header[0].e_shnum);
    if (header[0].e_shstrndx >= sections.size()) throw Error("the library is cut short or has no sections");
    const auto content = [&](const Elf64_Shdr& section) {
        return read_items<std::string>(file, section.sh_offset, section.sh_size);
    };
    const std::string names = content(sections[header[0].e_shstrndx]);
    for (const Elf64_Shdr& section : sections)
        if (section.sh_name < names.size() && names.c_str() + section.sh_name == name) return content(section);
    throw Error("the library is no voxflow plugin: it was built without VOXFLOW_PLUGIN");
}

} // namespace

Manifest Manifest::parse(std::string_view text) {
    Manifest manifest;
    std::istringstream lines{std::string(text.substr(0, text.find('\0')))};
    for (std::string key, value; std::getline(lines, key, ' ') && std::getline(lines, value);) {
        if (key == "name") manifest.name = value;
        else if (key == "version") manifest.version = value;
        else if (key == "sdk") manifest.sdk = value;
        else if (key == "openvdb") manifest.openvdb = value;
        else if (key == "cxx") manifest.cxx = value;
        else manifest.entries.push_back({key, value});
    }
    return manifest;
}

Manifest Manifest::read(const std::filesystem::path& library) {
    return parse(read_section(File::open(library), ".voxflow"));
}

std::optional<unsigned> Manifest::sdk_minor() const {
    constexpr std::string_view major = VOXFLOW_QUOTE(VOXFLOW_SDK_MAJOR) ".";
    if (!sdk.starts_with(major)) return std::nullopt;
    unsigned minor = 0;
    const std::errc error = std::from_chars(sdk.data() + major.size(), sdk.data() + sdk.size(), minor).ec;
    return error == std::errc() ? std::optional(minor) : std::nullopt;
}

void Manifest::require_compatible() const {
    const auto refuse = [](std::string_view what, std::string_view theirs, std::string_view ours) {
        throw Error("it was built for {} {}, but this voxflow has {}; build it again against this voxflow", what,
                    theirs, ours);
    };
    if (!sdk_minor() || sdk_minor() > unsigned{VOXFLOW_SDK_MINOR}) refuse("SDK", sdk, VOXFLOW_SDK_VERSION);
    if (openvdb != VOXFLOW_OPENVDB_VERSION) refuse("OpenVDB", openvdb, VOXFLOW_OPENVDB_VERSION);
    if (cxx != VOXFLOW_CXX_ABI) refuse("the C++ library", cxx, VOXFLOW_CXX_ABI);
}

} // namespace voxflow::loader
