#pragma once

#include <voxflow/volume/volume.hpp>

#include <vector>

namespace voxflow::plugins::labels {

using Label = std::int64_t;

/// Returns the volume whose samples are the labels: the inside of an sdf, or else the volume itself.
Volume as_labels(const Volume& volume);

/// Returns the label that a sample stands for. NaN is 0. Throws unless it is a whole number that a `Label` can hold.
Label label_from(double sample);

/// Holds a block of labels of any type as 32-bit codes, so that one kernel serves all types. The label 0 has the code
/// 0.
class Codes {
public:
    explicit Codes(const Block& labels);

    /// Returns the codes, with every row stored.
    const Block& block() const { return block_; }
    Label label_of(std::uint32_t code) const { return labels_.empty() ? Label{code} : labels_[code]; }

private:
    template <class T>
    void number(const Block& labels);

    Block block_;
    /// This is empty if each label is its own code.
    std::vector<Label> labels_;
};

} // namespace voxflow::plugins::labels
