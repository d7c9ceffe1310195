#include "graph/pipeline.hpp"

#include <voxflow/graph/arguments.hpp>

#include <fmt/format.h>

namespace voxflow {

const Datum& Arguments::argument(std::size_t index) const { return arguments_->values.at(index); }
std::size_t Arguments::count_links(std::size_t input) const { return arguments_->node->inputs.at(input).size(); }

const void* Arguments::find_format(std::string_view kind, const std::filesystem::path& path) const {
    return find_format(kind, path, nullptr);
}

const void* Arguments::find_format(std::string_view kind, const std::filesystem::path& path,
                                   const FormatTest& is_suitable) const {
    return arguments_->catalog->find_format(kind, path, is_suitable, arguments_->node->declaration->plugin);
}

std::string Arguments::list_suffixes(std::string_view kind) const { return list_suffixes(kind, nullptr); }

std::string Arguments::list_suffixes(std::string_view kind, const FormatTest& is_suitable) const {
    return fmt::format("{}", fmt::join(arguments_->catalog->suffixes(kind, is_suitable), ", "));
}

} // namespace voxflow
