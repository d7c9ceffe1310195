#include "volume/filters/smoothing/median_network.hpp"

#include <map>
#include <optional>

namespace voxflow::plugins::volume {
namespace {

/// Lists the steps that sort boxes of samples. Each step makes new values, which are given wires only afterwards.
class SortingSteps {
public:
    /// Step n makes the value 2n. A comparison makes 2n + 1 too, which is the greater.
    using Value = std::size_t;
    using Values = std::vector<Value>;

    struct Step {
        /// This is the sample that is loaded. Without it, the step compares `a` and `b`.
        std::optional<Index3> sample = {};
        Value a = 0, b = 0;
    };

    const std::vector<Step>& steps() const { return steps_; }

    /// Returns the values of a box in rising order. A box that has been sorted before takes no new steps.
    const Values& sorted(const Box& box) {
        const std::array key{box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z};
        if (const auto found = sorted_.find(key); found != sorted_.end()) return found->second;
        if (box.count() == 1) return sorted_[key] = {add({box.min})};
        const int axis = box.size().z > 1 ? 2 : box.size().y > 1 ? 1 : 0;
        const auto [first, second] =
            axis == 0 ? box.halves(0) : box.cut(axis, cut_of(box.min[axis], box.max[axis] + 1));
        const Values& lower = sorted(first);
        return sorted_[key] = merged(lower, sorted(second));
    }

private:
    /// Returns where to cut a range of positive indices. The cut leaves a part whose ends are rounder numbers, which
    /// other windows then have too.
    static int cut_of(int begin, int end) {
        const int unit = (begin | end) & -(begin | end);
        if (end - begin == unit) return begin + unit / 2;
        return (begin & unit) != 0 ? begin + unit : end - unit;
    }

    static Values every_second(const Values& values, std::size_t first) {
        Values chosen;
        for (std::size_t index = first; index < values.size(); index += 2) chosen.push_back(values[index]);
        return chosen;
    }

    Value add(const Step& step) {
        steps_.push_back(step);
        return 2 * (steps_.size() - 1);
    }

    Values merged(const Values& a, const Values& b) {
        if (a.empty() || b.empty()) return a.empty() ? b : a;
        if (a.size() == 1 && b.size() == 1) {
            const Value low = add({.a = a.front(), .b = b.front()});
            return {low, low + 1};
        }
        const Values even = merged(every_second(a, 0), every_second(b, 0));
        const Values odd = merged(every_second(a, 1), every_second(b, 1));
        Values result{even.front()};
        std::size_t next = 0;
        for (; next < odd.size() && next + 1 < even.size(); ++next) {
            const Value low = add({.a = odd[next], .b = even[next + 1]});
            result.insert(result.end(), {low, low + 1});
        }
        if (next < odd.size()) result.push_back(odd[next]);
        if (next + 1 < even.size()) result.push_back(even[next + 1]);
        return result;
    }

    std::vector<Step> steps_;
    std::map<std::array<int, 6>, Values> sorted_;
};

/// Returns for each value how often the results, and the steps that they depend on, use it.
std::vector<int> count_uses(const std::vector<SortingSteps::Step>& steps, const SortingSteps::Values& results) {
    std::vector<int> uses(2 * steps.size());
    for (const SortingSteps::Value value : results) ++uses[value];
    for (std::size_t step = steps.size(); step-- > 0;) {
        if (steps[step].sample || uses[2 * step] + uses[2 * step + 1] == 0) continue;
        ++uses[steps[step].a];
        ++uses[steps[step].b];
    }
    return uses;
}

/// Gives each value a wire for as long as it is needed. The wire that was freed last is taken first, since it is in the
/// processor's cache.
class Wiring {
public:
    using Wire = MedianNetwork::Wire;

    explicit Wiring(std::vector<int> uses) : uses_(std::move(uses)), wires_(uses_.size()) {}

    std::size_t wire_count() const { return count_; }
    bool is_needed(SortingSteps::Value value) const { return uses_[value] > 0; }

    /// Returns the wire for a new value. Those that nothing needs all go to wire 0.
    Wire write(SortingSteps::Value value) {
        if (!is_needed(value)) return 0;
        if (free_.empty()) free_.push_back(count_++);
        wires_[value] = free_.back();
        free_.pop_back();
        return wires_[value];
    }

    Wire read(SortingSteps::Value value) {
        if (--uses_[value] == 0) free_.push_back(wires_[value]);
        return wires_[value];
    }

private:
    std::vector<int> uses_;
    std::vector<Wire> wires_, free_;
    Wire count_ = 1;
};

} // namespace

MedianNetwork median_network(Index3 radius, int along_y, int along_z) {
    MedianNetwork network{Box::of_size({1, along_y, along_z})};
    // The first window starts at 1, so that it shares all but one of its layers with the second.
    const Index3 first_centre = radius + Index3::all(1);
    SortingSteps sorting;
    SortingSteps::Values medians;
    for_each_voxel(network.centres, [&](Index3 offset) {
        const auto& window = sorting.sorted(Box{first_centre + offset, first_centre + offset}.grown(radius));
        medians.push_back(window[window.size() / 2]);
    });

    Wiring wiring(count_uses(sorting.steps(), medians));
    for (std::size_t number = 0; number < sorting.steps().size(); ++number) {
        const SortingSteps::Step& step = sorting.steps()[number];
        if (!wiring.is_needed(2 * number) && !wiring.is_needed(2 * number + 1)) continue;
        if (step.sample) {
            if (network.stages.empty() || !network.stages.back().comparisons.empty()) network.stages.emplace_back();
            network.stages.back().loads.push_back({*step.sample - first_centre, wiring.write(2 * number)});
        } else {
            network.stages.back().comparisons.push_back(
                {wiring.read(step.a), wiring.read(step.b), wiring.write(2 * number), wiring.write(2 * number + 1)});
        }
    }
    for (const SortingSteps::Value value : medians) network.medians.push_back(wiring.read(value));
    network.wire_count = wiring.wire_count();
    return network;
}

} // namespace voxflow::plugins::volume
