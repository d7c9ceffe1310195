#include "storage/archive.hpp"

#include "core/running_node.hpp"

#include <lz4.h>

namespace voxflow::detail {
namespace {

/// The plain size, and then an LZ4 block.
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

Value ArchivedValue::open(std::shared_ptr<const File> file, const ValueCodec& codec) const {
    const auto part = [file = std::move(file), spans = parts](std::size_t index) {
        return decompressed(read_span(*file, spans.at(index)), *file);
    };
    return value_from(type, codec, {head, notes, first_part, part});
}

ArchivedValue archive(std::string_view type, const Pieces& pieces,
                      const std::function<Span(std::string_view)>& append) {
    ArchivedValue archived{std::string(type), pieces.head};
    spread(
        pieces.steps,
        [&](std::size_t index) {
            Piece piece = pieces.make(index);
            for (std::string& part : piece.parts) part = compressed(part);
            return to_bytes(piece);
        },
        [&](std::string_view bytes) {
            auto piece = from_bytes<Piece>(bytes);
            archived.notes.push_back(std::move(piece.note));
            for (const std::string& part : piece.parts) archived.parts.push_back(append(part));
            archived.first_part.push_back(archived.parts.size());
        });
    return archived;
}

Value gathered(const Value& value, bool first_rank_only) {
    Pieces pieces = pieces_of(value, {}).value();
    pieces.steps.first_rank_only = first_rank_only;
    const auto file = std::make_shared<File>(File::scratch());
    std::uint64_t size = 0;
    const ArchivedValue archived = archive(value.type(), pieces, [&](std::string_view part) {
        file->append(part);
        return Span{std::exchange(size, size + part.size()), part.size()};
    });
    return first_rank_only && !team_in_step()->is_first() ? Value() : archived.open(file, {});
}

} // namespace voxflow::detail
