#include "sampler/draws.hpp"

#include <voxflow/core/work.hpp>

namespace voxflow::plugins::sampler {
namespace {

Vec3 random_in(const Extent& box, Random& random) {
    const Vec3 size = box.max - box.min;
    return box.min + Vec3{size.x * random.uniform(), size.y * random.uniform(), size.z * random.uniform()};
}

/// Samples a solid without the empty space round it. Lines along an axis cut the solid into chords. Each chord starts
/// on a triangle, so a random point of a triangle, weighted by its area as seen along the axis, is a uniform choice
/// among chords, and a chord gets points in proportion to its length. A point counts only for the axis along which its
/// chord is shortest; the chords that matter are then about as long as the solid is thick, whichever way its walls lie.
class ChordSampler {
public:
    explicit ChordSampler(const InsideTest& solid) : solid_(solid) {
        if (solid.triangles().size() == 0) return;
        parallel_for(3, [&](std::size_t axis) { solid.columns(int(axis)); });
        for (std::size_t triangle = 0; triangle < solid.triangles().size(); ++triangle)
            for (int axis = 0; axis < 3; ++axis) starts_.add(std::abs(solid.triangles().area_vector(triangle)[axis]));
        if (starts_.total() > 0) choose_spacing();
    }

    void draw(Random& random, std::vector<Vec3>& points) const {
        if (!(spacing_ > 0)) return;
        const auto chord = random_chord(random);
        if (!chord) return;
        // Any spacing gives every place the same chance; it only sets how many tries a point takes.
        const auto count = std::size_t(std::min(chord->length() / spacing_ + random.uniform(), 1e8));
        for (std::size_t index = 0; index < count; ++index) {
            if (index % 4096 == 4095) check_cancelled();
            Vec3 point = chord->random_point(random);
            if (!is_shortest(*chord, point)) continue;
            // Points from one chord would be in a row. Drawing again within a chord keeps them uniform.
            for (int turn = 1; turn < 3; ++turn)
                if (const auto across = chord_through(point, (chord->axis + turn) % 3))
                    point = across->random_point(random);
            if (solid_.contains(point)) points.push_back(point);
        }
    }

private:
    struct Chord {
        Vec3 on_line;
        int axis;
        double low, high;

        double length() const { return high - low; }
        Vec3 random_point(Random& random) const {
            Vec3 point = on_line;
            point[axis] = low + length() * random.uniform();
            return point;
        }
    };

    /// Returns the first chord on the line through a point for whose two crossings `wanted(start, end)` holds.
    template <class Wanted>
    std::optional<Chord> find_chord(Vec3 point, int axis, Wanted wanted) const {
        thread_local std::vector<ColumnGrid::Crossing> crossings;
        solid_.columns(axis).crossings(point, crossings);
        int winding = 0;
        for (std::size_t index = 0, start = 0; index < crossings.size(); ++index) {
            if (winding == 0) start = index;
            winding += crossings[index].step;
            if (winding == 0 && wanted(crossings[start], crossings[index]))
                return Chord{point, axis, crossings[start].height, crossings[index].height};
        }
        return std::nullopt;
    }

    std::optional<Chord> chord_through(Vec3 point, int axis) const {
        return find_chord(point, axis, [&](const auto& start, const auto& end) {
            return start.height <= point[axis] && point[axis] <= end.height;
        });
    }

    /// Returns the chord that starts at a random point of the surface, or nothing if no chord starts there.
    std::optional<Chord> random_chord(Random& random) const {
        const std::size_t choice = starts_.pick(random), triangle = choice / 3;
        return find_chord(point_at(solid_.triangles()[triangle], random_weights(random)), int(choice % 3),
                          [&](const auto& start, const auto& /*end*/) { return start.triangle == triangle; });
    }

    /// Returns whether a chord is the shortest of the three through one of its points.
    bool is_shortest(const Chord& chord, Vec3 point) const {
        for (int turn = 1; turn < 3; ++turn) {
            const auto other = chord_through(point, (chord.axis + turn) % 3);
            if (!other || std::pair(other->length(), other->axis) < std::pair(chord.length(), chord.axis)) return false;
        }
        return true;
    }

    /// Chooses how much length of chord yields one point, from a sample of chords. It is the length of the longest one
    /// that counts, so that points come singly, but no more than a few times the mean, so that few tries are wasted.
    void choose_spacing() {
        Random random(0);
        const Extent& extent = solid_.triangles().extent();
        const double noise = 0x1p-50 * length(highest(-extent.min, extent.max));
        double longest = 0, sum = 0, count = 0;
        for (int tries = 0; tries < 2000 || (count == 0 && tries < 100000); ++tries) {
            const auto chord = random_chord(random);
            if (!chord || chord->length() <= noise || !is_shortest(*chord, chord->random_point(random))) continue;
            longest = std::max(longest, chord->length());
            sum += chord->length();
            ++count;
        }
        spacing_ = count > 0 ? std::min(longest, 4 * sum / count) : 0;
    }

    const InsideTest& solid_;
    WeightedChoice starts_; ///< Each triangle has three weights: its area as seen along each axis.
    double spacing_ = 0;
};

/// Returns whether the solid takes up enough of its box for random points in the box to be quicker than chords.
bool fills_its_box(const InsideTest& solid) {
    // Chords that end in a gap are lost, so a mesh with gaps uses them only if points in its box would hardly ever hit.
    const int tries = 1000, enough = solid.watertight() ? 50 : 2;
    Random random(0);
    int hits = 0;
    for (int left = tries; left > 0 && hits < enough; --left)
        if (solid.contains(random_in(solid.triangles().extent(), random))) ++hits;
    return hits == enough;
}

} // namespace

MeshData sample_uniform(const InsideTest& solid, const SampleOptions& options) {
    if (fills_its_box(solid))
        return collect(options, solid, [&](Random& random, std::vector<Vec3>& points) {
            if (const Vec3 point = random_in(solid.triangles().extent(), random); solid.contains(point))
                points.push_back(point);
        });
    const ChordSampler sampler(solid);
    return collect(options, solid, [&](Random& random, std::vector<Vec3>& points) { sampler.draw(random, points); });
}

} // namespace voxflow::plugins::sampler
