#include "distances/parts/piece_hills.hpp"

#include "distances/parts/ascents.hpp"

#include <voxflow/table/parts.hpp>

#include <algorithm>
#include <bit>

namespace voxflow::plugins::distances::parts {
namespace {

/// Collects passes, and keeps only the highest between two hills as long as it remembers that pair.
class PassCollector {
public:
    explicit PassCollector(std::vector<Pass>& passes) : passes_(passes) {}

    void add(std::uint32_t one, std::uint32_t other, Height height) {
        const std::uint32_t a = std::min(one, other), b = std::max(one, other);
        std::uint32_t& recent = recent_[(a * 0x9e3779b1U + b * 0x85ebca77U) >> (32 - hash_bits)];
        if (recent < passes_.size() && passes_[recent].a == a && passes_[recent].b == b) {
            passes_[recent].height = std::max(passes_[recent].height, height);
        } else {
            recent = std::uint32_t(passes_.size());
            passes_.push_back({a, b, height});
        }
    }

private:
    static constexpr int hash_bits = 13;

    std::vector<Pass>& passes_;
    std::array<std::uint32_t, 1 << hash_bits> recent_{};
};

/// Adds a pass wherever two hills touch.
template <class T>
void add_passes(const Places& places, const T* heights, std::span<const Place> open, const Forest& hills,
                PassCollector& passes) {
    // The voxels at a border are first listed without a branch, a batch at a time.
    constexpr std::size_t batch = 1024;
    std::array<Place, batch> at_border{};
    const std::uint32_t count = hills.root_count();
    for (std::size_t begin = 0; begin < open.size(); begin += batch)
        for (int side = 3; side < side_count; ++side) {
            const Place step = places.step(side);
            std::size_t found = 0;
            for (const Place place : open.subspan(begin, std::min(batch, open.size() - begin))) {
                const std::uint32_t other = hills.root_of(place + step);
                at_border[found] = place;
                found += std::size_t(other < count) & std::size_t(other != hills.root_of(place));
            }
            for (const Place place : std::span(at_border).first(found))
                passes.add(hills.root_of(place), hills.root_of(place + step),
                           std::min(heights[place], heights[place + step]));
        }
}

/// Of equal pairs side by side, the first is the gate. The piece beyond finds the same gates in the same order.
template <class T>
std::vector<Gate> gates_at(int side, const Places& places, const T* heights, const Forest& hills) {
    const auto [fast, slow] = Places::axes_in(side);
    const auto width = std::size_t(places.box().size()[fast]), rows = std::size_t(places.box().size()[slow]);
    const Place out = places.step(side);
    // The pairs have a row of zeros before and after them.
    std::vector<T> pairs((rows + 2) * width);
    std::size_t filled = width;
    places.for_each_at(side, [&](Place place) { pairs[filled++] = std::min(heights[place], heights[place + out]); });

    std::vector<Gate> gates;
    for (std::size_t row = 0; row < rows; ++row)
        for (std::size_t column = 0; column < width; ++column) {
            const std::size_t index = (row + 1) * width + column;
            const T own = pairs[index];
            const T before = std::max(pairs[index - width], column > 0 ? pairs[index - 1] : T{0});
            const T after = std::max(pairs[index + width], column + 1 < width ? pairs[index + 1] : T{0});
            if ((int(own > before) & int(own >= after)) != 0)
                gates.push_back({hills.root_of(places.at(side, std::uint32_t(index - width))), own});
        }
    return gates;
}

/// Links each open voxel to its hill, and returns the peaks.
std::vector<Place> climb(const Ascents& ascents, std::span<const Place> open, Forest& hills) {
    std::vector<Place> peaks;
    for (const Place place : open) {
        const Place above = ascents.above(place);
        hills.link(place, above);
        if (above == place) peaks.push_back(place);
    }
    for (const Place peak : peaks) hills.link_to_root(peak, hills.add_root());
    hills.flatten(open);
    return peaks;
}

/// Lowers to `level` all that is joined to a peak above that level.
template <class T>
void cut_hill(Place peak, T level, const std::array<Place, side_count>& steps, T* heights, std::vector<Place>& stack) {
    const auto lower = [&](Place place) {
        if (heights[place] <= level) return;
        heights[place] = level;
        stack.push_back(place);
    };
    lower(peak);
    while (!stack.empty()) {
        const Place place = stack.back();
        stack.pop_back();
        for (const Place step : steps) lower(place + step);
    }
}

} // namespace

PieceHills find_hills(const Places& places, const Block& heights, const Box& bounds, const Markers& markers,
                      const StandsOut& stands_out) {
    Block closed(heights.box(), heights.type());
    closed.paste(heights);
    close_sides(places, closed);
    const Ascents ascents(places, closed);
    const PlaceList open = ascents.open_voxels();
    if (open.empty()) return {};
    Forest hills(places);
    PieceHills result{.outline = {}, .peaks = climb(ascents, open, hills), .anchors = {}};

    HillGraph graph;
    SideLists<Gate>& gates = result.outline.gates;
    with_heights(heights, [&](const auto* samples) {
        for (const Place peak : result.peaks)
            graph.hills.push_back({samples[peak], position_in(bounds, places.voxel_at(peak))});
        PassCollector passes(graph.passes);
        add_passes(places, samples, open, hills, passes);
        if (!markers.runs.empty()) graph.hills.push_back(Hill::source());
        markers.for_each([&](Place place, std::uint32_t) {
            if (samples[place] != 0) passes.add(hills.root_of(place), hills.root_count(), samples[place]);
        });
        for (int side = 0; side < side_count; ++side) gates[std::size_t(side)] = gates_at(side, places, samples, hills);
    });

    std::vector<bool> has_gate(graph.hills.size());
    for (const std::vector<Gate>& at_side : gates)
        for (const Gate& gate : at_side) has_gate[gate.hill] = true;
    ThinnedHills thinned = thin_hills(std::move(graph), std::move(has_gate), stands_out);
    for (std::vector<Gate>& at_side : gates)
        for (Gate& gate : at_side) gate.hill = thinned.anchors[gate.hill].hill;
    result.outline.graph = std::move(thinned.kept);
    result.anchors = std::move(thinned.anchors);
    return result;
}

void cut_hills(const Places& places, const PieceHills& hills, std::span<const Height> levels, Block& heights) {
    close_sides(places, heights);
    with_writable_heights(heights, [&]<class T>(T* samples) {
        std::vector<Place> stack;
        for (std::size_t hill = 0; hill < hills.peaks.size(); ++hill)
            cut_hill(hills.peaks[hill], T(level_by(hills.anchors[hill], levels)), places.steps(), samples, stack);
    });
}

} // namespace voxflow::plugins::distances::parts
