#include "graph/pipeline.hpp"

#include <voxflow/graph/arguments.hpp>

#include <fmt/format.h>

namespace voxflow {

const Datum& Arguments::argument(std::size_t index) const { return arguments_->values.at(index); }
std::size_t Arguments::count_links(std::size_t input) const { return arguments_->node->inputs.at(input).size(); }

const void* Arguments::find_format(std::string_view kind, const std::filesystem::path& path) const {
    return arguments_->catalog->find_format(kind, path);
}

std::string Arguments::list_suffixes(std::string_view kind) const {
    return fmt::format("{}", fmt::join(arguments_->catalog->suffixes(kind), ", "));
}

} // namespace voxflow
