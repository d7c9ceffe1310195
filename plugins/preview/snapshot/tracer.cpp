#include "preview/snapshot/tracer.hpp"

#include "preview/snapshot/corner_normals.hpp"
#include "preview/snapshot/embree.hpp"

#include <voxflow/core/error.hpp>

namespace voxflow::plugins::preview {
namespace {

using Geometry = std::unique_ptr<RTCGeometryTy, decltype(&rtcReleaseGeometry)>;

/// Returns Embree's number for a geometry. Each figure has two: one for its triangles and one for its dots.
unsigned geometry_number(std::size_t figure, bool dots) { return unsigned(2 * figure) + (dots ? 1 : 0); }

template <class T>
T* new_buffer(const Geometry& geometry, RTCBufferType type, RTCFormat format, std::size_t count) {
    return static_cast<T*>(Embree::loaded().rtcSetNewGeometryBuffer(geometry.get(), type, 0, format, sizeof(T), count));
}

RTCRay embree_ray(const Ray& ray, double near, double far) {
    const Float3 from = to_floats(ray.from), along = to_floats(ray.direction);
    return {from.x, from.y, from.z, float(near), along.x, along.y, along.z, 0, float(far), ~0U, 0, 0};
}

/// Chooses the later figure and element among hits at the same distance. Embree alone would keep the last one that it
/// meets, which depends on how the threads have built its tree.
struct TieBreaker : RTCIntersectContext {
    std::tuple<float, unsigned, unsigned> best{-std::numeric_limits<float>::infinity(), 0, 0};

    TieBreaker() : RTCIntersectContext() {
        rtcInitIntersectContext(this);
        filter = [](const RTCFilterFunctionNArguments* call) {
            const std::tuple priority{-RTCRayN_tfar(call->ray, 1, 0), RTCHitN_geomID(call->hit, 1, 0),
                                      RTCHitN_primID(call->hit, 1, 0)};
            auto& so_far = static_cast<TieBreaker*>(call->context)->best;
            if (priority < so_far) call->valid[0] = 0;
            else so_far = priority;
        };
    }
};

} // namespace

Tracer::Tracer(const Scene& scene, const Frame& frame, Layer layer)
    : embree_(Embree::loaded()), scene_(scene), frame_(frame) {
    // With this configuration, `rtcCommitScene` builds the tree in the caller's TBB arena, and so keeps to the run's
    // threads. Do not add "threads=", for which Embree sets a limit on the whole process, and do not call
    // `rtcJoinCommitScene`, which can move the work into an arena of the device's own.
    RTCDevice device = embree_.rtcNewDevice("isa=sse2");
    if (device != nullptr) device_.reset(device, embree_.rtcReleaseDevice);
    require_success();
    tree_.reset(embree_.rtcNewScene(device_.get()), embree_.rtcReleaseScene);
    embree_.rtcSetSceneFlags(tree_.get(), RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION);
    for (std::size_t index = 0; index < scene.figures.size(); ++index) {
        const Figure& figure = scene.figures[index];
        const Layer of_surface = figure.glass && scene.opacity < 1 ? Layer::glass : Layer::solid;
        // The dots that thinning has made of a surface belong to the same layer as that surface.
        const Layer of_dots = figure.cell > 0 ? of_surface : Layer::solid;
        if (of_surface == layer && figure.triangle_count() > 0) add_triangles(index);
        if (of_dots == layer && !figure.dots.empty()) add_dots(index);
    }
    embree_.rtcCommitScene(tree_.get());
    require_success();
}

void Tracer::require_success() const {
    const RTCError error = embree_.rtcGetDeviceError(device_.get());
    if (error == RTC_ERROR_OUT_OF_MEMORY) throw Error("there is no memory left to draw the scene; lower \"budget\"");
    if (error != RTC_ERROR_NONE) throw Error("Embree failed with error {}", int(error));
}

void Tracer::add_triangles(std::size_t figure) {
    using IndexTriple = std::array<VertexIndex, 3>;
    const MeshData& mesh = scene_.figures[figure].mesh;
    const Geometry geometry(embree_.rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE),
                            embree_.rtcReleaseGeometry);
    auto* points = new_buffer<Float3>(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.points.size());
    auto* triangles = new_buffer<IndexTriple>(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh.face_count());
    require_success();
    for (std::size_t face = 0; face < mesh.face_count(); ++face)
        std::ranges::copy(mesh.face(face), triangles[face].begin());
    for (const Vec3& point : mesh.points) *points++ = to_floats(frame_.local(point));
    embree_.rtcCommitGeometry(geometry.get());
    embree_.rtcAttachGeometryByID(tree_.get(), geometry.get(), geometry_number(figure, false));
    empty_ = false;
}

