#pragma once

#include <voxflow/core/kind.hpp>
#include <voxflow/core/value.hpp>

#include <span>
#include <variant>
#include <vector>

namespace voxflow {

namespace detail {

enum class Arity { one, optional, many };

/// Says how a C++ type is declared as an input, and how it is taken from the values that are linked to it.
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
        const Value& value = values.front();
        const auto take_if = [&]<class Type>(std::type_identity<Type>) {
            if (value.is<Type>()) found.emplace(value.as<Type>());
        };
        (take_if(std::type_identity<T>()), ...);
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
void allow_vectors(InputSpec& spec);

} // namespace detail

/// Stands for a declared input, whose value is `context[input]`. T is a value type, a std::variant of several, a
/// std::optional of either (it need not be linked) or a std::vector of either (it takes one link or more).
template <class T>
class Input {
public:
    Input(detail::InputSpec& spec, std::size_t index) : spec_(&spec), index_(index) {}

    /// Fails the node if a volume of another kind arrives.
    Input of_kind(std::initializer_list<Kind> kinds) const {
        detail::set_kinds(*spec_, kinds);
        return *this;
    }

    /// Lets volumes of kind `vector` in, which otherwise fail the node unless `of_kind` names them.
    Input or_vector() const {
        detail::allow_vectors(*spec_);
        return *this;
    }

    std::size_t index() const { return index_; }

private:
    detail::InputSpec* spec_;
    std::size_t index_;
};

/// Stands for a declared output, which gets its value from `context.set(output, value)`.
template <ValueType T>
class Output {
public:
    explicit Output(std::size_t index) : index_(index) {}
    std::size_t index() const { return index_; }

private:
    std::size_t index_;
};

} // namespace voxflow
