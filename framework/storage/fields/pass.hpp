#pragma once

#include "storage/fields/pieces.hpp"

namespace voxflow::storage {

/// Deals out the steps of one pass over fields, and at its end tells all ranks what each has done.
class Pass {
public:
    /// The pass changes these fields. It has so many results, which the steps may set.
    Pass(const std::vector<Field>& fields, std::size_t result_count);

    /// Returns the first of this rank's steps, and the step after its last. Call it once, before any step. It waits for
    /// the other ranks, so none is still reading what the pass will change.
    std::pair<std::size_t, std::size_t> own_steps(const core::Steps& steps);
    void set_result(std::size_t index, std::string bytes) { results_[index] = std::move(bytes); }
    /// Returns the results of all ranks.
    std::vector<std::string> finish();

private:
    std::vector<Pieces*> fields_;
    core::Lockstep* lockstep_ = core::current_lockstep();
    std::vector<std::string> results_;
};

} // namespace voxflow::storage
