#include "cli/command_line.hpp"

#include <boost/program_options.hpp>

#include <sstream>

namespace po = boost::program_options;

namespace voxflow::cli {
namespace {

using Words = std::vector<std::string>;

constexpr int max_threads = 4096;

po::options_description options() {
    po::options_description options("Options", 100);
    auto add = options.add_options();
    add("set", po::value<Words>()->value_name("NAME=VALUE"), "give a parameter of the pipeline; may be repeated");
    add("threads", po::value<int>()->value_name("N"), "use N threads (default: one for each core)");
    add("report", po::value<std::string>()->value_name("FILE"), "write times, facts and warnings as JSON");
    add("scratch", po::value<std::string>()->value_name("DIR"), "keep temporary data here (default: $TMPDIR or /tmp)");
    add("plugin-path", po::value<Words>()->value_name("DIR"), "look for plugins here first; may be repeated");
    add("quiet,q", "show no progress; warnings, errors and results remain");
    add("json", "with ops: print JSON");
    add("help,h", "show this text");
    add("version", "show the version");
    return options;
}

po::variables_map read_words(const Words& words) {
    po::options_description all = options();
    all.add_options()("word", po::value<Words>());
    po::positional_options_description positions;
    positions.add("word", -1);
    po::variables_map values;
    try {
        // No abbreviations: a later option could make one ambiguous.
        const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
        po::store(po::command_line_parser(words).options(all).positional(positions).style(style).run(), values);
    } catch (const po::unknown_option& error) {
        Words names;
        for (const auto& option : all.options()) names.push_back("--" + option->long_name());
        throw Error("there is no option {}{}", error.get_option_name(),
                    detail::suggestion(error.get_option_name(), names));
    } catch (const po::error& error) {
        throw Error("{}", error.what());
    }
    return values;
}

} // namespace

CommandLine CommandLine::parse(const Words& words) {
    const po::variables_map values = read_words(words);
    const auto has = [&](const char* name) { return values.count(name) > 0; };
    const auto list = [&](const char* name) { return has(name) ? values[name].as<Words>() : Words(); };
    const Words plain = list("word");

    CommandLine line;
    line.command = has("help") ? "help" : has("version") ? "version" : plain.empty() ? "" : plain.front();
    if (line.command == "help" || line.command == "version") return line;
    const Words commands{"run", "check", "ops"};
    if (line.command.empty()) throw Error("a command is needed\n\n{}", usage());
    if (std::ranges::find(commands, line.command) == commands.end())
        throw Error("voxflow has no command \"{}\"{}", line.command,
                    detail::suggestion_or_list(line.command, commands));
    if (plain.size() > 2)
        throw Error("\"{}\" is one word too many; a parameter is given as --set NAME=VALUE", plain[2]);
    if (plain.size() == 2) line.subject = plain[1];
    if (!line.subject && line.command != "ops") throw Error("{0} needs a pipeline: voxflow {0} GRAPH", line.command);

    for (const std::string& setting : list("set")) {
        const std::size_t equals = setting.find('=');
        if (equals == std::string::npos) throw Error("--set takes NAME=VALUE, not \"{}\"", setting);
        line.settings.push_back({setting.substr(0, equals), setting.substr(equals + 1)});
    }
    for (const std::string& folder : list("plugin-path")) line.plugin_path.emplace_back(folder);
    if (has("report")) line.report = values["report"].as<std::string>();
    if (has("scratch")) line.scratch = values["scratch"].as<std::string>();
    if (has("scratch") && !std::filesystem::is_directory(line.scratch))
        throw Error("--scratch: {} is no folder", line.scratch.string());
    if (has("threads")) line.threads = values["threads"].as<int>();
    if (has("threads") && (line.threads < 1 || line.threads > max_threads))
        throw Error("--threads takes a number from 1 to {}, not {}", max_threads, line.threads);
    line.quiet = has("quiet");
    line.json = has("json");
    return line;
}

std::string CommandLine::usage() {
    std::ostringstream text;
    text << "voxflow runs JSON pipelines of operators over meshes and volumes.\n\n"
            "  voxflow run GRAPH      check the pipeline, then run it\n"
            "  voxflow check GRAPH    only check it, and list every fault\n"
            "  voxflow ops [NAME]     list the operators, or explain one\n\n"
            "GRAPH is a file, - for standard input, or the name of a shipped graph.\n\n"
         << options() << "\nExit status: 0 done, 1 a node failed, 2 bad usage or pipeline, 130 interrupted.";
    return text.str();
}

} // namespace voxflow::cli
