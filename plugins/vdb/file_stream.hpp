#pragma once

#include "vdb/file_buffer.hpp"

#include <voxflow/volume/description.hpp>

#include <istream>

namespace voxflow::plugins::vdb {

/// Reads the plain parts of a VDB file. It throws where the file ends too soon, and trusts no length that it states.
class FileStream : public std::istream {
public:
    FileStream(const File& file, std::uint64_t start) : std::istream(nullptr), buffer_(file) {
        rdbuf(&buffer_);
        exceptions(badbit | failbit);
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

    std::string read_bytes(std::uint64_t count) {
        // Going to their end and back throws if that is past the file's, before any memory is taken for them.
        skip(std::int64_t(count));
        skip(-std::int64_t(count));
        std::string bytes(count, 0);
        read(bytes.data(), std::streamsize(count));
        return bytes;
    }

    /// Reads a string that is stored as its length and its bytes.
    std::string read_text() { return read_bytes(read_plain<std::uint32_t>()); }

    std::vector<MetadataEntry> read_metadata() {
        std::vector<MetadataEntry> entries;
        for (auto count = read_plain<std::uint32_t>(); count > 0; --count) {
            MetadataEntry entry{read_text(), read_text(), read_text()};
            if (!entry.name.empty()) entries.push_back(std::move(entry));
        }
        return entries;
    }

    /// Steps over a buffer that Blosc has compressed. Returns false if its own header claims more bytes, which Blosc
    /// would read unawares.
    bool skip_blosc(std::int64_t length) {
        using Header = std::array<std::uint32_t, 4>;
        if (length < std::int64_t{sizeof(Header)} || read_plain<Header>().back() > length) return false;
        skip(length - std::int64_t{sizeof(Header)});
        return true;
    }

private:
    FileBuffer buffer_;
};

} // namespace voxflow::plugins::vdb
