#include "shapes/perlin.hpp"

#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "shapes/perlin.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// The kernel is plain loops along x, which the compiler vectorises for each target. It interpolates one axis at a time,
// so that the rows of a lattice cell share most of the work and a voxel costs seven operations.
HWY_BEFORE_NAMESPACE();
namespace voxflow::plugins::shapes::HWY_NAMESPACE {
namespace {

/// Says where a voxel lies between two gradients on one axis: in which cell, at what share of the way through it, and
/// how much weight the higher gradient has there.
struct Place {
    std::int64_t cell;
    float share, weight;
};

Place place_of(const PerlinLayer& layer, int axis, int index) {
    const double position = index * layer.frequency + layer.offset[axis], cell = std::floor(position);
    const auto t = float(position - cell);
    return {std::int64_t(cell), t, t * t * t * (t * (t * 6 - 15) + 10)};
}

using Row = std::vector<float>;

/// Holds the noise round a line of gradients along x, which is `value + slope_y * dy + slope_z * dz` at each voxel.
struct Line {
    Row value, slope_y, slope_z;

    void compute(const PerlinLayer& layer, const std::vector<Place>& places, std::int64_t y, std::int64_t z) {
        for (Row* row : {&value, &slope_y, &slope_z}) row->resize(places.size());
        Vector3<float> low, high;
        for (std::size_t x = 0; x < places.size(); ++x) {
            const auto [cell, share, weight] = places[x];
            if (x == 0 || cell != places[x - 1].cell) {
                low = x > 0 && cell == places[x - 1].cell + 1 ? high : layer.gradient(cell, y, z) * layer.amplitude;
                high = layer.gradient(cell + 1, y, z) * layer.amplitude;
            }
            value[x] = low.x * share * (1 - weight) + high.x * (share - 1) * weight;
            slope_y[x] = low.y * (1 - weight) + high.y * weight;
            slope_z[x] = low.z * (1 - weight) + high.z * weight;
        }
    }
};

/// Holds the noise at one z between two lines that are neighbours in z, which is `value + slope * dy` at each voxel.
struct Blend {
    Row value, slope;

    void compute(const Line& low, const Line& high, Place z) {
        const std::size_t count = low.value.size();
        value.resize(count);
        slope.resize(count);
        for (std::size_t x = 0; x < count; ++x)
            value[x] = (low.value[x] + low.slope_z[x] * z.share) * (1 - z.weight) +
                       (high.value[x] + high.slope_z[x] * (z.share - 1)) * z.weight;
        for (std::size_t x = 0; x < count; ++x) slope[x] = low.slope_y[x] * (1 - z.weight) + high.slope_y[x] * z.weight;
    }
};

HWY_INLINE void add_row(const Blend& low, const Blend& high, Place y, float* HWY_RESTRICT row) {
    const std::size_t count = low.value.size();
    for (std::size_t x = 0; x < count; ++x)
        row[x] += (low.value[x] + low.slope[x] * y.share) * (1 - y.weight) +
                  (high.value[x] + high.slope[x] * (y.share - 1)) * y.weight;
}

/// Holds the places of a box's voxels along one axis.
struct Axis {
    std::vector<Place> places;

    Axis(const PerlinLayer& layer, const Box& box, int axis) {
        for (int index = box.min[axis]; index <= box.max[axis]; ++index) places.push_back(place_of(layer, axis, index));
    }
    /// Returns the end of the run of voxels that are in the same cell as the one at `begin`.
    std::size_t end_of_cell(std::size_t begin) const {
        std::size_t end = begin;
        while (end < places.size() && places[end].cell == places[begin].cell) ++end;
        return end;
    }
};

void add_layer(const PerlinLayer& layer, Block& block) {
    const Box box = block.box();
    const Axis xs(layer, box, 0), ys(layer, box, 1), zs(layer, box, 2);
    // These are the lines along a cell's four edges: `near` at its low y and `far` at its high y, each at both its z.
    std::array<Line, 2> near, far;
    Blend low, high;
    for (std::size_t z_begin = 0, z_end = 0; z_begin < zs.places.size(); z_begin = z_end) {
        z_end = zs.end_of_cell(z_begin);
        for (std::size_t y_begin = 0, y_end = 0; y_begin < ys.places.size(); y_begin = y_end) {
            y_end = ys.end_of_cell(y_begin);
            const std::int64_t cell_y = ys.places[y_begin].cell, cell_z = zs.places[z_begin].cell;
            for (std::size_t up = 0; up < 2; ++up) {
                if (y_begin > 0 && ys.places[y_begin - 1].cell + 1 == cell_y) std::swap(near[up], far[up]);
                else near[up].compute(layer, xs.places, cell_y, cell_z + std::int64_t(up));
                far[up].compute(layer, xs.places, cell_y + 1, cell_z + std::int64_t(up));
            }
            for (std::size_t z = z_begin; z < z_end; ++z) {
                low.compute(near[0], near[1], zs.places[z]);
                high.compute(far[0], far[1], zs.places[z]);
                for (std::size_t y = y_begin; y < y_end; ++y)
                    add_row(low, high, ys.places[y],
                            block.writable_row<float>(box.min.y + int(y), box.min.z + int(z)).data());
            }
        }
    }
}

} // namespace
} // namespace voxflow::plugins::shapes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::plugins::shapes {

HWY_EXPORT(add_layer);

void add_noise(const PerlinLayer& layer, Block& block) { HWY_DYNAMIC_DISPATCH(add_layer)(layer, block); }

} // namespace voxflow::plugins::shapes
#endif
