#pragma once

#include <voxflow/error.hpp>

#include <concepts>
#include <memory>
#include <string_view>

namespace voxflow {

/// What can flow along a link: any class with `static constexpr std::string_view type_name`.
template <class T>
concept ValueType = std::convertible_to<decltype(T::type_name), std::string_view>;

/// An immutable value of any such type, shared between its consumers.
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

} // namespace voxflow
