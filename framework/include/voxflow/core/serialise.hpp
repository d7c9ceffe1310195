#pragma once

#include <voxflow/core/error.hpp>

#include <cstring>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

/// These functions turn data into bytes for the same build of the same code to read back. The bytes are no file format.
namespace voxflow {

namespace detail {
template <class T>
struct IsSequence : std::false_type {};
template <class T>
struct IsSequence<std::vector<T>> : std::true_type {};
template <>
struct IsSequence<std::string> : std::true_type {};
} // namespace detail

/// A serialisable type is plain data without pointers, a string, a vector of serialisable items, or a struct that lists
/// its members: `auto fields() { return std::tie(a, b); }`.
template <class T>
concept Serialisable = std::is_default_constructible_v<T> &&
    (std::is_trivially_copyable_v<T> || detail::IsSequence<T>::value || requires(T value) { value.fields(); });

/// Appends a value to `bytes`.
template <Serialisable T>
void serialise(const T& value, std::string& bytes) {
    if constexpr (std::is_trivially_copyable_v<T>) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (!detail::IsSequence<T>::value) {
        std::apply([&](const auto&... field) { (serialise(field, bytes), ...); }, const_cast<T&>(value).fields());
    } else {
        serialise(value.size(), bytes);
        if constexpr (std::is_trivially_copyable_v<typename T::value_type>)
            bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof(typename T::value_type));
        else
            for (const auto& item : value) serialise(item, bytes);
    }
}

/// Returns how many bytes `serialise` would append, which is about what the value takes in memory.
template <Serialisable T>
std::size_t serialised_size(const T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
        return sizeof value;
    } else if constexpr (!detail::IsSequence<T>::value) {
        return std::apply([](const auto&... field) { return (std::size_t{0} + ... + serialised_size(field)); },
                          const_cast<T&>(value).fields());
    } else if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
        return sizeof(std::size_t) + value.size() * sizeof(typename T::value_type);
    } else {
        std::size_t size = sizeof(std::size_t);
        for (const auto& item : value) size += serialised_size(item);
        return size;
    }
}

/// Takes a value off the front of `bytes`.
template <Serialisable T>
void deserialise(std::string_view& bytes, T& value) {
    const auto require = [&](std::size_t count, std::size_t size) {
        if (count > bytes.size() / size) throw Error("serialised data ends early");
    };
    const auto take = [&](void* target, std::size_t size) {
        if (size > 0) std::memcpy(target, bytes.data(), size);
        bytes.remove_prefix(size);
    };
    if constexpr (std::is_trivially_copyable_v<T>) {
        require(1, sizeof value);
        take(&value, sizeof value);
    } else if constexpr (!detail::IsSequence<T>::value) {
        std::apply([&](auto&... field) { (deserialise(bytes, field), ...); }, value.fields());
    } else {
        using Item = typename T::value_type;
        std::size_t count = 0;
        deserialise(bytes, count);
        require(count, std::is_trivially_copyable_v<Item> ? sizeof(Item) : 1);
        value.resize(count);
        if constexpr (std::is_trivially_copyable_v<Item>) take(value.data(), count * sizeof(Item));
        else
            for (auto& item : value) deserialise(bytes, item);
    }
}

template <Serialisable T>
std::string to_bytes(const T& value) {
    std::string bytes;
    bytes.reserve(serialised_size(value));
    serialise(value, bytes);
    return bytes;
}

template <Serialisable T>
T from_bytes(std::string_view bytes) {
    T value{};
    deserialise(bytes, value);
    return value;
}

} // namespace voxflow
