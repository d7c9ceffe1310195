// A mesh operator. The copy of the mesh has its attributes and groups.
#include "operators.hpp"

using namespace voxflow;

static MeshData twisted(MeshData mesh, double degrees_per_unit) {
    for (Vec3& point : mesh.points) {
        const auto [cosine, sine] = cosine_and_sine(degrees_per_unit * point.z);
        point = {cosine * point.x - sine * point.y, sine * point.x + cosine * point.y, point.z};
    }
    std::erase_if(mesh.attributes, [](const Attribute& one) { return one.name == "normal"; }); // no longer true
    return mesh;
}

void declare_twist(Operator& op) {
    op.help("Twist a mesh round the z axis.");
    auto mesh = op.input<Mesh>("mesh", "a mesh with enough vertices to bend");
    auto rate = op.param<double>("rate", "in degrees for each unit of height").or_default(45);
    auto result = op.output<Mesh>("mesh", "the twisted mesh");
    op.run([=](Context& context) { context.set(result, Mesh(twisted(context[mesh].whole(), context[rate]))); });
}