void Tracer::add_dots(std::size_t figure) {
    struct Ball {
        Float3 center;
        float radius;
    };
    const Figure& source = scene_.figures[figure];
    const Geometry geometry(embree_.rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_SPHERE_POINT),
                            embree_.rtcReleaseGeometry);
    auto* balls = new_buffer<Ball>(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4, source.dots.size());
    require_success();
    for (const VertexIndex vertex : source.dots)
        *balls++ = {to_floats(frame_.local(source.mesh.points[vertex])), float(source.dot_radius / frame_.scale)};
    embree_.rtcCommitGeometry(geometry.get());
    embree_.rtcAttachGeometryByID(tree_.get(), geometry.get(), geometry_number(figure, true));
    empty_ = false;
}

Hit Tracer::triangle_hit(const Ray& ray, std::size_t figure, std::size_t triangle) const {
    const Figure& source = scene_.figures[figure];
    const Vec3 a = frame_.local(source.corner(triangle, 0));
    const Vec3 b = frame_.local(source.corner(triangle, 1));
    const Vec3 c = frame_.local(source.corner(triangle, 2));
    const Vec3 area = cross(b - a, c - a);
    const auto share = [&](Vec3 from, Vec3 to) { return dot(cross(from - ray.from, to - from), ray.direction); };
    const double facing = dot(area, ray.direction);
    // In doubles the ray may pass just outside the triangle, or along it.
    Vec3 weights = highest(Vec3{share(b, c), share(c, a), share(a, b)} * (facing < 0 ? -1 : 1), {});
    const double sum = weights.x + weights.y + weights.z, size = length(area);
    weights = sum > 0 ? weights / sum : Vec3::all(1.0 / 3);
    const Vec3 point = a * weights.x + b * weights.y + c * weights.z;
    if (size == 0) return {figure, false, triangle, length(point - ray.from), -ray.direction, weights};
    return {figure,
            false,
            triangle,
            length(point - ray.from),
            area / (facing < 0 ? size : -size),
            weights,
            {size / length(c - b), size / length(a - c), size / length(b - a)}};
}

Hit Tracer::dot_hit(const Ray& ray, std::size_t figure, VertexIndex vertex) const {
    const Figure& source = scene_.figures[figure];
    const Vec3 center = frame_.local(source.mesh.points[vertex]);
    const double radius = source.dot_radius / frame_.scale, nearest = dot(center - ray.from, ray.direction);
    const Vec3 miss = ray.at(nearest) - center;
    const double distance = nearest - std::sqrt(std::max(0.0, radius * radius - dot(miss, miss)));
    return {figure, true, vertex, distance, normalized(ray.at(distance) - center)};
}

std::optional<Hit> Tracer::first_hit(const Ray& ray, double near, double far) const {
    if (empty_) return std::nullopt;
    TieBreaker context;
    RTCRayHit query{embree_ray(ray, near, far), {}};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    embree_.rtcIntersect1(tree_.get(), &context, &query);
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
    const std::size_t figure = query.hit.geomID / 2;
    if (query.hit.geomID == geometry_number(figure, false)) return triangle_hit(ray, figure, query.hit.primID);
    return dot_hit(ray, figure, scene_.figures[figure].dots[query.hit.primID]);
}

bool Tracer::is_blocked(const Ray& ray, double far) const {
    if (empty_) return false;
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    RTCRay query = embree_ray(ray, 0, far);
    embree_.rtcOccluded1(tree_.get(), &context, &query);
    // Embree reports a hit by setting `tfar` to minus infinity.
    return query.tfar < 0;
}

} // namespace voxflow::plugins::preview
