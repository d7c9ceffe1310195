#pragma once

#include <voxflow/core/error.hpp>
#include <voxflow/core/files.hpp>
#include <voxflow/core/work.hpp>

namespace voxflow::plugins::vdb {

/// Runs `work`, and puts the file's name in front of any error that lacks it, as those from OpenVDB do.
template <class Work>
auto blaming_file(const File& file, Work&& work) {
    try {
        return work();
    } catch (const Cancelled&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw Error("{}: the file is damaged, or its grid does not fit in memory", file.name());
    } catch (const std::exception& error) {
        if (std::string_view(error.what()).starts_with(file.name() + ": ")) throw;
        throw Error("{}: {}", file.name(), error.what());
    }
}

} // namespace voxflow::plugins::vdb
