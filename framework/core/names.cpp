#include <voxflow/core/kind.hpp>
#include <voxflow/core/sample_type.hpp>

#include <algorithm>
#include <array>

namespace voxflow {
namespace {

constexpr std::array<std::string_view, 11> type_names{"bit",   "uint8",  "int8",  "uint16",  "int16",  "uint32",
                                                      "int32", "uint64", "int64", "float32", "float64"};
constexpr std::array<std::string_view, 5> kind_names{"scalar", "sdf", "mask", "labels", "vector"};

template <class Enum, class Names>
std::optional<Enum> named(const Names& names, std::string_view name) {
    const auto found = std::find(names.begin(), names.end(), name);
    return found == names.end() ? std::nullopt : std::optional(Enum(found - names.begin()));
}

} // namespace

std::string_view name_of(SampleType type) { return type_names.at(std::size_t(type)); }
std::string_view name_of(Kind kind) { return kind_names.at(std::size_t(kind)); }
std::optional<SampleType> sample_type_named(std::string_view name) { return named<SampleType>(type_names, name); }
std::optional<Kind> kind_named(std::string_view name) { return named<Kind>(kind_names, name); }

} // namespace voxflow
