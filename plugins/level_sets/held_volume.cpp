#include "level_sets/held_volume.hpp"

#include "level_sets/cells.hpp"
#include "level_sets/lattices.hpp"

#include <voxflow/vdb/vdb.hpp>
#include <voxflow/volume/description.hpp>

namespace voxflow::plugins::level_sets {
namespace {

template <class Accessor>
void read_corners(Accessor& accessor, Index3 first, HeldVolume::Corners& corners) {
    constexpr int side = SparseBlock::side, last = side - 1;
    const openvdb::Coord coord = coord_of(first);
    if ((first.x & last) == last || (first.y & last) == last || (first.z & last) == last) {
        for (int corner = 0; corner < 8; ++corner)
            corners[std::size_t(corner)] = accessor.getValue(coord.offsetBy(corner >> 2, corner >> 1 & 1, corner & 1));
    } else if (const auto* leaf = accessor.probeConstLeaf(coord)) {
        const auto* samples = leaf->buffer().data() + leaf->coordToOffset(coord);
        for (int corner = 0; corner < 8; ++corner)
            corners[std::size_t(corner)] = samples[((corner >> 2) * side + (corner >> 1 & 1)) * side + (corner & 1)];
    } else {
        corners.fill(accessor.getValue(coord));
    }
}

template <class Grid>
std::function<HeldVolume::CornerReader()> readers_of(const Volume& volume) {
    if (!volume.sparse())
        require_room(double(volume.bounds().count()) * sizeof(typename Grid::ValueType), "a dense input");
    const std::shared_ptr<const Grid> grid = volume.placed({}, Space::none).described({}).grid<Grid>(volume.bounds());
    return [grid] {
        return [accessor = grid->getConstUnsafeAccessor()](Index3 first, HeldVolume::Corners& corners) mutable {
            read_corners(accessor, first, corners);
        };
    };
}

} // namespace

HeldVolume::HeldVolume(const Volume& volume)
    : bounds_(volume.bounds()), deep_(deep_axes(bounds_)),
      new_reader_(volume.type() == SampleType::float32 || size_of(volume.type()) < sizeof(float)
                      ? readers_of<openvdb::FloatGrid>(volume)
                      : readers_of<openvdb::DoubleGrid>(volume)) {}

HeldVolume::HeldVolume(const Volume& volume, double beyond) : HeldVolume(volume) {
    if (volume.background() == beyond) return;
    new_reader_ = [new_reader = std::move(new_reader_), bounds = bounds_, beyond]() -> CornerReader {
        return [read = new_reader(), bounds, beyond](Index3 first, Corners& corners) {
            read(first, corners);
            for (int corner = 0; corner < 8; ++corner)
                if (!bounds.contains(first + Index3{corner >> 2, corner >> 1 & 1, corner & 1}))
                    corners[std::size_t(corner)] = beyond;
        };
    };
}

} // namespace voxflow::plugins::level_sets
