#pragma once

#include "core/declaration.hpp"

#include <voxflow/loader/plugin.hpp>

#include <map>

/// Holds what a plugin's `voxflow_register` has added.
struct voxflow::detail::Registry {
    /// The plugin was compiled against this minor version of the SDK.
    unsigned sdk_minor = VOXFLOW_SDK_MINOR;

    std::map<std::string, Declaration, std::less<>> operators;
    /// A format is held in the forms that the callers of each version of the SDK expect.
    struct Format {
        std::shared_ptr<const void> of_today, of_sdk_10;
    };
    /// The key is the format's kind and one of its suffixes.
    std::map<std::pair<std::string, std::string>, Format> formats;
};
