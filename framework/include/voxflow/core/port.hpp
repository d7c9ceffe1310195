#pragma once

#include <voxflow/core/kind.hpp>
#include <voxflow/core/value.hpp>

#include <span>
#include <variant>
#include <vector>

namespace voxflow {

namespace detail {

enum class Arity { one, optional, many };

/// How a C++ type is declared as an input, and taken from the values linked to it.
template <class T>
struct InputTraits {
    static constexpr Arity arity = Arity::one;
    static std::vector<std::string_view> types() { return {T::type_name}; }
    static const T& from(std::span<const Value> values) { return values.front().as<T>(); }
};

template <class... T>
struct InputTraits<std::variant<T...>> {
    static constexpr Arity arity = Arity::one;
    static std::vector<std::string_view> types() { return {T::type_name...}; }
    static std::variant<T...> from(std::span<const Value> values) {
        std::optional<std::variant<T...>> found;
        ((values.front().is<T>() ? void(found.emplace(values.front().as<T>())) : void()), ...);
        return std::move(found).value();
    }
};

template <class T>
struct InputTraits<std::optional<T>> {
    static constexpr Arity arity = Arity::optional;
    static std::vector<std::string_view> types() { return InputTraits<T>::types(); }
    static std::optional<T> from(std::span<const Value> values) {
        return values.empty() ? std::nullopt : std::optional<T>(InputTraits<T>::from(values));
    }
};

template <class T>
struct InputTraits<std::vector<T>> {
    static constexpr Arity arity = Arity::many;
    static std::vector<std::string_view> types() { return InputTraits<T>::types(); }
    static std::vector<T> from(std::span<const Value> values) {
        std::vector<T> items;
        for (const Value& value : values) items.push_back(InputTraits<T>::from({&value, 1}));
        return items;
    }
};

struct InputSpec;
void set_kinds(InputSpec& spec, std::vector<Kind> kinds);

} // namespace detail

/// A declared input; `context[input]` is its value. T is a value type, a std::variant of several,
/// a std::optional of either (it need not be linked) or a std::vector of either (it takes one link or more).
template <class T>
class Input {
public:
    Input(detail::InputSpec& spec, std::size_t index) : spec_(&spec), index_(index) {}

    /// Fails the node if a volume of another kind arrives.
    Input of_kind(std::initializer_list<Kind> kinds) const { return detail::set_kinds(*spec_, kinds), *this; }

    std::size_t index() const { return index_; }

private:
    detail::InputSpec* spec_;
    std::size_t index_;
};

/// A declared output; `context.set(output, value)` gives it its value.
template <ValueType T>
class Output {
public:
    explicit Output(std::size_t index) : index_(index) {}
    std::size_t index() const { return index_; }

private:
    std::size_t index_;
};

} // namespace voxflow
