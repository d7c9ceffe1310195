#include "storage/value_records.hpp"

#include "mesh/mesh_recipe.hpp"
#include "storage/unpacked_slots.hpp"

#include <voxflow/core/files.hpp>
#include <voxflow/table/table.hpp>
#include <voxflow/volume/bricks.hpp>

#include <bit>
#include <set>

namespace voxflow::storage {
namespace {

/// Cuts bytes that are only ever read whole into the segments of a record.
Record record_of(std::string_view bytes) {
    constexpr std::size_t segment_bytes = 8 << 20;
    Record record;
    for (std::size_t at = 0; at < bytes.size(); at += segment_bytes)
        record.segments.emplace_back(bytes.substr(at, segment_bytes));
    return record;
}

std::string bytes_of(const RecordReader& source, std::size_t record) {
    std::string bytes;
    for (std::size_t segment = source.first_segment.at(record); segment < source.first_segment.at(record + 1);
         ++segment)
        bytes = bytes.empty() ? source.segment(segment) : std::move(bytes) + source.segment(segment);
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

RecordMaker mesh_records(const Mesh& mesh) {
    const auto recipe = detail::MeshRecipe::of(mesh);
    FieldWriter head;
    head(recipe.has_value(), mesh.unit());
    core::Steps steps{recipe ? mesh.chunk_count() : 1};
    if (!recipe)
        return {head.bytes, steps, [mesh](std::size_t) {
                    FieldWriter out;
                    mesh_fields(mesh.whole(), out);
                    return record_of(out.bytes);
                }};
    head(recipe->counts, mesh.extent());
    mesh_fields(mesh.layout(), head);

    if (!recipe->places.empty()) steps.place = [places = recipe->places](std::size_t index) { return places[index]; };
    return {head.bytes, steps, [mesh](std::size_t index) {
                const MeshChunk chunk = mesh.chunk(index);
                FieldWriter out;
                mesh_fields(chunk.data(), out);
                out(chunk.part->borrowed);
                return record_of(out.bytes);
            }};
}

Mesh mesh_from(const RecordReader& source) {
    FieldReader head{source.head};
    bool chunked = false;
    LengthUnit unit = LengthUnit::none;
    head(chunked, unit);
    MeshData data;
    if (!chunked) {
        const std::string bytes = bytes_of(source, 0);
        FieldReader in{bytes};
        mesh_fields(data, in);
        return Mesh(std::move(data)).with_unit(unit);
    }
    std::vector<MeshCounts> counts;
    Extent extent;
    head(counts, extent);
    mesh_fields(data, head);
    const auto make = [source](std::size_t index) {
        const std::string bytes = bytes_of(source, index);
        FieldReader in{bytes};
        MeshPart part;
        mesh_fields(part.data, in);
        in(part.borrowed);
        return part;
    };
    return Mesh::chunked(counts, extent, std::move(data), make).with_unit(unit);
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

/// Each record notes how many rows it has.
RecordMaker table_records(const Table& table) {
    const core::Steps steps{table.chunk_count()};
    return {column_bytes(table.layout()), steps, [table](std::size_t index) {
                const Columns columns = table.chunk(index);
                Record record = record_of(column_bytes(columns));
                record.note = to_bytes(columns.empty() ? 0 : columns.front().size());
                return record;
            }};
}

Table table_from(const RecordReader& source) {
    std::vector<std::size_t> starts{0};
    for (const std::string& note : source.notes) starts.push_back(starts.back() + from_bytes<std::size_t>(note));
    return Table::chunked(starts.back(), [source, starts](std::size_t begin, std::size_t end) {
        Columns result = columns_from({source.head});
        auto record = std::size_t(std::upper_bound(starts.begin(), starts.end(), begin) - starts.begin() - 1);
        for (; begin < end; begin = starts[++record]) {
            const Columns columns = columns_from({bytes_of(source, record)});
            const std::size_t first = begin - starts[record], last = std::min(end, starts[record + 1]) - starts[record];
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

/// A volume has this head and a record for each brick. The record of a dense brick has a segment for every few slices.
struct VolumeHead {
    Lattice lattice;
    Kind kind = Kind::scalar;
    SampleType type = SampleType::bit;
    Index3 brick_shape;
    double background = 0;
    bool sparse = false;
    LengthUnit unit = LengthUnit::none;
};

struct BrickNote {
    Box box;
    bool tile = false, uniform = false;
    double value = 0;
    int slices_per_segment = 0;

    int segment_of(int z) const { return (z - box.min.z) / slices_per_segment; }
    Box segment(int index) const {
        const int first = box.min.z + index * slices_per_segment;
        return box & Box{{box.min.x, box.min.y, first}, {box.max.x, box.max.y, first + slices_per_segment - 1}};
    }
};

RecordMaker volume_records(const Volume& volume) {
    const BrickPlan plan = plan_bricks({volume});
    const VolumeHead head{volume.lattice(),    volume.kind(),   volume.type(), volume.brick_shape(),
                          volume.background(), volume.sparse(), volume.unit()};
    const auto make = [volume, plan](std::size_t index) {
        const Brick& brick = plan[index];
        const auto value = brick.tile ? volume.uniform(brick.box) : std::nullopt;
        const Block block = value ? Block() : volume.read(brick.box);
        if (const auto one = value ? value : block.uniform())
            return Record{to_bytes(BrickNote{brick.box, brick.tile, true, *one}), {}};
        const std::string_view bytes = as_text(block.bytes());
        const std::size_t slice = bytes.size() / std::size_t(brick.box.size().z),
                          slices = std::max<std::size_t>(1, (128 << 10) / slice);
        Record record{to_bytes(BrickNote{brick.box, false, false, 0, int(slices)}), {}};
        for (std::size_t at = 0; at < bytes.size(); at += slices * slice)
            record.segments.emplace_back(bytes.substr(at, slices * slice));
        return record;
    };
    const core::Steps steps{plan.size(), [plan](std::size_t index) { return plan[index].place; }};
    return {to_bytes(head), steps, make};
}

struct StoredVolume {
    SampleType type;
    BrickPlan plan;
    std::vector<BrickNote> bricks;
    std::vector<std::size_t> first_segment;
    std::shared_ptr<detail::Slots> segments;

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
            if (note.uniform) {
                result.fill(brick.box, note.value);
                continue;
            }
            const Box common = box & brick.box;
            for (int segment = note.segment_of(common.min.z); segment <= note.segment_of(common.max.z); ++segment) {
                const auto block = detail::slot_value(*segments, first_segment[brick.index] + std::size_t(segment));
                result.paste(*std::static_pointer_cast<const Block>(block));
            }
        }
        return result;
    }
};

Volume volume_from(const RecordReader& source) {
    const auto head = from_bytes<VolumeHead>(source.head);
    std::vector<BrickNote> bricks;
    std::set<std::string> tiles;
    for (const std::string& note : source.notes)
        if (bricks.emplace_back(from_bytes<BrickNote>(note)).tile) tiles.insert(to_bytes(bricks.back().box));
    const BrickPlan plan(head.lattice.bounds, head.brick_shape,
                         [&](const Box& box) { return tiles.contains(to_bytes(box)); });

    const auto stored =
        std::make_shared<StoredVolume>(StoredVolume{head.type, plan, std::move(bricks), source.first_segment, nullptr});
    const detail::SlotType blocks{[](const void* block) { return static_cast<const Block*>(block)->bytes().size(); },
                                  nullptr, nullptr};
    stored->segments = make_unpacked_slots(
        source.first_segment.back(), blocks, [own = stored.get(), segment = source.segment](std::size_t index) {
            const auto first = std::upper_bound(own->first_segment.begin(), own->first_segment.end(), index) - 1;
            auto block = std::make_shared<Block>(
                own->bricks[std::size_t(first - own->first_segment.begin())].segment(int(index - *first)), own->type);
            const std::string bytes = segment(index);
            if (bytes.size() != block->bytes().size()) throw Error("a stored brick has changed its size");
            std::memcpy(block->writable_bytes().data(), bytes.data(), bytes.size());
            return block;
        });
    RecipeOptions options{head.brick_shape, head.background};
    if (head.sparse) options.uniform = [stored](const Box& box) { return stored->uniform(box); };
    return Volume::recipe(
               head.lattice, head.kind, head.type, [stored](const Box& box) { return stored->read(box); }, options)
        .with_unit(head.unit);
}

} // namespace

std::optional<RecordMaker> records_of(const Value& value, const detail::ValueCodec& codec) {
    if (value.is<Volume>()) return volume_records(value.as<Volume>());
    if (value.is<Mesh>()) return mesh_records(value.as<Mesh>());
    if (value.is<Table>()) return table_records(value.as<Table>());
    if (codec.save == nullptr) return std::nullopt;
    const core::Steps one{1};
    return RecordMaker{{}, one, [value, codec](std::size_t) { return record_of(codec.save(value)); }};
}

Value value_from(std::string_view type, const detail::ValueCodec& codec, const RecordReader& source) {
    if (type == Volume::type_name) return Value(volume_from(source));
    if (type == Mesh::type_name) return Value(mesh_from(source));
    if (type == Table::type_name) return Value(table_from(source));
    return codec.load(bytes_of(source, 0));
}

} // namespace voxflow::storage
