#pragma once

#include "vdb/file_buffer.hpp"

#include <openvdb/io/io.h>

#include <istream>
#include <memory>

namespace voxflow::plugins::vdb {

/// Says where a file has the tree of a grid, and how that tree is encoded.
struct TreePlace {
    std::shared_ptr<const File> file;
    /// The tree starts at this byte, with its topology.
    std::uint64_t topology = 0;
    /// The values of the leaves lie between these two bytes. Both are 0 if the file does not say where.
    std::uint64_t leaves = 0, end = 0;
    std::uint32_t file_version = 0, compression = 0;
    /// All values of the tree are half floats, its background and its tiles too.
    bool half_grid = false;
};

/// Reads a tree's file, and carries the settings that OpenVDB's decoders look for in a stream. It keeps a pointer to
/// `background`.
template <class Value>
class TreeStream : public std::istream {
public:
    TreeStream(const TreePlace& place, const Value& background, std::uint64_t start)
        : std::istream(nullptr), buffer_(*place.file) {
        rdbuf(&buffer_);
        exceptions(badbit | failbit);
        openvdb::io::setVersion(*this, {}, place.file_version);
        openvdb::io::setDataCompression(*this, place.compression);
        openvdb::io::setGridBackgroundValuePtr(*this, &background);
        move_to(start);
    }

    std::uint64_t position() const { return buffer_.position(); }
    /// Moves to byte `start`. What lies beyond byte `limit` is not fetched ahead.
    void move_to(std::uint64_t start, std::uint64_t limit = UINT64_MAX) { buffer_.move_to(start, limit); }
    void skip(std::int64_t bytes) { buffer_.pubseekoff(bytes, cur); }

    /// Reads one value that is stored as its bytes in memory.
    template <class T>
    T read_plain() {
        std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T> value{};
        read(reinterpret_cast<char*>(&value), sizeof value);
        return T(value);
    }

private:
    FileBuffer buffer_;
};

} // namespace voxflow::plugins::vdb
