#pragma once

// A plugin loads if its major version equals the runner's and its minor version is no higher.
#define VOXFLOW_SDK_MAJOR 1
#define VOXFLOW_SDK_MINOR 1

// Marks a struct that has gained members in SDK 1.1. The mark changes the symbols of its inline code, such as its
// destructor. A plugin that was compiled with the shorter struct would otherwise be linked to the library's new ones.
#define VOXFLOW_GREW_IN_1_1 [[gnu::abi_tag("sdk_1_1")]]
