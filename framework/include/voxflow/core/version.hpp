#pragma once

// A plugin loads if its major version equals the runner's and its minor version is no higher.
#define VOXFLOW_SDK_MAJOR 1
#define VOXFLOW_SDK_MINOR 1
