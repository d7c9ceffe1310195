#include "storage/value_records.hpp"

#include "mesh/mesh_recipe.hpp"
#include "storage/store.hpp"

#include <voxflow/core/files.hpp>
#include <voxflow/table/table.hpp>
#include <voxflow/volume/bricks.hpp>

namespace voxflow::detail {
namespace {

/// A piece that is only ever read whole.
Piece piece_of(std::string_view bytes) {
    constexpr std::size_t part_bytes = 8 << 20;
    Piece piece;
    for (std::size_t at = 0; at < bytes.size(); at += part_bytes)
        piece.parts.emplace_back(bytes.substr(at, part_bytes));
    return piece;
}

std::string bytes_of(const PieceSource& source, std::size_t piece) {
    std::string bytes;
    for (std::size_t part = source.first_part.at(piece); part < source.first_part.at(piece + 1); ++part)
        bytes = bytes.empty() ? source.part(part) : std::move(bytes) + source.part(part);
    return bytes;
}

/// These two let one function list the fields of a type for both directions.
struct FieldWriter {
    std::string bytes;
    void operator()(const auto&... fields) { (serialise(fields, bytes), ...); }
    void count(const auto& items) { serialise(items.size(), bytes); }
};
struct FieldReader {
    std::string_view bytes;
    void operator()(auto&... fields) { (deserialise(bytes, fields), ...); }
    void count(auto& items) {
        std::size_t size = 0;
        deserialise(bytes, size);
        items.resize(size);
    }
};

void mesh_fields(auto& data, auto& visit) {
    visit(data.points, data.corners, data.face_starts);
    visit.count(data.attributes);
    for (auto& one : data.attributes) visit(one.name, one.domain, one.width, one.stored_as, one.values);
    visit.count(data.groups);
    for (auto& one : data.groups) visit(one.name, one.domain, one.members);
}

Pieces mesh_pieces(const Mesh& mesh) {
    const auto recipe = MeshRecipe::of(mesh);
    FieldWriter head;
    head(recipe.has_value());
    Steps steps{recipe ? mesh.chunk_count() : 1};
    if (!recipe)
        return {head.bytes, steps, [mesh](std::size_t) {
                    FieldWriter out;
                    mesh_fields(mesh.whole(), out);
                    return piece_of(out.bytes);
                }};
    head(recipe->counts, mesh.extent());
    mesh_fields(mesh.layout(), head);

    if (!recipe->places.empty()) steps.place = [places = recipe->places](std::size_t index) { return places[index]; };
    return {head.bytes, steps, [mesh](std::size_t index) {
                const MeshChunk chunk = mesh.chunk(index);
                FieldWriter out;
                mesh_fields(chunk.data(), out);
                out(chunk.part->borrowed);
                return piece_of(out.bytes);
            }};
}

Mesh mesh_from(const PieceSource& source) {
    FieldReader head{source.head};
    bool chunked = false;
    head(chunked);
    MeshData data;
    if (!chunked) {
        const std::string bytes = bytes_of(source, 0);
        FieldReader in{bytes};
        mesh_fields(data, in);
        return Mesh(std::move(data));
    }
    std::vector<MeshCounts> counts;
    Extent extent;
    head(counts, extent);
    mesh_fields(data, head);
    return Mesh::chunked(counts, extent, std::move(data), [source](std::size_t index) {
        const std::string bytes = bytes_of(source, index);
        FieldReader in{bytes};
        MeshPart part;
        mesh_fields(part.data, in);
        in(part.borrowed);
        return part;
    });
}

std::string column_bytes(const Columns& columns) {
    FieldWriter out;
    out.count(columns);
    for (const Column& column : columns) {
        out(column.name, column.values.index());
        std::visit(std::ref(out), column.values);
    }
    return out.bytes;
}

Columns columns_from(FieldReader in) {
    Columns columns;
    in.count(columns);
    for (Column& column : columns) {
        std::size_t type = 0;
        in(column.name, type);
        if (type == 1) column.values = Column::Numbers();
        if (type == 2) column.values = Column::Texts();
        std::visit(std::ref(in), column.values);
    }
    return columns;
}

/// Each piece notes how many rows it has.
Pieces table_pieces(const Table& table) {
    const Steps steps{table.chunk_count()};
    return {column_bytes(table.layout()), steps, [table](std::size_t index) {
                const Columns columns = table.chunk(index);
                Piece piece = piece_of(column_bytes(columns));
                piece.note = to_bytes(columns.empty() ? 0 : columns.front().size());
                return piece;
            }};
}

Table table_from(const PieceSource& source) {
    std::vector<std::size_t> starts{0};
    for (const std::string& note : source.notes) starts.push_back(starts.back() + from_bytes<std::size_t>(note));
    return Table::chunked(starts.back(), [source, starts](std::size_t begin, std::size_t end) {
        Columns result = columns_from({source.head});
        auto piece = std::size_t(std::upper_bound(starts.begin(), starts.end(), begin) - starts.begin() - 1);
        for (; begin < end; begin = starts[++piece]) {
            const Columns columns = columns_from({bytes_of(source, piece)});
            const std::size_t first = begin - starts[piece], last = std::min(end, starts[piece + 1]) - starts[piece];
            for (std::size_t index = 0; index < columns.size(); ++index)
                std::visit(
                    [&]<class Cells>(Cells& cells) {
                        const auto* from = std::get<Cells>(columns[index].values).data();
                        cells.insert(cells.end(), from + first, from + last);
                    },
                    result[index].values);
        }
        return result;
    });
}

/// A volume has a piece for each brick. That of a dense brick has a part for every few slices.
struct VolumeHead {
    Lattice lattice;
    Kind kind = Kind::scalar;
    SampleType type = SampleType::bit;
    Index3 brick_shape;
    double background = 0;
    bool sparse = false;
};

struct BrickNote {
    Box box;
    bool tile = false, uniform = false;
    double value = 0;
    int slices_per_part = 0;

