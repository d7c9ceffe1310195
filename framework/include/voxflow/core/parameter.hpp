#pragma once

#include <voxflow/core/datum.hpp>
#include <voxflow/core/files.hpp>

namespace voxflow {

namespace detail {

enum class BaseType { flag, integer, number, text, vector, index_vector, input_path, output_path, values };

struct ParameterType {
    BaseType base = BaseType::number;
    bool list = false;
    bool optional = false;
};

/// Says how a C++ type is declared as a parameter, and how it is taken from a datum that has been checked against that
/// declaration.
template <class T>
struct ParameterTraits;

template <class T, BaseType Base>
struct StoredAsItself {
    static constexpr ParameterType type{Base};
    static T from(const Datum& datum) { return datum.get<T>(); }
};

template <>
struct ParameterTraits<bool> : StoredAsItself<bool, BaseType::flag> {};
template <>
struct ParameterTraits<std::int64_t> : StoredAsItself<std::int64_t, BaseType::integer> {};
template <>
struct ParameterTraits<double> : StoredAsItself<double, BaseType::number> {};
template <>
struct ParameterTraits<std::string> : StoredAsItself<std::string, BaseType::text> {};
template <>
struct ParameterTraits<Datum::Object> : StoredAsItself<Datum::Object, BaseType::values> {};

template <class Path, BaseType Base>
struct StoredAsText {
    static constexpr ParameterType type{Base};
    static Path from(const Datum& datum) { return {datum.get<std::string>()}; }
};

template <>
struct ParameterTraits<InputPath> : StoredAsText<InputPath, BaseType::input_path> {};
template <>
struct ParameterTraits<OutputPath> : StoredAsText<OutputPath, BaseType::output_path> {};

template <class T>
struct ParameterTraits<Vector3<T>> {
    static constexpr ParameterType type{std::is_integral_v<T> ? BaseType::index_vector : BaseType::vector};
    static Vector3<T> from(const Datum& datum) {
        const auto& items = datum.get<Datum::List>();
        return {T(*items[0].number()), T(*items[1].number()), T(*items[2].number())};
    }
};

template <class T>
struct ParameterTraits<std::vector<T>> {
    static constexpr ParameterType type{ParameterTraits<T>::type.base, true};
    static std::vector<T> from(const Datum& datum) {
        std::vector<T> items;
        for (const Datum& item : datum.get<Datum::List>()) items.push_back(ParameterTraits<T>::from(item));
        return items;
    }
};

template <class T>
struct ParameterTraits<std::optional<T>> {
    static constexpr ParameterType type{ParameterTraits<T>::type.base, ParameterTraits<T>::type.list, true};
    static std::optional<T> from(const Datum& datum) {
        return datum.is_null() ? std::nullopt : std::optional<T>(ParameterTraits<T>::from(datum));
    }
};

struct ParameterSpec;
void set_default(ParameterSpec& spec, const Datum& value);
void set_minimum(ParameterSpec& spec, double least, bool exclusive);
void set_maximum(ParameterSpec& spec, double most);
void set_choices(ParameterSpec& spec, Datum::List choices);

} // namespace detail

/// Stands for a declared parameter, whose value is `context[parameter]`. T is bool, std::int64_t, double, std::string,
/// Vec3, Index3, InputPath, OutputPath, Datum::Object, or a std::vector of one. The parameter is required, unless it
/// has a default or T is wrapped in std::optional. Limits apply to each number of a vector or list.
template <class T>
class Parameter {
public:
    Parameter(detail::ParameterSpec& spec, std::size_t index) : spec_(&spec), index_(index) {}

    Parameter or_default(const Datum& value) const {
        detail::set_default(*spec_, value);
        return *this;
    }
    Parameter at_least(double least) const {
        detail::set_minimum(*spec_, least, false);
        return *this;
    }
    Parameter above(double bound) const {
        detail::set_minimum(*spec_, bound, true);
        return *this;
    }
    Parameter at_most(double most) const {
        detail::set_maximum(*spec_, most);
        return *this;
    }
    /// Text is matched in any letter case, and arrives as it is spelled here.
    Parameter one_of(std::initializer_list<Datum> choices) const {
        detail::set_choices(*spec_, choices);
        return *this;
    }

    std::size_t index() const { return index_; }

private:
    detail::ParameterSpec* spec_;
    std::size_t index_;
};

} // namespace voxflow
