#include "dicom/series.hpp"

#include <voxflow/core/error.hpp>

#include <algorithm>

namespace voxflow::plugins::dicom {
namespace {

// Positions are decimal text of few digits, so all comparisons have a tolerance. These are in voxels.
constexpr double same_position = 1e-3, unnoticed_shift = 0.1, tolerated_shift = 0.25;

std::array<double, 2> pixel_size_of(const Slice& slice) { return slice.pixel_size.value_or(std::array{1.0, 1.0}); }

bool are_alike(const Slice& a, const Slice& b) {
    const auto shape = [](const Image& image) {
        return std::tuple(image.columns, image.rows, image.bits_allocated, image.is_real);
    };
    const auto is_as_wide = [&](std::size_t axis) {
        return std::abs(pixel_size_of(a)[axis] / pixel_size_of(b)[axis] - 1) < 1e-3;
    };
    return shape(*a.image) == shape(*b.image) && length(a.across - b.across) < 1e-3 && length(a.down - b.down) < 1e-3 &&
           is_as_wide(0) && is_as_wide(1);
}

Vec3 place_of(const Slice& slice) { return slice.position.value_or(Vec3{}); }

/// Gives positions to a series that has none, from the numbers of its slices. Throws if only some have one.
void place_by_numbers(Series& series, Vec3 normal, std::vector<std::string>& warnings) {
    const auto unplaced = std::ranges::find_if(series, [](const Slice& slice) { return !slice.position; });
    if (unplaced == series.end() || series.size() == 1) return;
    if (std::ranges::any_of(series, [](const Slice& slice) { return slice.position || !slice.number; }))
        throw Error("the slice in {} has no position, so the slices cannot be ordered", unplaced->name());
    // The frames of a tomographic reconstruction in nuclear medicine are placed by this distance alone.
    double distance = series.front().image->frames > 1 ? series.front().stated_distance.value_or(0) : 0;
    if (distance == 0) {
        distance = 1;
        warnings.emplace_back("the slices have no positions, so they are ordered by their numbers and put 1 apart; set "
                              "\"spacing\"");
    }
    const double first = std::ranges::min(series, {}, &Slice::number).number.value_or(0);
    for (Slice& slice : series)
        slice.position =
            slice.position_of_file.value_or(Vec3{}) + normal * (distance * (slice.number.value_or(0) - first));
}

using Places = std::vector<std::vector<Slice>>;

/// Returns the slices at each position, rising along the normal.
Places places_in(Series series, Vec3 normal) {
    const double tolerance = same_position * pixel_size_of(series.front())[0];
    std::ranges::stable_sort(series, {}, [&](const Slice& slice) { return dot(place_of(slice), normal); });
    Places places;
    for (Slice& slice : series) {
        if (places.empty() || dot(place_of(slice) - place_of(places.back().front()), normal) > tolerance)
            places.emplace_back();
        places.back().push_back(std::move(slice));
    }
    return places;
}

/// Sorts the slices of each place by a time. Returns whether that tells all of them apart.
template <class Time>
bool sort_by_time(Places& places, Time time) {
    for (std::vector<Slice>& slices : places) {
        std::ranges::stable_sort(slices, {}, time);
        if (!time(slices.front()) || std::ranges::adjacent_find(slices, {}, time) != slices.end()) return false;
    }
    return true;
}

/// Orders the slices of each place in time. Throws unless all places have the same number, and some time differs.
/// Echoes and directions of diffusion may differ in none, so the numbers of the slices are the last resort.
void order_in_time(Places& places) {
    const auto [fewest, most] = std::ranges::minmax_element(places, {}, &std::vector<Slice>::size);
    if (most->size() == 1) return;
    if (fewest->size() > 1 && fewest->size() != most->size())
        throw Error("a slice is missing or doubled: there are {} at the position of {}, but {} at that of {}",
                    fewest->size(), fewest->front().name(), most->size(), most->front().name());
    for (std::size_t index = 0; fewest->size() > 1 && index < Slice::time_tags.size(); ++index)
        if (sort_by_time(places, [index](const Slice& slice) { return slice.times[index]; })) return;
    if (fewest->size() > 1 && sort_by_time(places, [](const Slice& slice) { return slice.number; })) return;
    throw Error("a slice is doubled: {} and {} have the same position; move one away, or choose the files with a glob",
                most->at(0).name(), most->at(1).name());
}

void require_no_gap(const std::vector<Slice>& slices, Vec3 normal) {
    std::vector<double> gaps;
    for (std::size_t index = 1; index < slices.size(); ++index)
        gaps.push_back(dot(place_of(slices[index]) - place_of(slices[index - 1]), normal));
    std::vector<double> sorted = gaps;
    std::ranges::sort(sorted);
    const double usual = sorted[(sorted.size() - 1) / 2];
    for (std::size_t index = 0; index < gaps.size(); ++index)
        if (gaps[index] > 1.5 * usual || gaps[index] < 0.5 * usual)
            throw Error("a slice is {}, or the spacing changes: {} and {} are {:g} apart, but most slices {:g}",
                        gaps[index] > usual ? "missing" : "doubled", slices[index].name(), slices[index + 1].name(),
                        gaps[index], usual);
}

Affine map_of(const std::vector<Slice>& slices, Vec3 normal) {
    const Slice& first = slices.front();
    const auto [width, height] = pixel_size_of(first);
    Affine map{{first.across * width, first.down * height, normal}, place_of(first)};
    if (slices.size() == 1) {
        const double stated = std::abs(first.stated_distance.value_or(first.stated_thickness.value_or(0)));
        if (stated > 0) map.axes[2] = normal * stated;
        return map;
    }
    require_no_gap(slices, normal);
    const Vec3 whole = place_of(slices.back()) - map.origin, upright = normal * dot(whole, normal);
    const bool is_tilted = length(whole - upright) > unnoticed_shift * std::min(width, height);
    map.axes[2] = (is_tilted ? whole : upright) / double(slices.size() - 1);
    return map;
}

/// Throws if a slice lies far from its place on the lattice, and warns if one lies noticeably off it.
void check_places(Stack& stack) {
    double worst = 0;
    const Slice* culprit = nullptr;
    for (const std::vector<Slice>& slices : stack.frames)
        for (std::size_t z = 0; z < slices.size(); ++z)
            if (const double shift = length(stack.lattice.map.to_index(place_of(slices[z])) - Vec3{0, 0, double(z)});
                shift > worst) {
                worst = shift;
                culprit = &slices[z];
            }
    if (culprit == nullptr || worst <= unnoticed_shift) return;
    const std::string fault =
        fmt::format("the slices are not evenly spaced: {} lies {:.2f} voxels from its place", culprit->name(), worst);
    if (worst > tolerated_shift) throw Error("{}; choose an even part of them with a glob", fault);
    stack.warnings.push_back(fault + ", and is moved there");
}

} // namespace

std::vector<Series> series_among(std::vector<Slice> slices) {
    std::vector<Series> all;
    std::map<std::string, std::vector<std::size_t>> of_uid;
    for (Slice& slice : slices) {
        std::vector<std::size_t>& candidates = of_uid[slice.image->series_uid];
        auto found = std::ranges::find_if(candidates, [&](std::size_t one) { return are_alike(all[one][0], slice); });
        if (found == candidates.end()) {
            found = candidates.insert(found, all.size());
            all.emplace_back();
        }
        all[*found].push_back(std::move(slice));
    }
    std::ranges::stable_sort(all, std::greater{},
                             [](const Series& series) { return series.size() * series.front().image->pixel_count(); });
    return all;
}

std::string summary_of(const Series& series) {
    const Image& image = *series.front().image;
    return fmt::format("{} slice{} of {} x {}", series.size(), series.size() == 1 ? "" : "s", image.columns,
                       image.rows);
}

Stack stack_of(Series series) {
    Stack stack;
    const Vec3 normal = cross(series.front().across, series.front().down);
    stack.has_scale = series.front().pixel_size.has_value();
    if (!stack.has_scale) stack.warnings.emplace_back(R"(no size of a pixel is given; set "spacing" and "unit")");
    place_by_numbers(series, normal, stack.warnings);
    Places places = places_in(std::move(series), normal);
    order_in_time(places);

    stack.frames.resize(places.front().size());
    for (std::vector<Slice>& slices : places)
        for (std::size_t frame = 0; frame < slices.size(); ++frame)
            stack.frames[frame].push_back(std::move(slices[frame]));
    const Image& image = *stack.frames.front().front().image;
    stack.lattice = {checked_bounds({double(image.columns), double(image.rows), double(places.size())}),
                     map_of(stack.frames.front(), normal), Space::lps};
    stack.lattice.validate();
    check_places(stack);
    return stack;
}

} // namespace voxflow::plugins::dicom
