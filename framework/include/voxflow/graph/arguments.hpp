#pragma once

#include <voxflow/core/parameter.hpp>
#include <voxflow/core/port.hpp>

namespace voxflow {

namespace detail {
struct NodeArguments;
} // namespace detail

/// A node's parameters, converted and within their limits.
class Arguments {
public:
    explicit Arguments(const detail::NodeArguments& arguments) : arguments_(&arguments) {}
    Arguments(const Arguments&) = delete;
    Arguments& operator=(const Arguments&) = delete;

    template <class T>
    T operator[](const Parameter<T>& parameter) const {
        return detail::ParameterTraits<T>::from(argument(parameter.index()));
    }

    /// Whether the pipeline links anything to this input.
    template <class T>
    bool is_linked(const Input<T>& input) const {
        return link_count(input) > 0;
    }
    template <class T>
    std::size_t link_count(const Input<T>& input) const {
        return count_links(input.index());
    }

    /// The format that some plugin offers for this file's suffix, such as a `VolumeFormat`; null if none does.
    template <class Format>
    const Format* format_of(const std::filesystem::path& path) const {
        return static_cast<const Format*>(find_format(Format::kind, path));
    }
    /// The suffixes that have such a format, for a message: ".nrrd, .vdb".
    template <class Format>
    std::string suffixes_of() const {
        return list_suffixes(Format::kind);
    }

private:
    const Datum& argument(std::size_t index) const;
    std::size_t count_links(std::size_t input) const;
    const void* find_format(std::string_view kind, const std::filesystem::path& path) const;
    std::string list_suffixes(std::string_view kind) const;

    const detail::NodeArguments* arguments_;
};

} // namespace voxflow
