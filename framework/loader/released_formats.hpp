#pragma once

#include <memory>
#include <string_view>

/// The structs that describe formats have grown since SDK 1.0. A library that was compiled against it still makes and
/// expects the shorter ones.
namespace voxflow::loader {

/// Returns a format of SDK 1.0 as one of today, whose later members have their defaults.
std::shared_ptr<const void> from_sdk_10(std::string_view kind, std::shared_ptr<const void> format);
/// Returns a format of today as an operator of SDK 1.0 can call it.
std::shared_ptr<const void> for_sdk_10(std::string_view kind, std::shared_ptr<const void> format);

} // namespace voxflow::loader
