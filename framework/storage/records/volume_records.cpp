#include "storage/records/volume_records.hpp"

#include "storage/records/volume_planes.hpp"
#include "storage/unpacked_slots.hpp"

#include <voxflow/core/files.hpp>
#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/leaves.hpp>

#include <bit>
#include <set>

namespace voxflow::storage {
namespace {

struct PlaneHead {
    Lattice lattice;
    Kind kind = Kind::scalar;
    SampleType type = SampleType::bit;
    Index3 brick_shape;
    double background = 0;
    bool sparse = false, has_leaves = false;
    /// The plane's records are those from this one up to the first of the next plane.
    std::size_t first_record = 0;
};

struct VolumeHead {
    std::string traits;
    std::vector<PlaneHead> planes;

    auto fields() { return std::tie(traits, planes); }
};

/// A uniform brick has no segment, a sparse one has one with its leaves, and a whole one has a segment for every few
/// slices.
struct BrickNote {
    Box box;
    bool tile = false, uniform = false, in_leaves = false;
    double value = 0;
    int slices_per_segment = 0;

    int segment_of(int z) const { return (z - box.min.z) / slices_per_segment; }
    Box segment(int index) const {
        const int first = box.min.z + index * slices_per_segment;
        return box & Box{{box.min.x, box.min.y, first}, {box.max.x, box.max.y, first + slices_per_segment - 1}};
    }
};

Record brick_record(const Volume& plane, const Brick& brick) {
    const auto value = brick.tile ? plane.uniform(brick.box) : std::nullopt;
    const SparseBlock leaves = value ? SparseBlock(brick.box, plane.type(), *value) : plane.read_leaves(brick.box);
    if (const auto one = leaves.uniform())
        return {to_bytes(BrickNote{.box = brick.box, .tile = brick.tile, .uniform = true, .value = *one}), {}};
    if (!leaves.is_whole())
        return {to_bytes(BrickNote{.box = brick.box, .in_leaves = true, .slices_per_segment = brick.box.size().z}),
                {leaves.encoded()}};
    const Block block = leaves.block();
    const std::string_view bytes = as_text(block.bytes());
    const std::size_t slice = bytes.size() / std::size_t(brick.box.size().z),
                      slices = std::max<std::size_t>(1, (128 << 10) / slice);
    Record record{to_bytes(BrickNote{.box = brick.box, .slices_per_segment = int(slices)}), {}};
    for (std::size_t at = 0; at < bytes.size(); at += slices * slice)
        record.segments.emplace_back(bytes.substr(at, slices * slice));
    return record;
}

BrickPlan plan_of(const PlaneHead& head, const std::vector<BrickNote>& bricks) {
    std::set<std::array<int, 6>> tiles;
    const auto key = [](const Box& box) {
        return std::array{box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z};
    };
    for (const BrickNote& brick : bricks)
        if (brick.tile) tiles.insert(key(brick.box));
    return {head.lattice.bounds, head.brick_shape, [&](const Box& box) { return tiles.contains(key(box)); }};
}

/// Gives the samples of one plane back from its records.
class StoredPlane {
public:
    StoredPlane(const PlaneHead& head, std::vector<BrickNote> bricks, const RecordReader& source)
        : type_(head.type), bricks_(std::move(bricks)), plan_(plan_of(head, bricks_)) {
        const std::size_t skipped = source.first_segment.at(head.first_record);
        for (std::size_t brick = 0; brick <= bricks_.size(); ++brick)
            first_segment_.push_back(source.first_segment.at(head.first_record + brick) - skipped);
        const detail::SlotType blocks{
            [](const void* block) { return static_cast<const SparseBlock*>(block)->byte_count(); }, nullptr, nullptr};
        segments_ = make_unpacked_slots(
            first_segment_.back(), blocks, [this, skipped, segment = source.segment](std::size_t index) {
                return std::make_shared<SparseBlock>(decoded(index, segment(skipped + index)));
            });
    }
    StoredPlane(const StoredPlane&) = delete;
    StoredPlane& operator=(const StoredPlane&) = delete;

    std::optional<double> uniform(const Box& box) const {
        std::optional<double> value;
        const bool alike = plan_.all_overlapping(box, [&](const Brick& brick) {
            const BrickNote& note = bricks_[brick.index];
            const double earlier = std::exchange(value, note.value).value_or(note.value);
            return note.uniform && std::bit_cast<std::uint64_t>(earlier) == std::bit_cast<std::uint64_t>(note.value);
        });
        return alike ? value : std::nullopt;
    }

