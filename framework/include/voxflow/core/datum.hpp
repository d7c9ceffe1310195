#pragma once

#include <voxflow/core/vector.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace voxflow {

struct Member;

/// Holds a parameter's value or a fact, which may be anything that JSON can hold. Objects keep their order, and a
/// vector is a list of three numbers.
class Datum {
public:
    using List = std::vector<Datum>;
    using Object = std::vector<Member>;

    Datum();
    Datum(bool flag);
    Datum(std::int64_t integer);
    template <std::integral T>
    Datum(T integer) : Datum(std::int64_t(integer)) {}
    Datum(double number);
    Datum(std::string text);
    Datum(std::string_view text);
    Datum(const char* text);
    Datum(List list);
    Datum(Object object);
    Datum(Vec3 vector);
    Datum(Index3 vector);
    Datum(const Datum& other);
    Datum(Datum&& other) noexcept;
    Datum& operator=(const Datum& other);
    Datum& operator=(Datum&& other) noexcept;
    ~Datum();

    bool is_null() const { return value_.index() == 0; }

    /// Returns the value if it is a T (bool, std::int64_t, double, std::string, List or Object), and null otherwise.
    template <class T>
    const T* get_if() const {
        return std::get_if<T>(&value_);
    }
    template <class T>
    T* get_if() {
        return std::get_if<T>(&value_);
    }
    /// Returns the value, which must be a T.
    template <class T>
    const T& get() const {
        return std::get<T>(value_);
    }

    /// Returns the value if it is an integer or a double.
    std::optional<double> number() const;
    /// Returns the member of an object, or null if this is no object or has no such member.
    const Datum* find(std::string_view name) const;

    /// Returns the datum as JSON, on one line unless `indent` is given. NaN and infinity become null.
    std::string json(int indent = -1) const;
    /// Returns a text as it is, and anything else as JSON.
    std::string text() const;

private:
    std::variant<std::monostate, bool, std::int64_t, double, std::string, List, Object> value_;
};

struct Member {
    std::string name;
    Datum value;
};

} // namespace voxflow
