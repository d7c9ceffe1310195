#include "vtk/binary_array.hpp"

#include <voxflow/core/file_errors.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/storage/base64.hpp>

#include <lz4.h>
#include <zlib.h>

namespace voxflow::plugins::vtk {
namespace {

constexpr std::uint64_t stretch_bytes = 256 << 10;

std::uint64_t letters_for(std::uint64_t bytes) { return (bytes + 2) / 3 * 4; }

/// Gives any part of the bytes that a file has from an offset on, as they are or as one run of base64.
struct StoredBytes {
    std::uint64_t offset;
    bool is_base64;

    void require(const File& file, std::uint64_t count) const {
        const std::uint64_t held = file.size() - std::min(offset, file.size());
        if (count > held || (is_base64 && letters_for(count) > held))
            throw Error("the file is cut short or damaged: {} bytes of data should start at byte {}, but it ends at {}",
                        count, offset, file.size());
    }

    std::vector<unsigned char> read(const File& file, std::uint64_t start, std::uint64_t count) const {
        require(file, start + count);
        if (!is_base64) {
            std::vector<unsigned char> bytes(count);
            file.read_at(offset + start, std::as_writable_bytes(std::span(bytes)));
            return bytes;
        }
        std::string letters(letters_for(start % 3 + count), '\0');
        file.read_at(offset + start / 3 * 4, std::as_writable_bytes(std::span(letters)));
        std::vector<unsigned char> bytes = from_base64(letters);
        if (bytes.size() < start % 3 + count) throw Error("its base64 data end early");
        bytes.erase(bytes.begin(), bytes.begin() + std::ptrdiff_t(start % 3));
        bytes.resize(count);
        return bytes;
    }
};

std::vector<std::uint64_t> header_words(const BinaryArray& array, const File& file, std::uint64_t first,
                                        std::uint64_t count) {
    const std::size_t width = array.word_bytes;
    const auto bytes = StoredBytes{array.offset, array.is_base64}.read(file, first * width, count * width);
    std::vector<std::uint64_t> words(count);
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        const std::size_t place = array.endian == std::endian::big ? width - 1 - index % width : index % width;
        words[index / width] |= std::uint64_t{bytes[index]} << 8 * place;
    }
    return words;
}

/// Returns the bytes that hold the data after a header of so many words, and where the data start among them. In
/// base64, the header may be a run of its own, which its padding shows.
std::pair<StoredBytes, std::uint64_t> after_header(const BinaryArray& array, const File& file, std::uint64_t words) {
    const std::uint64_t size = words * array.word_bytes, end = array.offset + letters_for(size);
    if (array.is_base64 && StoredBytes{end - 1, false}.read(file, 0, 1).front() == '=') return {{end, true}, 0};
    return {{array.offset, array.is_base64}, size};
}

std::vector<Stretch> plain_stretches(const BinaryArray& array, const File& file, std::uint64_t size) {
    if (const std::uint64_t stated = header_words(array, file, 0, 1).front(); stated != size)
        throw Error("its extent calls for {} bytes of values, but the array has {}", size, stated);
    const auto [source, start] = after_header(array, file, 1);
    source.require(file, start + size);
    if (!array.is_base64) return {{file.name(), size, source.offset + start, array.endian}};
    std::vector<Stretch> stretches;
    for (std::uint64_t done = 0; done < size; done += stretch_bytes) {
        const std::uint64_t count = std::min(stretch_bytes, size - done);
        const auto decode = [from = source, first = start + done, count](const File& open, const Stretch::Sink& sink) {
            const auto bytes = naming_file(open.name(), [&] { return from.read(open, first, count); });
            sink(std::as_bytes(std::span(bytes)));
        };
        stretches.push_back({file.name(), count, 0, array.endian, decode});
    }
    return stretches;
}

/// Holds some compressed blocks that follow one another.
struct BlockRun {
    StoredBytes source;
    bool is_lz4;
    std::uint64_t start, block_size;
    std::uint64_t stored_size = 0, size = 0;
    std::vector<std::uint32_t> stored_sizes = {};

    void decode(const File& file, const Stretch::Sink& sink) const {
        require_memory(double(block_size) + 3 * double(stored_size), "one of its compressed blocks");
        const std::vector<unsigned char> stored = source.read(file, start, stored_size);
        const unsigned char* next = stored.data();
        std::vector<unsigned char> block;
        std::uint64_t left = size;
        for (const std::uint32_t length : stored_sizes) {
            block.resize(std::min(left, block_size));
            if (!unpack({next, length}, block)) throw Error("its {} data are damaged", is_lz4 ? "LZ4" : "zlib");
            sink(std::as_bytes(std::span(block)));
            next += length;
            left -= block.size();
        }
    }

    bool unpack(std::span<const unsigned char> from, std::span<unsigned char> to) const {
        if (is_lz4)
            return LZ4_decompress_safe(reinterpret_cast<const char*>(from.data()), reinterpret_cast<char*>(to.data()),
                                       int(from.size()), int(to.size())) == int(to.size());
        uLongf length = to.size();
        return uncompress(to.data(), &length, from.data(), from.size()) == Z_OK && length == to.size();
    }
};

std::vector<Stretch> compressed_stretches(const BinaryArray& array, const File& file, std::uint64_t size) {
    constexpr std::uint64_t largest_block = std::numeric_limits<int>::max(), best_ratio = 1032;
    const bool is_lz4 = array.compressor == "vtkLZ4DataCompressor";
    if (!is_lz4 && array.compressor != "vtkZLibDataCompressor")
        throw Error("the compressor {} is not supported; save it with zlib or LZ4", array.compressor);
    const std::vector<std::uint64_t> head = header_words(array, file, 0, 3);
    const std::uint64_t blocks = head[0], last_size = head[2] == 0 ? head[1] : head[2];
    const std::uint64_t block_size = blocks == 1 ? last_size : head[1];
    if (block_size == 0 || block_size > largest_block || block_size % size_of(array.type) != 0 ||
        blocks != (size + block_size - 1) / block_size || last_size != size - (blocks - 1) * block_size)
        throw Error("its extent calls for {} bytes of values, but the array has {} blocks of {}", size, blocks,
                    block_size);
    const std::vector<std::uint64_t> stored_sizes = header_words(array, file, 3, blocks);
    auto [source, end] = after_header(array, file, 3 + blocks);

    std::vector<BlockRun> runs;
    for (std::uint64_t block = 0; block < blocks; ++block) {
        const std::uint64_t length = stored_sizes[block], unpacked = block + 1 == blocks ? last_size : block_size;
        if (length > largest_block || unpacked / best_ratio > length)
            throw Error("the file is damaged: a block of {} bytes cannot take {} when compressed", unpacked, length);
        if (runs.empty() || runs.back().size >= stretch_bytes) runs.push_back({source, is_lz4, end, block_size});
        runs.back().stored_sizes.push_back(std::uint32_t(length));
        runs.back().stored_size += length;
        runs.back().size += unpacked;
        end += length;
    }
    source.require(file, end);
    std::vector<Stretch> stretches;
    for (const BlockRun& run : runs) {
        const auto decode = [run](const File& open, const Stretch::Sink& sink) {
            naming_file(open.name(), [&] { run.decode(open, sink); });
        };
        stretches.push_back({file.name(), run.size, 0, array.endian, decode});
    }
    return stretches;
}

} // namespace

std::vector<Stretch> BinaryArray::locate(const File& file, std::uint64_t size) const {
    return compressor.empty() ? plain_stretches(*this, file, size) : compressed_stretches(*this, file, size);
}

} // namespace voxflow::plugins::vtk
