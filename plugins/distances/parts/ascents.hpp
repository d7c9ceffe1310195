#pragma once

#include "distances/parts/piece.hpp"

#include <boost/core/noinit_adaptor.hpp>

#include <span>

namespace voxflow::plugins::distances::parts {

/// The items of such a list start unset, so that room for the longest possible list costs nothing.
using PlaceList = std::vector<Place, boost::noinit_adaptor<std::allocator<Place>>>;

/// Knows for each voxel of a piece the highest among itself and its six neighbours. Of equal ones that is the first in
/// z, y, x order, so no chain of ascents is a loop.
class Ascents {
public:
    /// The block has the piece and its halo, and must not be uniform.
    Ascents(const Places& places, const Block& heights);

    /// Returns the voxels whose height is not 0, in rising order.
    PlaceList open_voxels() const;
    /// Returns those of them that have no higher neighbour.
    PlaceList flat_voxels() const;

    /// Returns the highest neighbour of an open voxel, or that voxel itself.
    Place above(Place place) const { return place + step_of_code_[codes_[place] % 8]; }

private:
    Places places_;
    std::vector<std::uint8_t> codes_;
    std::array<Place, 8> step_of_code_{};
};

/// Holds a link for each voxel of a piece, which leads to another voxel or to a numbered root, and follows the links.
class Forest {
public:
    explicit Forest(const Places& places) : first_root_(places.count()) {
        links_.reserve(first_root_ + first_root_ / 8);
        links_.resize(first_root_);
    }

    /// Returns the number of a new root. They count from 0.
    std::uint32_t add_root() {
        links_.push_back(Place(links_.size()));
        return root_count() - 1;
    }
    std::uint32_t root_count() const { return std::uint32_t(links_.size() - first_root_); }

    void link(Place place, Place next) { links_[place] = next; }
    void link_to_root(Place place, std::uint32_t root) { links_[place] = first_root_ + root; }
    Place next_of(Place place) const { return links_[place]; }

    /// Links each of these voxels straight to its root. They are all that have links, in rising order.
    void flatten(std::span<const Place> linked);
    /// Returns the root of a voxel after `flatten`. For a voxel without a link, the number is that of no root.
    std::uint32_t root_of(Place place) const { return links_[place] - first_root_; }

private:
    Place first_root_;
    /// The roots follow the voxels, and each is linked to itself.
    std::vector<Place> links_;
};

} // namespace voxflow::plugins::distances::parts
