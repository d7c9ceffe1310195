// This is a mesh operator. It changes a copy of the whole mesh, so the attributes and groups come along.
#include "operators.hpp"

using namespace voxflow;

static MeshData twisted(MeshData mesh, double degrees_per_unit) {
    for (Vec3& point : mesh.points) {
        const auto [cosine, sine] = cosine_and_sine(degrees_per_unit * point.z);
        point = {cosine * point.x - sine * point.y, sine * point.x + cosine * point.y, point.z};
    }
    // The normals do not fit the twisted surface, so they are dropped.
    std::erase_if(mesh.attributes, [](const Attribute& attribute) { return attribute.name == "normal"; });
    return mesh;
}

void declare_twist(Operator& op) {
    op.help("Twist a mesh round the z axis.");
    auto mesh = op.input<Mesh>("mesh", "a mesh with enough vertices to bend");
    auto rate = op.param<double>("rate", "in degrees for each unit of height").or_default(45);
    auto result = op.output<Mesh>("mesh", "the twisted mesh");
    op.run([=](Context& context) {
        MeshData turned = twisted(context[mesh].whole(), context[rate]);
        context.set(result, Mesh(std::move(turned)));
    });
}
