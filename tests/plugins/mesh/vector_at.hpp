#pragma once

#include <voxflow/mesh/mesh_data.hpp>

namespace voxflow::test {

/// Returns one element of an attribute of three numbers.
inline Vec3 vector_at(const Attribute& attribute, std::size_t index) {
    return {attribute[index][0], attribute[index][1], attribute[index][2]};
}

} // namespace voxflow::test
