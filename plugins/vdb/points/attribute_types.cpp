#include "vdb/points/attribute_types.hpp"

#include <cstring>

namespace voxflow::plugins::vdb {
namespace {

using openvdb::points::AttributeArray;

/// Returns the nearest number of a type.
template <class Number>
Number nearest_number(double value) {
    if constexpr (std::is_floating_point_v<Number> || std::is_same_v<Number, bool>) {
        return Number(value);
    } else {
        using Limits = std::numeric_limits<Number>;
        if (value >= double(Limits::max())) return Limits::max();
        return std::isnan(value) ? 0 : Number(std::round(std::max(value, double(Limits::min()))));
    }
}

/// Describes a type whose values are plain arrays of numbers, as OpenVDB's vectors, quaternions and matrices are.
template <class Value, class Number = Value>
AttributeType attribute_type() {
    constexpr std::size_t width = sizeof(Value) / sizeof(Number); // NOLINT(bugprone-sizeof-expression)
    using Numbers = std::array<Number, width>;
    AttributeType type{openvdb::typeNameAsString<Value>(), width, SampleType::uint8};
    if constexpr (!std::is_same_v<Number, bool>) type.number = sample_type_of<Number>();
    type.read = [](const AttributeArray& array, std::span<double> numbers) {
        const openvdb::points::AttributeHandle<Value> handle(array, false);
        const openvdb::Index stride = handle.stride();
        for (openvdb::Index index = 0; index < numbers.size() / width; ++index)
            std::ranges::copy(std::bit_cast<Numbers>(handle.get(index / stride, index % stride)),
                              &numbers[index * width]);
    };
    type.write = [](std::span<const double> numbers, AttributeArray& array) {
        openvdb::points::AttributeWriteHandle<Value> handle(array);
        const openvdb::Index stride = handle.stride();
        for (openvdb::Index index = 0; index < numbers.size() / width; ++index) {
            Numbers value;
            std::ranges::transform(numbers.subspan(index * width, width), value.begin(), nearest_number<Number>);
            handle.set(index / stride, index % stride, std::bit_cast<Value>(value));
        }
    };
    return type;
}

const std::vector<AttributeType>& attribute_types() {
    using namespace openvdb::math;
    static const std::vector types{attribute_type<float>(),         attribute_type<double>(),
                                   attribute_type<std::int8_t>(),   attribute_type<std::int16_t>(),
                                   attribute_type<std::int32_t>(),  attribute_type<std::int64_t>(),
                                   attribute_type<bool>(),          attribute_type<Vec3s, float>(),
                                   attribute_type<Vec3d, double>(), attribute_type<Vec3i, std::int32_t>(),
                                   attribute_type<Quats, float>(),  attribute_type<Quatd, double>(),
                                   attribute_type<Mat3s, float>(),  attribute_type<Mat3d, double>(),
                                   attribute_type<Mat4s, float>(),  attribute_type<Mat4d, double>()};
    return types;
}

/// Returns the type of number in which a grid stores an attribute. OpenVDB has none without a sign.
SampleType number_type_for(const Attribute& attribute) {
    // A colour runs from 0 to 1, whatever its file had.
    if (attribute.name == "color" && attribute.stored_as != SampleType::float64) return SampleType::float32;
    switch (attribute.stored_as) {
    case SampleType::bit:
    case SampleType::uint8: return SampleType::int16;
    case SampleType::uint16: return SampleType::int32;
    case SampleType::uint32:
    case SampleType::uint64: return SampleType::int64;
    default: return attribute.stored_as;
    }
}

} // namespace

const AttributeType* attribute_type_named(std::string_view name) {
    const auto found = std::ranges::find(attribute_types(), name, &AttributeType::name);
    return found == attribute_types().end() ? nullptr : &*found;
}

const AttributeType& attribute_type_for(const Attribute& attribute) {
    const SampleType number = number_type_for(attribute);
    const auto with_width = [&](int width) {
        return std::ranges::find_if(
            attribute_types(), [&](const AttributeType& type) { return type.number == number && type.width == width; });
    };
    // Four numbers are a quaternion only under the names that Houdini has for one.
    const bool may_be_one_value = attribute.width != 4 || attribute.name == "orient" || attribute.name == "rot";
    const auto whole = may_be_one_value ? with_width(attribute.width) : attribute_types().end();
    return whole != attribute_types().end() ? *whole : *with_width(1);
}

std::string name_in_mesh(const std::string& name_in_grid, int width) {
    return width != 3 ? name_in_grid : name_in_grid == "N" ? "normal" : name_in_grid == "Cd" ? "color" : name_in_grid;
}

std::string name_in_grid(const std::string& name_in_mesh, int width) {
    return width != 3 ? name_in_mesh : name_in_mesh == "normal" ? "N" : name_in_mesh == "color" ? "Cd" : name_in_mesh;
}

} // namespace voxflow::plugins::vdb
