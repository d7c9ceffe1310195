#include "images/descriptions/hyperstack.hpp"

#include <algorithm>
#include <cmath>

namespace voxflow::plugins::images {

Hyperstack Hyperstack::in_order(std::string_view order, StackPlace sizes) {
    Hyperstack stack;
    for (const char letter : order) {
        const Role role = letter == 'C' ? Role::channel : letter == 'Z' ? Role::slice : Role::frame;
        stack.axes.push_back({role, sizes[role]});
    }
    return stack;
}

bool Hyperstack::is_order(std::string_view order) {
    return std::ranges::is_permutation(order, std::string_view("CZT"));
}

double Hyperstack::images() const { return count(Role::channel) * count(Role::slice) * count(Role::frame); }

double Hyperstack::count(Role role) const {
    double product = 1;
    for (const Axis& axis : axes)
        if (axis.role == role) product *= axis.size;
    return product;
}

double Hyperstack::image_at(StackPlace place) const {
    double image = 0, stride = 1;
    for (const Axis& axis : axes) {
        image += stride * std::fmod(place[axis.role], axis.size);
        place[axis.role] = std::floor(place[axis.role] / axis.size);
        stride *= axis.size;
    }
    return image;
}

StackPlace Hyperstack::place_of(double image) const {
    StackPlace place, strides{1, 1, 1};
    for (const Axis& axis : axes) {
        place[axis.role] += strides[axis.role] * std::fmod(image, axis.size);
        strides[axis.role] *= axis.size;
        image = std::floor(image / axis.size);
    }
    return place;
}

void Hyperstack::reassign(Role from, Role to) {
    for (Axis& axis : axes)
        if (axis.role == from) axis.role = to;
}

} // namespace voxflow::plugins::images
