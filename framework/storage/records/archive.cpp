#include "storage/records/archive.hpp"

#include "core/running_node.hpp"

#include <lz4.h>

namespace voxflow::storage {
namespace {

/// Returns the plain size, followed by an LZ4 block.
std::string compressed(std::string_view plain) {
    if (plain.size() > LZ4_MAX_INPUT_SIZE) throw Error("a slice of one brick is too large to be stored");
    std::string packed = to_bytes(int(plain.size()));
    const int room = LZ4_compressBound(int(plain.size()));
    packed.resize(sizeof(int) + std::size_t(room));
    packed.resize(sizeof(int) + std::size_t(LZ4_compress_default(plain.data(), packed.data() + sizeof(int),
                                                                 int(plain.size()), room)));
    return packed;
}

std::string decompressed(std::string_view packed, const File& file) {
    int size = 0;
    deserialise(packed, size);
    std::string plain(std::size_t(std::max(size, 0)), 0);
    if (LZ4_decompress_safe(packed.data(), plain.data(), int(packed.size()), int(plain.size())) != size)
        throw Error("{} has changed while it was in use", file.name());
    return plain;
}

} // namespace

Value ArchivedValue::open(std::shared_ptr<const File> file, const detail::ValueCodec& codec) const {
    const auto segment = [file = std::move(file), spans = segments](std::size_t index) {
        return decompressed(read_span(*file, spans.at(index)), *file);
    };
    return value_from(type, codec, {head, notes, first_segment, segment});
}

ArchivedValue archive(std::string_view type, const RecordMaker& records,
                      const std::function<Span(std::string_view)>& append) {
    ArchivedValue archived{std::string(type), records.head};
    core::in_order_on_ranks(
        records.steps,
        [&](std::size_t index) {
            Record record = records.make(index);
            for (std::string& segment : record.segments) segment = compressed(segment);
            return to_bytes(record);
        },
        [&](std::string_view bytes) {
            auto record = from_bytes<Record>(bytes);
            archived.notes.push_back(std::move(record.note));
            for (const std::string& segment : record.segments) archived.segments.push_back(append(segment));
            archived.first_segment.push_back(archived.segments.size());
        });
    return archived;
}

} // namespace voxflow::storage
