#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

namespace voxflow {

enum class SampleType { bit, uint8, int8, uint16, int16, uint32, int32, uint64, int64, float32, float64 };

std::string_view name_of(SampleType type);
std::optional<SampleType> sample_type_named(std::string_view name);

/// Returns the sample type that stands for the C++ number type T.
template <class T>
constexpr SampleType sample_type_of() {
    static_assert(std::is_arithmetic_v<T> && !std::is_same_v<T, bool>);
    if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? SampleType::float32 : SampleType::float64;
    if (sizeof(T) == 1) return std::is_signed_v<T> ? SampleType::int8 : SampleType::uint8;
    if (sizeof(T) == 2) return std::is_signed_v<T> ? SampleType::int16 : SampleType::uint16;
    if (sizeof(T) == 4) return std::is_signed_v<T> ? SampleType::int32 : SampleType::uint32;
    return std::is_signed_v<T> ? SampleType::int64 : SampleType::uint64;
}

/// Calls `visit` with a zero of the C++ type that stands for `type`: `[&]<class T>(T) { … }`.
/// Bits have no such type and count as uint8, which is what they unpack to.
template <class Visit>
decltype(auto) with_sample_type(SampleType type, Visit&& visit) {
    switch (type) {
    case SampleType::bit:
    case SampleType::uint8: return visit(std::uint8_t{0});
    case SampleType::int8: return visit(std::int8_t{0});
    case SampleType::uint16: return visit(std::uint16_t{0});
    case SampleType::int16: return visit(std::int16_t{0});
    case SampleType::uint32: return visit(std::uint32_t{0});
    case SampleType::int32: return visit(std::int32_t{0});
    case SampleType::uint64: return visit(std::uint64_t{0});
    case SampleType::int64: return visit(std::int64_t{0});
    case SampleType::float32: return visit(0.0F);
    case SampleType::float64: break;
    }
    return visit(0.0);
}

/// Returns the bytes of one sample. A bit counts as the byte that it unpacks to.
inline std::size_t size_of(SampleType type) {
    return with_sample_type(type, [](auto zero) { return sizeof zero; });
}

} // namespace voxflow
