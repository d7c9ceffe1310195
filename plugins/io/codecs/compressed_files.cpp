#include "io/codecs/compressed_files.hpp"

#include <voxflow/core/error.hpp>

namespace voxflow::plugins::io {

std::filesystem::path plain_or_compressed(const std::filesystem::path& path) {
    std::error_code ignored;
    for (const char* suffix : {"", ".gz", ".GZ", ".Z", ".bz2"})
        if (std::filesystem::exists(path.native() + suffix, ignored)) return path.native() + suffix;
    return path;
}

Encoding compression_of(const File& file) {
    const bool gz = has_suffix(file.name(), ".gz"), z = has_suffix(file.name(), ".z"),
               bz2 = has_suffix(file.name(), ".bz2");
    std::string start(3, '\0');
    if (!(gz || z || bz2) || file.size() < start.size()) return Encoding::raw;
    file.read_at(0, std::as_writable_bytes(std::span(start)));
    if (bz2) return start == "BZh" ? Encoding::bzip2 : Encoding::raw;
    if (start.starts_with("\x1f\x8b")) return Encoding::gzip;
    if (start.starts_with("\x1f\x9d"))
        throw Error("{}: the LZW data of compress are not supported; unpack the file with gunzip", file.name());
    // By RFC 1950, this byte announces deflate with the usual window.
    return start.front() == '\x78' ? Encoding::zlib : Encoding::raw;
}

} // namespace voxflow::plugins::io
