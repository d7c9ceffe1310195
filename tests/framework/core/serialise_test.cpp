#include "support/support.hpp"

#include <voxflow/core/serialise.hpp>

namespace voxflow::test {
namespace {

struct Listed {
    std::vector<std::string> names;
    std::vector<Box> boxes;
    double weight = 0;
    auto fields() { return std::tie(names, boxes, weight); }
};

TEST_CASE("serialised data come back, and cut ones are refused") {
    Listed listed{{"a", "", "ccc"}, {Box::of_size({1, 2, 3})}, 0.5}, copy;
    std::string bytes;
    serialise(listed, bytes);
    for (std::size_t length = 0; length < bytes.size(); ++length) {
        std::string_view cut(bytes.data(), length);
        CHECK_THROWS_AS(deserialise(cut, copy), Error);
    }
    std::string_view all = bytes;
    deserialise(all, copy);
    CHECK((all.empty() && copy.fields() == listed.fields()));
}

} // namespace
} // namespace voxflow::test
