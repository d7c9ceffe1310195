#pragma once

#include "core/declaration.hpp"

#include <voxflow/loader/plugin.hpp>

#include <map>

/// Holds what a plugin's `voxflow_register` has added.
struct voxflow::detail::Registry {
    /// The plugin was compiled against this minor version of the SDK.
    unsigned sdk_minor = VOXFLOW_SDK_MINOR;

    std::map<std::string, Declaration, std::less<>> operators;
    /// The key is the format's kind and one of its suffixes. Each format has the members of today's SDK.
    std::map<std::pair<std::string, std::string>, std::shared_ptr<const void>> formats;
};