    Block read(const Box& box) const {
        if (const auto value = uniform(box)) return Block::filled(box, type_, *value);
        Block result(box, type_);
        for_each_part(box, [&](const Part& part) { result.paste(part->block()); });
        return result;
    }

    SparseBlock read_leaves(const Box& box) const {
        if (const auto value = uniform(box)) return {box, type_, *value};
        std::vector<Part> parts;
        for_each_part(box, [&](const Part& part) { parts.push_back(part); });
        return joined(box, type_, parts);
    }

private:
    using Part = std::shared_ptr<const SparseBlock>;

    SparseBlock decoded(std::size_t segment, const std::string& bytes) const {
        const auto first = std::ranges::upper_bound(first_segment_, segment) - 1;
        const BrickNote& note = bricks_[std::size_t(first - first_segment_.begin())];
        if (note.in_leaves) return SparseBlock::decoded(bytes);
        Block block(note.segment(int(segment - *first)), type_);
        if (bytes.size() != block.bytes().size()) throw Error("a stored brick has changed its size");
        std::memcpy(block.writable_bytes().data(), bytes.data(), bytes.size());
        return SparseBlock(block);
    }

    /// Hands over blocks that cover a box between them.
    void for_each_part(const Box& box, const std::function<void(const Part&)>& take) const {
        for (const Brick& brick : plan_.overlapping(box)) {
            const BrickNote& note = bricks_[brick.index];
            const Box common = box & brick.box;
            if (note.uniform) {
                take(std::make_shared<const SparseBlock>(common, type_, note.value));
                continue;
            }
            for (int segment = note.segment_of(common.min.z); segment <= note.segment_of(common.max.z); ++segment)
                take(std::static_pointer_cast<const SparseBlock>(
                    detail::slot_value(*segments_, first_segment_[brick.index] + std::size_t(segment))));
        }
    }

    SampleType type_;
    std::vector<BrickNote> bricks_;
    BrickPlan plan_;
    /// This has the first segment of each brick, and ends with the number of segments.
    std::vector<std::size_t> first_segment_;
    std::shared_ptr<detail::Slots> segments_;
};

Volume plane_from(const PlaneHead& head, std::size_t end_record, const RecordReader& source) {
    std::vector<BrickNote> bricks;
    for (std::size_t record = head.first_record; record < end_record; ++record)
        bricks.push_back(from_bytes<BrickNote>(source.notes.at(record)));
    const auto stored = std::make_shared<const StoredPlane>(head, std::move(bricks), source);
    RecipeOptions options{head.brick_shape, head.background};
    if (head.sparse) options.uniform = std::bind_front(&StoredPlane::uniform, stored);
    if (head.has_leaves)
        return Volume::leaf_recipe(head.lattice, head.kind, head.type,
                                   std::bind_front(&StoredPlane::read_leaves, stored), options);
    return Volume::recipe(head.lattice, head.kind, head.type, std::bind_front(&StoredPlane::read, stored), options);
}

} // namespace

RecordMaker volume_records(const Volume& volume) {
    const std::vector<Volume> planes = planes_of(volume);
    VolumeHead head{traits_of(volume), {}};
    std::vector<BrickPlan> plans;
    std::size_t count = 0;
    for (const Volume& plane : planes) {
        head.planes.push_back({plane.lattice(), plane.kind(), plane.type(), plane.brick_shape(), plane.background(),
                               plane.sparse(), plane.has_leaves(), count});
        count += plans.emplace_back(plan_bricks({plane})).size();
    }
    const auto brick_of = [plans](std::size_t record) {
        std::size_t plane = 0;
        for (; record >= plans[plane].size(); ++plane) record -= plans[plane].size();
        return std::pair(plane, plans[plane][record]);
    };
    const auto place = [brick_of, plane_count = double(planes.size())](std::size_t record) {
        const auto [plane, brick] = brick_of(record);
        return (double(plane) + brick.place) / plane_count;
    };
    return {to_bytes(head), {count, place}, [planes, brick_of](std::size_t record) {
                const auto [plane, brick] = brick_of(record);
                return brick_record(planes[plane], brick);
            }};
}

Volume volume_from(const RecordReader& source) {
    const auto head = from_bytes<VolumeHead>(source.head);
    std::vector<Volume> planes;
    for (std::size_t plane = 0; plane < head.planes.size(); ++plane) {
        const bool is_last = plane + 1 == head.planes.size();
        planes.push_back(plane_from(head.planes[plane],
                                    is_last ? source.notes.size() : head.planes[plane + 1].first_record, source));
    }
    return from_planes(head.traits, planes);
}

} // namespace voxflow::storage
