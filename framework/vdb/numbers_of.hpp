#pragma once

#include <voxflow/vdb/tree_blocks.hpp>

#include <openvdb/Types.h>

namespace voxflow::vdb {

/// Says how the values of a grid are made of numbers.
template <class Value>
struct NumbersOf {
    using Number = typename openvdb::VecTraits<Value>::ElementType;
    static constexpr int count = openvdb::VecTraits<Value>::Size;

    static Number& at(Value& value, int axis) {
        if constexpr (count == 1) return value;
        else return value[axis];
    }
    static bool are_alike(Value a, Value b) {
        for (int axis = 0; axis < count; ++axis)
            if (!detail::is_alike(at(a, axis), at(b, axis))) return false;
        return true;
    }
    static bool has_nan(Value value) {
        for (int axis = 0; axis < count; ++axis)
            if (std::isnan(double(at(value, axis)))) return true;
        return false;
    }
};

} // namespace voxflow::vdb
