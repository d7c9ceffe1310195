#pragma once

#include "labels/numbering.hpp"
#include "labels/tallies.hpp"

namespace voxflow::plugins::labels {

/// Holds the tallies of one brick.
struct BrickTallies {
    std::vector<LabelTally> labels = {};
    std::vector<ContactTally> contacts = {};
    /// The brick has too many tallies to hold at once, so there are none. It must be counted in smaller bricks.
    bool crowded = false;

    auto fields() { return std::tie(labels, contacts, crowded); }
};

/// Finds the tallies of a brick by their labels, and starts those that are new.
class Ledger {
public:
    /// Returns the number by which the other methods know a label.
    std::uint32_t entry_of(Label label) {
        const std::uint32_t entry = label_entries_.number_of(std::uint64_t(label));
        if (entry == tallies_.labels.size()) tallies_.labels.push_back({label});
        return entry;
    }
    LabelTally& label(std::uint32_t entry) { return tallies_.labels[entry]; }
    ContactTally& contact(std::uint32_t one, std::uint32_t other) {
        const std::uint32_t entry =
            contact_entries_.number_of(std::uint64_t{std::min(one, other)} << 32 | std::max(one, other));
        if (entry == tallies_.contacts.size()) {
            const Label first = label(one).label, second = label(other).label;
            tallies_.contacts.push_back({std::min(first, second), std::max(first, second)});
        }
        return tallies_.contacts[entry];
    }

    std::size_t byte_count() const {
        return tallies_.labels.size() * sizeof(LabelTally) + tallies_.contacts.size() * sizeof(ContactTally);
    }
    BrickTallies close() && {
        for (LabelTally& tally : tallies_.labels) tally.corners.thin_out();
        return std::move(tallies_);
    }

private:
    BrickTallies tallies_;
    Numbering label_entries_, contact_entries_;
};

} // namespace voxflow::plugins::labels
