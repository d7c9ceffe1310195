#pragma once

#include <voxflow/core/serialise.hpp>

#include <concepts>
#include <memory>
#include <string_view>

namespace voxflow {

/// Any class with a `static constexpr std::string_view type_name` can flow along a link. One that lists its members in
/// `fields()`, as `Serialisable` describes, can also be cached.
template <class T>
concept ValueType = std::convertible_to<decltype(T::type_name), std::string_view>;

/// Holds an immutable value of any such type, which its consumers share.
class Value {
public:
    Value() = default;
    template <ValueType T>
    explicit Value(T value) : type_(T::type_name), value_(std::make_shared<const T>(std::move(value))) {}

    explicit operator bool() const { return value_ != nullptr; }
    std::string_view type() const { return type_; }

    template <ValueType T>
    bool is() const {
        return type_ == T::type_name;
    }
    template <ValueType T>
    const T& as() const {
        if (!is<T>()) throw Error("a {} was given where a {} is needed", type_, T::type_name);
        return *static_cast<const T*>(value_.get());
    }

private:
    std::string_view type_;
    std::shared_ptr<const void> value_;
};

namespace detail {

/// Says how a plugin's own value type is stored. The functions are null for a type that cannot be.
struct ValueCodec {
    std::string (*save)(const Value&) = nullptr;
    Value (*load)(std::string_view) = nullptr;

    template <ValueType T>
    static ValueCodec of() {
        if constexpr (requires(T value) { value.fields(); })
            return {[](const Value& value) { return to_bytes(value.as<T>()); },
                    [](std::string_view bytes) { return Value(from_bytes<T>(bytes)); }};
        else return {};
    }
};

} // namespace detail
} // namespace voxflow
