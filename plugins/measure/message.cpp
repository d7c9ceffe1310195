#include "measure/message.hpp"

#include "measure/facts.hpp"

namespace voxflow::plugins::measure {

std::string with_values(std::string_view message, const Datum::Object& values) {
    constexpr int digits = 6;
    const auto comes_next = [&](const Member& value) { return message.starts_with('{' + value.name + '}'); };
    std::string result;
    while (!message.empty()) {
        const auto value = message.starts_with('{') ? std::ranges::find_if(values, comes_next) : values.end();
        if (value == values.end()) {
            result += message.front();
            message.remove_prefix(1);
        } else {
            result += display(value->value, digits);
            message.remove_prefix(value->name.size() + 2);
        }
    }
    return result;
}

} // namespace voxflow::plugins::measure
