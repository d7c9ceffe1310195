#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace voxflow::plugins::distances {

/// Describes the lines of one pass of the distance transform.
struct Lines {
    /// A step of n voxels along a line adds n² times this.
    std::int64_t weight = 1;
    /// No value is greater than this, and greater results are given as this.
    std::int64_t limit = 0;
    /// So many steps add the limit or more.
    int reach = 0;
    /// These say that the voxel before the first of each line is off, and the one after its last.
    bool off_before = false, off_after = false;
};

/// Gives each voxel i of a line the least value[j] + weight · (i − j)², in a time that does not depend on the values.
/// It follows the lower envelope of these parabolas (Meijster, Roerdink and Hesselink, "A general algorithm for
/// computing distance transforms in linear time", 2000).
class LowerEnvelope {
public:
    void apply(std::span<std::int64_t> values, const Lines& lines);

private:
    struct Parabola {
        std::int64_t apex = 0, value = 0;
        /// From here on it is lower than those before it.
        std::int64_t start = 0;
    };

    void add(std::int64_t apex, std::int64_t value, std::int64_t weight);

    /// This is kept only to spare allocations.
    std::vector<Parabola> parabolas_;
};

} // namespace voxflow::plugins::distances
