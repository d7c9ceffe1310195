#include "storage/fields/pass.hpp"

namespace voxflow::storage {
namespace {

/// Tells the other ranks what one has done in a pass.
struct PassReport {
    std::vector<std::vector<Pieces::Change>> changes;
    std::vector<std::size_t> result_indices;
    std::vector<std::string> results;

    auto fields() { return std::tie(changes, result_indices, results); }
};

} // namespace

Pass::Pass(const std::vector<Field>& fields, std::size_t result_count) : results_(result_count) {
    if (const auto node = core::current_node()) node->reads_voxels = true;
    for (const Field& field : fields) {
        fields_.push_back(&detail::FieldAccess::pieces_of(field));
        lockstep_ = fields_.front()->lockstep();
        const BrickPlan &plan = field.plan(), &first = fields.front().plan();
        bool is_alike = plan.size() == first.size() && fields_.back()->lockstep() == lockstep_;
        for (std::size_t index = 0; is_alike && index < plan.size(); ++index)
            is_alike = plan[index].box == first[index].box && plan[index].tile == first[index].tile;
        if (!is_alike) throw Error("the fields that one pass changes must have one plan");
    }
    for (Pieces* field : fields_) field->begin_pass();
}

std::pair<std::size_t, std::size_t> Pass::own_steps(const core::Steps& steps) {
    return lockstep_ != nullptr ? lockstep_->own_steps(steps) : std::pair(std::size_t{0}, steps.count);
}

std::vector<std::string> Pass::finish() {
    if (lockstep_ == nullptr) {
        for (Pieces* field : fields_) field->end_pass(field->own_changes());
        return std::move(results_);
    }
    PassReport own;
    for (const Pieces* field : fields_) own.changes.push_back(field->own_changes());
    for (std::size_t index = 0; index < results_.size(); ++index) {
        if (results_[index].empty()) continue;
        own.result_indices.push_back(index);
        own.results.push_back(std::move(results_[index]));
    }
    for (const std::string& text : lockstep_->texts_of_all(to_bytes(own))) {
        auto report = from_bytes<PassReport>(text);
        for (std::size_t field = 0; field < fields_.size(); ++field) fields_[field]->end_pass(report.changes.at(field));
        for (std::size_t index = 0; index < report.results.size(); ++index)
            results_.at(report.result_indices[index]) = std::move(report.results[index]);
    }
    return std::move(results_);
}

} // namespace voxflow::storage