    Box part(int index) const {
        const int first = box.min.z + index * slices_per_part;
        return box & Box{{box.min.x, box.min.y, first}, {box.max.x, box.max.y, first + slices_per_part - 1}};
    }
};

Pieces volume_pieces(const Volume& volume) {
    const BrickPlan plan = plan_bricks({volume});
    const VolumeHead head{volume.lattice(),     volume.kind(),       volume.type(),
                          volume.brick_shape(), volume.background(), volume.sparse()};
    const auto make = [volume, plan](std::size_t index) {
        const Brick& brick = plan[index];
        const auto value = brick.tile ? volume.uniform(brick.box) : std::nullopt;
        const Block block = value ? Block() : volume.read(brick.box);
        if (const auto one = value ? value : block.uniform())
            return Piece{to_bytes(BrickNote{brick.box, brick.tile, true, *one}), {}};
        const std::string_view bytes = as_text(block.bytes());
        const std::size_t slice = bytes.size() / std::size_t(brick.box.size().z),
                          slices = std::max<std::size_t>(1, (128 << 10) / slice);
        Piece piece{to_bytes(BrickNote{brick.box, false, false, 0, int(slices)}), {}};
        for (std::size_t at = 0; at < bytes.size(); at += slices * slice)
            piece.parts.emplace_back(bytes.substr(at, slices * slice));
        return piece;
    };
    const Steps steps{plan.size(), [plan](std::size_t index) { return plan[index].place; }};
    return {to_bytes(head), steps, make};
}

struct StoredVolume {
    SampleType type;
    BrickPlan plan;
    std::vector<BrickNote> bricks;
    std::vector<std::size_t> first_part;
    std::shared_ptr<Slots> parts;

    std::optional<double> uniform(const Box& box) const {
        std::optional<double> value;
        const bool alike = plan.all_overlapping(box, [&](const Brick& brick) {
            const BrickNote& note = bricks[brick.index];
            const double earlier = std::exchange(value, note.value).value_or(note.value);
            return note.uniform && std::bit_cast<std::uint64_t>(earlier) == std::bit_cast<std::uint64_t>(note.value);
        });
        return alike ? value : std::nullopt;
    }

    Block read(const Box& box) const {
        if (const auto value = uniform(box)) return Block::filled(box, type, *value);
        Block result(box, type);
        for (const Brick& brick : plan.overlapping(box)) {
            const BrickNote& note = bricks[brick.index];
            if (note.uniform) result.fill(brick.box, note.value);
            const Box common = box & brick.box;
            for (int part = note.uniform ? 0 : (common.min.z - note.box.min.z) / note.slices_per_part;
                 !note.uniform && note.box.min.z + part * note.slices_per_part <= common.max.z; ++part)
                result.paste(*std::static_pointer_cast<const Block>(
                    slot_value(*parts, first_part[brick.index] + std::size_t(part))));
        }
        return result;
    }
};

Volume volume_from(const PieceSource& source) {
    const auto head = from_bytes<VolumeHead>(source.head);
    std::vector<BrickNote> bricks;
    std::set<std::string> tiles;
    for (const std::string& note : source.notes)
        if (bricks.emplace_back(from_bytes<BrickNote>(note)).tile) tiles.insert(to_bytes(bricks.back().box));
    const BrickPlan plan(head.lattice.bounds, head.brick_shape,
                         [&](const Box& box) { return tiles.contains(to_bytes(box)); });

    const auto stored =
        std::make_shared<StoredVolume>(StoredVolume{head.type, plan, std::move(bricks), source.first_part, nullptr});
    const SlotType blocks{[](const void* block) { return static_cast<const Block*>(block)->bytes().size(); }, nullptr,
                          nullptr};
    stored->parts = make_passing_slots(
        source.first_part.back(), blocks, [own = stored.get(), part = source.part](std::size_t index) {
            const auto first = std::upper_bound(own->first_part.begin(), own->first_part.end(), index) - 1;
            auto block = std::make_shared<Block>(
                own->bricks[std::size_t(first - own->first_part.begin())].part(int(index - *first)), own->type);
            const std::string bytes = part(index);
            if (bytes.size() != block->bytes().size()) throw Error("a stored brick has changed its size");
            std::memcpy(block->writable_bytes().data(), bytes.data(), bytes.size());
            return block;
        });
    RecipeOptions options{head.brick_shape, head.background};
    if (head.sparse) options.uniform = [stored](const Box& box) { return stored->uniform(box); };
    return Volume::recipe(
        head.lattice, head.kind, head.type, [stored](const Box& box) { return stored->read(box); }, options);
}

} // namespace

std::optional<Pieces> pieces_of(const Value& value, const ValueCodec& codec) {
    if (value.is<Volume>()) return volume_pieces(value.as<Volume>());
    if (value.is<Mesh>()) return mesh_pieces(value.as<Mesh>());
    if (value.is<Table>()) return table_pieces(value.as<Table>());
    if (codec.save == nullptr) return std::nullopt;
    const Steps one{1};
    return Pieces{{}, one, [value, codec](std::size_t) { return piece_of(codec.save(value)); }};
}

Value value_from(std::string_view type, const ValueCodec& codec, const PieceSource& source) {
    if (type == Volume::type_name) return Value(volume_from(source));
    if (type == Mesh::type_name) return Value(mesh_from(source));
    if (type == Table::type_name) return Value(table_from(source));
    return codec.load(bytes_of(source, 0));
}

} // namespace voxflow::detail
