#pragma once

#include <voxflow/core/operator.hpp>

namespace voxflow::plugins::volume {

void declare_voxelize(Operator& op);
void declare_to_sdf(Operator& op);
void declare_thicken(Operator& op);
void declare_offset(Operator& op);

void declare_points_to_sdf(Operator& op);

void declare_threshold(Operator& op);
void declare_smooth(Operator& op);
void declare_morphology(Operator& op);
void declare_combine(Operator& op);
void declare_calculate(Operator& op);
void declare_derivative(Operator& op);
void declare_crop(Operator& op);
void declare_resample(Operator& op);

/// Runs `work`, and puts a parameter's name and value in front of any error that it throws.
template <class Work>
auto blaming(std::string_view parameter, const Datum& value, Work&& work) {
    try {
        return work();
    } catch (const Error& error) {
        throw Error("with {} {}: {}", parameter, value.text(), error.what());
    }
}

} // namespace voxflow::plugins::volume
