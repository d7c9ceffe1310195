#include "images/tiff/stored_rows.hpp"
#include "plugins/images/tiff_files.hpp"

#include <numeric>

namespace voxflow::test {
namespace {

using plugins::images::DecodingPlan;
using plugins::images::TiffPage;
using Way = DecodingPlan::Way;

/// Returns the rows of all planes of a file's first page, decoded in this way.
std::string decoded_by(Way way, const std::string& path) {
    const File file = File::open(path);
    const TiffPage page{plugins::images::TiffSession(file)};
    const std::size_t planes = page.planar ? page.samples : 1, pixel_bytes = page.stride() * page.bits / 8;
    plugins::images::StoredRows stored(file, page, {way, way == Way::whole_cells ? page.cell_height : 5, 0}, 0, planes);
    std::vector<std::string> found(planes);
    for (std::uint32_t y = 0; y < page.height;) {
        const std::uint32_t rows = stored.read_slab(y);
        for (std::size_t plane = 0; plane < planes; ++plane)
            for (std::uint32_t row = 0; row < rows; ++row)
                for (std::uint32_t x = 0; x < page.width; x += page.cell_width)
                    found[plane] += as_text({stored.row(plane, x / page.cell_width, row),
                                             std::min(page.cell_width, page.width - x) * pixel_bytes});
        y += rows;
    }
    return std::accumulate(found.begin(), found.end(), std::string());
}

TEST_CASE("each way of decoding gives what libtiff gives for whole cells") {
    const InScratchFolder here;
    Random random(5);
    for (int round = 0; round < 150; ++round) {
        TiffFile file{.mode = between(random, 0, 1) == 0 ? "wl" : "wb",
                      .width = between(random, 1, 40),
                      .height = between(random, 1, 40),
                      .bits = 8 << between(random, 0, 3),
                      .channels = between(random, 1, 3),
                      .compression = round % 5 == 0 ? COMPRESSION_NONE : COMPRESSION_ADOBE_DEFLATE,
                      .planar = between(random, 0, 1) == 0,
                      .tile = 16 * between(random, 0, 1),
                      .strip_rows = between(random, 1, 50)};
        const int predictor =
            between(random, PREDICTOR_NONE, file.bits >= 32 ? PREDICTOR_FLOATINGPOINT : PREDICTOR_HORIZONTAL);
        file.more_fields = [&](TIFF* tiff, int) {
            if (round % 7 == 0) TIFFSetField(tiff, TIFFTAG_FILLORDER, FILLORDER_LSB2MSB);
            if (file.bits >= 32) TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
            if (file.compression != COMPRESSION_NONE) TIFFSetField(tiff, TIFFTAG_PREDICTOR, predictor);
        };
        file.write("a.tif", arbitrary_bytes(file.width * file.height * file.channels * file.bits / 8));
        INFO("round ", round);
        const std::string whole = decoded_by(Way::whole_cells, "a.tif");
        CHECK(bool(decoded_by(Way::streams, "a.tif") == whole));
        if (file.tile == 0) CHECK(bool(decoded_by(Way::scanlines, "a.tif") == whole));
    }
}

TEST_CASE("a stream finds damage anywhere in its cell") {
    const InScratchFolder here;
    TiffFile{.width = 8, .height = 8, .compression = COMPRESSION_ADOBE_DEFLATE, .strip_rows = 8}.write(
        "a.tif", arbitrary_bytes(64));
    const std::string whole = read_file("a.tif");
    // The strip follows the header of 8 bytes, and has some of deflate's own before the pixels.
    for (std::size_t place = 16; place < 16 + 64; ++place) {
        std::string damaged = whole;
        damaged[place] ^= 1;
        write_file("a.tif", damaged);
        check_words(error_of([] { decoded_by(Way::streams, "a.tif"); }), {"a.tif", "not a valid TIFF"});
    }
}

TEST_CASE("large cells are streamed, or else refused if they are past the memory limit") {
    const InScratchFolder here;
    TiffFile file{.compression = COMPRESSION_ADOBE_DEFLATE, .tile = 8208};
    file.write("deflate.tif", "ab");
    const File open = File::open("deflate.tif");
    CHECK(DecodingPlan::for_page(TiffPage(plugins::images::TiffSession(open)), 1).memory < 4 << 20);
    CHECK(loaded("deflate.tif").samples == "ab");

    file.compression = COMPRESSION_PACKBITS;
    file.write("packbits.tif", "ab");
    write_file("g.json", converter("packbits.tif", "a.raw"));
    check_words(shell("voxflow run g.json --memory 64M").err, {"packbits.tif", "--memory", "deflate"});
}

} // namespace
} // namespace voxflow::test
