#include <voxflow/runtime/context.hpp>
#include <voxflow/runtime/file_choices.hpp>

namespace voxflow {
namespace {

std::string choices_in_words(const std::vector<FileChoices::Choice>& choices) {
    constexpr std::size_t most_listed = 12;
    std::string text;
    for (std::size_t index = 0; index < std::min(choices.size(), most_listed); ++index)
        text += fmt::format("{}\"{}\" ({})", index > 0 ? ", " : "", choices[index].value, choices[index].summary);
    return choices.size() > most_listed ? fmt::format("{} and {} more", text, choices.size() - most_listed) : text;
}

} // namespace

FileChoices numbered_choices(std::string parameter, double count) {
    FileChoices result{std::move(parameter)};
    if (count > 1000) result.choices.push_back({fmt::format("0 to {:.0f}", count - 1)});
    else if (count > 1)
        for (int number = 0; number < count; ++number) result.choices.push_back({std::to_string(number)});
    return result;
}

std::size_t chosen_index(const std::filesystem::path& path, const FileChoices& choices, std::string_view noun,
                         const std::optional<std::string>& wanted, std::size_t otherwise, Context& context) {
    const std::vector<FileChoices::Choice>& all = choices.choices;
    if (!wanted) {
        if (all.size() > 1)
            context.warn(fmt::format(R"({}: the {} "{}" is read; choose with "{}" among {})", path.string(), noun,
                                     all.at(otherwise).value, choices.parameter, choices_in_words(all)));
        return otherwise;
    }
    if (const auto named = std::ranges::find(all, *wanted, &FileChoices::Choice::value); named != all.end())
        return std::size_t(named - all.begin());
    for (std::size_t index = 0; index < all.size(); ++index)
        if (*wanted == std::to_string(index)) return index;
    throw Error("{}: there is no {} \"{}\"; it has {}", path.string(), noun, *wanted, choices_in_words(all));
}

std::uint64_t chosen_frame(const std::filesystem::path& path, std::uint64_t count, const VolumeReadOptions& options,
                           Context& context) {
    if (count > 1 && !options.frame)
        context.warn(fmt::format("{}: frame 0 of {} is read; choose with \"frame\"", path.string(), count));
    const auto frame = std::uint64_t(options.frame.value_or(0));
    if (frame >= count)
        throw Error("{}: there is no frame {}; the file has {}, counted from 0", path.string(), frame, count);
    return frame;
}

} // namespace voxflow
