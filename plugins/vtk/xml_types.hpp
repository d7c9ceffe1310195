#pragma once

#include <array>
#include <string_view>

namespace voxflow::plugins::vtk {

/// These are the names that XML files have for the types of `SampleType`, in its order.
constexpr std::array<std::string_view, 11> xml_type_names{"Bit",   "UInt8",  "Int8",  "UInt16",  "Int16",  "UInt32",
                                                          "Int32", "UInt64", "Int64", "Float32", "Float64"};

} // namespace voxflow::plugins::vtk
