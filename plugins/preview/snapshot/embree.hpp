#pragma once

#include <boost/dll/shared_library.hpp>
#include <embree3/rtcore.h>

namespace voxflow::plugins::preview {

/// Embree's functions. The library is loaded when the first picture is traced, and not with the plugin: a pipeline
/// whose pictures are switched off loads the plugin too, and should not pay for a ray tracer.
class Embree {
    boost::dll::shared_library library_;
    Embree();

public:
    static const Embree& loaded();

// NOLINTNEXTLINE(bugprone-macro-parentheses): a name to declare
#define VOXFLOW_EMBREE_FUNCTION(name) decltype(&::name) name = &library_.get<decltype(::name)>(#name)
    VOXFLOW_EMBREE_FUNCTION(rtcNewDevice);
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
