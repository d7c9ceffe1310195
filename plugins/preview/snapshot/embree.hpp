#pragma once

#include <embree3/rtcore.h>

namespace voxflow::plugins::preview {

/// Holds Embree's functions. The library is loaded when the first picture is traced, and not with the plugin: a
/// pipeline whose pictures are switched off loads the plugin too, and should not pay for a ray tracer.
class Embree {
    // The functions below are looked up in this library, so it must be declared before them.
    void* library_;

    Embree();
    void* address_of(const char* function) const;

public:
    /// Loads the library on the first call, by its soname and through the dynamic loader's usual search. It stays
    /// loaded until the process ends. Throws if it is missing or lacks one of the functions.
    static const Embree& loaded();

// NOLINTNEXTLINE(bugprone-macro-parentheses): The argument is a name to declare.
#define VOXFLOW_EMBREE_FUNCTION(name) decltype(&::name) name = reinterpret_cast<decltype(&::name)>(address_of(#name))
    VOXFLOW_EMBREE_FUNCTION(rtcNewDevice);
    VOXFLOW_EMBREE_FUNCTION(rtcGetDeviceProperty);
    VOXFLOW_EMBREE_FUNCTION(rtcGetDeviceError);
    VOXFLOW_EMBREE_FUNCTION(rtcReleaseDevice);
    VOXFLOW_EMBREE_FUNCTION(rtcNewScene);
    VOXFLOW_EMBREE_FUNCTION(rtcSetSceneFlags);
    VOXFLOW_EMBREE_FUNCTION(rtcAttachGeometryByID);
    VOXFLOW_EMBREE_FUNCTION(rtcCommitScene);
    VOXFLOW_EMBREE_FUNCTION(rtcReleaseScene);
    VOXFLOW_EMBREE_FUNCTION(rtcNewGeometry);
    VOXFLOW_EMBREE_FUNCTION(rtcSetNewGeometryBuffer);
    VOXFLOW_EMBREE_FUNCTION(rtcCommitGeometry);
    VOXFLOW_EMBREE_FUNCTION(rtcReleaseGeometry);
    VOXFLOW_EMBREE_FUNCTION(rtcIntersect1);
    VOXFLOW_EMBREE_FUNCTION(rtcOccluded1);
#undef VOXFLOW_EMBREE_FUNCTION
};

} // namespace voxflow::plugins::preview
