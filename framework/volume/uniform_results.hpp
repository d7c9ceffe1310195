#pragma once

#include "volume/leaf_samples.hpp"

#include <algorithm>
#include <functional>

namespace voxflow::volume {

/// Remembers what a function gives for the few combinations of values that the uniform parts of its inputs have.
class UniformResults {
public:
    using Function = std::function<double(std::span<const double>)>;

    explicit UniformResults(Function function) : function_(std::move(function)) {}

    double operator()(const std::vector<double>& values) {
        for (const auto& [given, result] : known_)
            if (std::ranges::equal(given, values, is_same_value)) return result;
        if (known_.size() == most_known) known_.clear();
        return known_.emplace_back(values, function_(values)).second;
    }

private:
    static constexpr std::size_t most_known = 16;

    Function function_;
    std::vector<std::pair<std::vector<double>, double>> known_;
};

} // namespace voxflow::volume
