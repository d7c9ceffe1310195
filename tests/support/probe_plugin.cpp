#include <voxflow/storage/field.hpp>
#include <voxflow/storage/shared_output.hpp>
#include <voxflow/voxflow.hpp>

#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <mutex>
#include <set>
#include <thread>

using namespace voxflow;
using namespace std::chrono_literals;

namespace {

/// This is a value type of the plugin's own, whose copies are counted.
struct Token {
    static constexpr std::string_view type_name = "token";
    std::shared_ptr<int> life;
};

void declare_token(Operator& op) {
    op.input<std::optional<Token>>("before", "");
    auto result = op.output<Token>("token", "");
    op.fact("alive", "tokens that existed when the node began");
    op.fact("serial", "how many had been made");
    op.run([=](Context& context) {
        static const auto life = std::make_shared<int>();
        context.fact("alive", life.use_count() - 1);
        context.fact("serial", (*life)++);
        context.set(result, Token{life});
    });
}

void declare_drain(Operator& op) {
    op.sink();
    auto tokens = op.input<std::vector<Token>>("tokens", "");
    op.fact("count", "");
    op.run([=](Context& context) { context.fact("count", context[tokens].size()); });
}

void declare_meet(Operator& op) {
    op.sink();
    op.run([](Context&) {
        static std::atomic<int> arrived = 0;
        const int pair = arrived++ / 2;
        for (int tries = 0; arrived < 2 * pair + 2; ++tries) {
            if (tries == 20000) throw Error("the other node never came");
            std::this_thread::sleep_for(1ms);
        }
    });
}

void declare_misbehave(Operator& op) {
    auto how = op.param<std::string>("how", "");
    auto result = op.output<Volume>("volume", "");
    op.run([=](Context& context) {
        const std::string way = context[how];
        if (way == "throw") throw std::logic_error("broken");
        if (way == "throw anything") throw 7;
        if (way == "undeclared fact") context.fact("surprise", 1);
        if (way == "no output") return;
        context.set(result, Volume::recipe(
                                {Box::of_size({600, 9, 300})}, Kind::scalar, SampleType::uint8, [way](const Box& box) {
                                    if (way == "throw later" || (way == "throw at the top" && box.max.z == 299))
                                        throw Error("a bad brick");
                                    return Block::filled(way == "wrong box" ? box.grown(1) : box, SampleType::uint8, 1);
                                }));
    });
}

/// Writes part of a file, says so, and then waits, either checking for cancellation or not.
void declare_stall(Operator& op) {
    auto path = op.param<OutputPath>("path", "");
    auto listens = op.param<bool>("listens", "");
    op.run([=](Context& context) {
        context.create(context[path]).append("half");
        context.warn("stalling");
        for (;; std::this_thread::sleep_for(5ms))
            if (context[listens]) context.progress(0.5);
    });
}

/// Gives a volume without voxels, as an empty VDB file does.
void declare_nothing(Operator& op) {
    auto result = op.output<Volume>("volume", "");
    op.run([=](Context& context) { context.set(result, Volume::resident(Block({}, SampleType::float32), Kind::sdf)); });
}

/// Has the process killed, as by kill -9, in the middle of the write that passes `ulimit -f`.
void declare_doom(Operator& op) {
    op.sink();
    op.check([](const Arguments&) { std::signal(SIGXFSZ, [](int) { std::raise(SIGKILL); }); });
    op.run([](Context&) {});
}

/// Stirs a volume with each kind of pass over fields, so that a sample or a sum in the wrong place shows in the result.
void declare_stir(Operator& op) {
    auto volume = op.input<Volume>("volume", "");
    auto result = op.output<Volume>("volume", "");
    op.run([=](Context& context) {
        const BrickPlan plan = plan_pieces(context[volume].bounds());
        const auto samples_of = [](Block& block) {
            block = block.dense();
            return std::span(reinterpret_cast<float*>(block.writable_bytes().data()), block.bytes().size() / 4);
        };
        Field sums = Field::of(context[volume], plan);
        sums.update_along({2, 0, 1}, [&](int, std::span<Block> run) {
            float carried = 0;
            for (Block& block : run) {
                for (float& sample : samples_of(block)) sample += carried;
                carried = samples_of(block).back() / 2;
            }
        });
        Field values = Field::of(sums.volume(), plan, {.halo = {2, EdgeRule::repeat}});
        double total = 0;
        for (int round = 0; round < 3; ++round)
            total += values.update(
                [&](const Brick& brick, Block& block) {
                    const Brick& far = plan[plan.size() - 1 - brick.index];
                    double sum = sums.piece(far).at(far.box.min);
                    for (float& sample : samples_of(block)) sample += float(sum = sum * 0.999 + sample) * 1e-3F;
                    return sum / 3;
                },
                [&](const Brick& brick) { return (brick.index + std::size_t(round)) % 4 != 0; });
        total += visit_pieces(plan, [&](const Brick& brick) { return values.piece(brick).at(brick.box.grown(2).max); });
        context.say(fmt::format("{:a}", total));
        context.set(result, values.volume());
    });
}

/// The operator `costly` gives a mask whose voxels are slow to make, and counts them here. `made` tells the count.
std::atomic<std::int64_t> voxels_made = 0;

void declare_costly(Operator& op) {
    auto result = op.output<Volume>("volume", "");
    op.run([=](Context& context) {
        voxels_made = 0;
        context.set(result,
                    Volume::recipe({Box::of_size({8, 8, 400})}, Kind::mask, SampleType::bit,
                                   [](const Box& box) {
                                       std::this_thread::sleep_for(2ms);
                                       voxels_made += box.count();
                                       return Block::filled(box, SampleType::bit, box.min.z % 16 == 0 ? 1 : 0).dense();
                                   },
                                   {{8, 8, 8}}));
    });
}

/// Goes over its input several times, and tells the runtime nothing of that.
void declare_revisit(Operator& op) {
    op.sink();
    auto volume = op.input<Volume>("volume", "");
    op.fact("on", "summed over all passes");
    op.run([=](Context& context) {
        std::int64_t on = 0;
        for (int pass = 0; pass < 3; ++pass)
            reduce_bricks(
                {context[volume]}, {}, [](const Box&, std::span<const Block> in) { return count_on(in[0]); },
                [&](std::int64_t part) { on += part; });
        context.fact("on", on);
    });
}

/// Gives a volume whose samples are their z index, and counts them as `costly` does.
void declare_ramp(Operator& op) {
    auto size = op.param<Index3>("size", "");
    auto result = op.output<Volume>("volume", "");
    op.run([=](Context& context) {
        voxels_made = 0;
        const auto make = [](const Box& box) {
            voxels_made += box.count();
            Block block(box, SampleType::uint16);
            for_each_row(box, [&](int y, int z) { std::ranges::fill(block.writable_row<std::uint16_t>(y, z), z); });
            return block;
        };
        context.set(result, Volume::recipe({Box::of_size(context[size])}, Kind::scalar, SampleType::uint16, make));
    });
}

void declare_shift(Operator& op) {
    auto volume = op.input<Volume>("volume", "");
    auto voxels = op.param<std::int64_t>("voxels", "");
    auto result = op.output<Volume>("volume", "");
    op.run([=](Context& context) {
        const Index3 step{0, 0, int(context[voxels])};
        context.set(result,
                    map_bricks({context[volume]}, {.type = SampleType::uint16, .halo = {step, EdgeRule::repeat}},
                               [step](const Box& box, std::span<const Block> in) {
                                   return in[0].moved_to(in[0].box().min - step).reframed(box);
                               }));
    });
}

/// Fills so much memory in one of several ways, and holds it for a moment. It never checks whether it should stop.
void declare_glutton(Operator& op) {
    op.sink();
    auto way = op.param<std::string>("way", "").one_of({"one block", "large blocks", "small blocks", "malloc"});
    auto mebibytes = op.param<std::int64_t>("mebibytes", "");
    op.run([=](Context& context) {
        const auto total = std::size_t(context[mebibytes]) << 20;
        const std::size_t size = context[way] == "one block" ? total : context[way] == "small blocks" ? 4096 : 1 << 20;
        std::vector<std::shared_ptr<char>> blocks;
        for (const bool in_c = context[way] == "malloc"; blocks.size() < total / size;) {
            if (in_c) blocks.emplace_back(static_cast<char*>(std::malloc(size)), std::free);
            else
                blocks.emplace_back(static_cast<char*>(operator new(size)),
                                    [](char* block) { operator delete(block); });
            std::memset(blocks.back().get(), 1, size);
        }
        std::this_thread::sleep_for(200ms);
    });
}

void declare_made(Operator& op) {
    op.sink();
    op.input<std::vector<Table>>("after", "");
    op.fact("voxels", "");
    op.run([](Context& context) { context.fact("voxels", voxels_made.load()); });
}

void declare_sum(Operator& op) {
    auto volumes = op.input<std::vector<Volume>>("volumes", "").of_kind({Kind::scalar});
    auto result = op.output<Volume>("volume", "");
    op.run([=](Context& context) {
        context.set(result, map_bricks(context[volumes], {}, [](const Box& box, std::span<const Block> in) {
                        Block sum = Block::filled(box, SampleType::float32, 0).dense();
                        for (const Block& block : in)
                            for_each_voxel(box, [&](Index3 at) {
                                sum.writable_row<float>(at.y, at.z)[at.x - box.min.x] += float(block.at(at));
                            });
                        return sum;
                    }));
    });
}

/// Reports its parameters as facts.
void declare_echo(Operator& op) {
    op.sink();
    auto flag = op.param<bool>("flag", "").or_default(false);
    auto count = op.param<std::int64_t>("count", "").at_least(0).or_default(0);
    auto number = op.param<double>("number", "").or_default(0);
    auto text = op.param<std::string>("text", "").or_default("");
    auto vector = op.param<Vec3>("vector", "").or_default(0);
    auto words = op.param<std::vector<std::string>>("words", "").or_default(Datum::List{});
    auto cells = op.param<std::vector<Index3>>("cells", "").or_default(Datum::List{});
    for (const char* name : {"flag", "count", "number", "text", "vector", "words", "cells"}) op.fact(name, "");
    op.run([=](Context& context) {
        const auto list = [](const auto& items) { return Datum::List(items.begin(), items.end()); };
        context.fact("flag", context[flag]);
        context.fact("count", context[count]);
        context.fact("number", context[number]);
        context.fact("text", context[text]);
        context.fact("vector", context[vector]);
        context.fact("words", list(context[words]));
        context.fact("cells", list(context[cells]));
    });
}

/// Calls each method of the context that changes something, from all threads at once.
void declare_chatter(Operator& op) {
    op.sink();
    auto steps = op.param<std::int64_t>("steps", "");
    op.fact("even", "");
    op.fact("odd", "");
    op.run([=](Context& context) {
        parallel_for(std::size_t(context[steps]), [&](std::size_t step) {
            const std::string name = fmt::format("{}.txt", step);
            std::this_thread::sleep_for(100us);
            context.say(name);
            context.fact(step % 2 == 0 ? "even" : "odd", step);
            context.depends_on("in_" + name);
            context.create(name).append(name);
            context.warn(name);
        });
    });
}

/// Fills a store with entries of 128 KiB, and reads each several times, in a scattered order and from all threads.
void declare_hoard(Operator& op) {
    op.sink();
    auto entries = op.param<std::int64_t>("entries", "");
    op.fact("made", "how many entries were made");
    op.fact("wrong", "how many were read with the wrong content");
    op.run([=](Context& context) {
        const auto count = std::size_t(context[entries]);
        const auto content = [](std::size_t index) { return std::string(128 << 10, char(index)); };
        std::atomic<int> made = 0, wrong = 0;
        const auto store = context.store(count, [&](std::size_t index) {
            ++made;
            return content(index);
        });
        parallel_for(3 * count, [&](std::size_t step) {
            const std::size_t index = step < count ? step : scrambled(step) % count;
            wrong += *store[index] == content(index) ? 0 : 1;
        });
        context.fact("made", made.load());
        context.fact("wrong", wrong.load());
    });
}

/// Counts the threads that take part in a parallel loop within a recipe, below so many further recipes.
void declare_crowd(Operator& op) {
    op.sink();
    auto depth = op.param<std::int64_t>("depth", "");
    op.fact("threads", "");
    op.run([=](Context& context) {
        std::mutex mutex;
        std::set<std::thread::id> seen;
        const Box one = Box::of_size({1, 1, 1});
        Volume volume = Volume::recipe({one}, Kind::mask, SampleType::bit, [&](const Box& box) {
            parallel_for(200, [&](std::size_t) {
                std::this_thread::sleep_for(200us);
                const std::lock_guard lock(mutex);
                seen.insert(std::this_thread::get_id());
            });
            return Block(box, SampleType::bit);
        });
        for (std::int64_t level = 0; level < context[depth]; ++level)
            volume = Volume::recipe({one}, Kind::mask, SampleType::bit,
                                    [volume](const Box& box) { return volume.read(box); });
        volume.read(one);
        context.fact("threads", seen.size());
    });
}

/// Runs a line of shell in the middle of a run, and hands its volume on.
void declare_meddle(Operator& op) {
    auto volume = op.input<Volume>("volume", "");
    auto line = op.param<std::string>("line", "");
    auto result = op.output<Volume>("volume", "");
    op.run([=](Context& context) {
        if (std::system(context[line].c_str()) != 0) throw Error("the line has failed");
        context.set(result, context[volume]);
    });
}

/// Makes a file an input in any of the ways that a reader has, and gives a volume of one voxel.
void declare_peek(Operator& op) {
    op.param<std::optional<InputPath>>("path", "");
    auto named = op.param<std::optional<std::string>>("named", "");
    auto opened = op.param<std::optional<std::string>>("opened", "");
    auto result = op.output<Volume>("volume", "");
    op.run([=](Context& context) {
        if (const auto path = context[named]) context.depends_on(*path);
        if (const auto path = context[opened]) File::open(*path);
        context.set(result, Volume::resident(Block(Box::of_size({1, 1, 1}), SampleType::uint8), Kind::scalar));
    });
}

bool is_rank(std::string_view rank) {
    const char* own = std::getenv("OMPI_COMM_WORLD_RANK");
    return own != nullptr && own == rank;
}

/// Gives a volume whose slices hold their numbers. They come from a store whose function holds the token.
void declare_keep(Operator& op) {
    auto token = op.input<Token>("token", "");
    auto result = op.output<Volume>("volume", "");
    op.run([=](Context& context) {
        const Box bounds = Box::of_size({1, 1, 20});
        const auto numbers = context.store(20, [held = context[token]](std::size_t index) { return index; });
        reduce_bricks(
            BrickPlan(bounds, {1, 1, 1}), [&](const Brick& brick) { return *numbers[brick.index]; },
            [](std::size_t) {});
        context.set(
            result, Volume::recipe({bounds}, Kind::scalar, SampleType::uint8, [numbers](const Box& box) {
                Block block(box, SampleType::uint8);
                for_each_voxel(box, [&](Index3 at) { block.fill({at, at}, double(*numbers[std::size_t(at.z)])); });
                return block;
            }));
    });
}

/// Makes a global step on the second rank alone.
void declare_stray(Operator& op) {
    op.sink();
    op.run([](Context&) {
        if (is_rank("1"))
            reduce_bricks(
                BrickPlan(Box::of_size({1, 1, 1}), {1, 1, 1}), [](const Brick&) { return 0; }, [](int) {});
    });
}

/// Takes so many of the process's descriptors that a new output needs a name.
void use_up_descriptors() {
    const rlimit limit{256, 256};
    setrlimit(RLIMIT_NOFILE, &limit);
    for (int descriptor = 0; descriptor >= 0 && descriptor < 224;) descriptor = dup(STDERR_FILENO);
}

/// Has all ranks write the alphabet together, and meets with some trouble on the way.
void declare_alphabet(Operator& op) {
    auto path = op.param<OutputPath>("path", "");
    auto trouble = op.param<std::string>("trouble", "");
    op.writes_shares([](const Arguments&) { return true; });
    op.run([=](Context& context) {
        const auto strikes = [&](std::string_view way, std::string_view rank) {
            return context[trouble].find(way) != std::string::npos && is_rank(rank);
        };
        if (strikes("named", "0")) use_up_descriptors();
        const File& file = context.create(context[path]);
        rlimit usual{};
        getrlimit(RLIMIT_NOFILE, &usual);
        const rlimit few{rlim_t(file.descriptor()), usual.rlim_max};
        if (strikes("no descriptors", "1")) setrlimit(RLIMIT_NOFILE, &few);
        if (strikes("error on the first", "0") || strikes("error on the second", "1")) throw Error("some trouble");
        write_shares(file, {26, 26, nullptr}, [&](const File& shared, std::size_t begin, std::size_t end) {
            setrlimit(RLIMIT_NOFILE, &usual);
            if (strikes("killed", "0")) std::raise(SIGKILL);
            if (strikes("error within", "1")) throw Error("some trouble");
            for (std::size_t letter = begin; letter < end; ++letter)
                shared.write_at(letter, std::string(1, char('a' + letter)));
        });
    });
}

/// Writes the options that it was given. It cannot read, and it refuses doubles.
MeshFormat note_format() {
    MeshFormat format;
    format.write_with = [](const Mesh&, const std::filesystem::path& path, const MeshWriteOptions& options,
                           Context& context) { context.create(path).append(options.ascii ? "text" : "binary"); };
    format.check_writing = [](const std::filesystem::path& path, const MeshWriteOptions& options) {
        if (options.precision == MeshWriteOptions::Precision::doubles)
            throw Error("{}: a note has no doubles", path.string());
    };
    return format;
}

} // namespace

VOXFLOW_PLUGIN("probe", "0.1", operation("ramp", declare_ramp), operation("shift", declare_shift),
               operation("glutton", declare_glutton), operation("revisit", declare_revisit),
               operation("token", declare_token), operation("drain", declare_drain), operation("meet", declare_meet),
               operation("misbehave", declare_misbehave), operation("stall", declare_stall),
               operation("costly", declare_costly), operation("made", declare_made), operation("sum", declare_sum),
               operation("echo", declare_echo), operation("doom", declare_doom), operation("nothing", declare_nothing),
               operation("chatter", declare_chatter), operation("hoard", declare_hoard),
               operation("crowd", declare_crowd), operation("meddle", declare_meddle), operation("peek", declare_peek),
               operation("keep", declare_keep), operation("stray", declare_stray),
               operation("alphabet", declare_alphabet), operation("stir", declare_stir),
               file_format(std::array{".note", ".memo", ".own.off"}, note_format))
