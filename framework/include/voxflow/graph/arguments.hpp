#pragma once

#include <voxflow/core/parameter.hpp>
#include <voxflow/core/port.hpp>

#include <functional>

namespace voxflow {

namespace detail {
struct NodeArguments;
} // namespace detail

/// Gives a node's parameters, which have been converted and are within their limits.
class Arguments {
public:
    explicit Arguments(const detail::NodeArguments& arguments) : arguments_(&arguments) {}
    Arguments(const Arguments&) = delete;
    Arguments& operator=(const Arguments&) = delete;

    template <class T>
    T operator[](const Parameter<T>& parameter) const {
        return detail::ParameterTraits<T>::from(argument(parameter.index()));
    }

    /// Returns whether the pipeline links anything to this input.
    template <class T>
    bool is_linked(const Input<T>& input) const {
        return link_count(input) > 0;
    }
    template <class T>
    std::size_t link_count(const Input<T>& input) const {
        return count_links(input.index());
    }

    /// Returns the format, such as a `VolumeFormat`, that some plugin offers for this file's suffix, or null.
    /// The longest suffix wins, and then the plugin that is earliest on the path. The operator's own plugin comes last,
    /// so that any other can replace its formats.
    template <class Format>
    const Format* format_of(const std::filesystem::path& path) const {
        return static_cast<const Format*>(find_format(Format::kind, path));
    }
    /// Does the same, but passes over the formats that lack an ability, such as `&VolumeFormat::can_write`.
    template <class Format>
    const Format* format_of(const std::filesystem::path& path, bool (Format::*is_able)() const) const {
        return static_cast<const Format*>(find_format(Format::kind, path, test_of(is_able)));
    }

    /// Lists the suffixes that have such a format, for a message: ".nrrd, .vdb".
    template <class Format>
    std::string suffixes_of() const {
        return list_suffixes(Format::kind);
    }
    /// Lists only the suffixes whose format has an ability. This loads each plugin that offers such a format.
    template <class Format>
    std::string suffixes_of(bool (Format::*is_able)() const) const {
        return list_suffixes(Format::kind, test_of(is_able));
    }

private:
    using FormatTest = std::function<bool(const void* format)>;

    template <class Format>
    static FormatTest test_of(bool (Format::*is_able)() const) {
        return [is_able](const void* format) { return (static_cast<const Format*>(format)->*is_able)(); };
    }

    const Datum& argument(std::size_t index) const;
    std::size_t count_links(std::size_t input) const;
    const void* find_format(std::string_view kind, const std::filesystem::path& path) const;
    const void* find_format(std::string_view kind, const std::filesystem::path& path,
                            const FormatTest& is_suitable) const;
    std::string list_suffixes(std::string_view kind) const;
    std::string list_suffixes(std::string_view kind, const FormatTest& is_suitable) const;

    const detail::NodeArguments* arguments_;
};

} // namespace voxflow
