#pragma once

#include <voxflow/mesh/mesh_data.hpp>

#include <openvdb/points/AttributeArray.h>

namespace voxflow::plugins::vdb {

/// Describes one of OpenVDB's types for the values of a point attribute, whatever its codec.
struct AttributeType {
    std::string name;
    /// A value is this many numbers of this type.
    int width = 1;
    SampleType number = SampleType::float32;
    /// These move the first values of an array, as many as there are numbers for.
    void (*read)(const openvdb::points::AttributeArray& array, std::span<double> numbers) = nullptr;
    void (*write)(std::span<const double> numbers, openvdb::points::AttributeArray& array) = nullptr;
};

/// Returns the type of this name, or null if its values are no numbers.
const AttributeType* attribute_type_named(std::string_view name);

/// Returns a type that holds the values of an attribute. Its width divides that of the attribute.
const AttributeType& attribute_type_for(const Attribute& attribute);

/// Houdini calls the normal "N" and the colour "Cd". These translate the name of an attribute of three numbers.
std::string name_in_mesh(const std::string& name_in_grid, int width);
std::string name_in_grid(const std::string& name_in_mesh, int width);

} // namespace voxflow::plugins::vdb
