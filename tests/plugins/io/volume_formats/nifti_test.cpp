#include "support/volume_files.hpp"

#include <nifti2_io.h>

namespace voxflow::test {
namespace {

/// Returns the header of two int16 voxels with a spacing of 2, 3 and 4, which has neither a qform nor an sform.
nifti_1_header plain_nifti() {
    nifti_1_header header{};
    header.sizeof_hdr = sizeof header;
    std::ranges::copy("n+1", header.magic);
    std::ranges::copy(std::array<short, 4>{3, 2, 1, 1}, header.dim);
    std::ranges::copy(std::array<float, 4>{1, 2, 3, 4}, header.pixdim);
    header.datatype = DT_INT16;
    header.bitpix = 16;
    header.vox_offset = 352;
    return header;
}

Loaded loaded_nifti(const nifti_1_header& header, const std::string& samples = "abcd",
                    const std::string& reading = "") {
    write_file("a.nii", packed(std::vector{header}) + std::string(4, '\0') + samples);
    return loaded("a.nii", reading);
}

TEST_CASE("NIfTI keeps every type and an oblique or sheared lattice") {
    const InScratchFolder here;
    for (const std::string name : {"a.nii", "a.NII.GZ", "b.hdr", "C.IMG", "d.img.gz"})
        check_round_trips(name, mirrored_directions);
    check_round_trips("a.nii", "(1,0,0) (0.5,1,0) (0,0.25,2)");
}

TEST_CASE("nifti_clib reads what we write") {
    const InScratchFolder here;
    write_sample_nrrd("a.nrrd", SampleType::int16, mirrored_directions);
    run(converter("a.nrrd", "a.nii.gz"));
    const std::unique_ptr<nifti_image, decltype(&nifti_image_free)> image(nifti_image_read("a.nii.gz", 1),
                                                                          nifti_image_free);
    REQUIRE(image != nullptr);
    CHECK(std::string(static_cast<const char*>(image->data), 120) == loaded("a.nrrd").samples);
    const std::array<Vec3, 4> ras{{{-0.3, -0.4, 0}, {-0.8, 0.6, 0}, {0, 0, 2.5}, {-5, 6, 7}}};
    for (const nifti_dmat44& form : {image->qto_xyz, image->sto_xyz})
        for (std::size_t column = 0; column < 4; ++column)
            CHECK(length(Vec3{form.m[0][column], form.m[1][column], form.m[2][column]} - ras[column]) < 1e-5);
}

TEST_CASE("a volume too long for NIfTI-1 becomes NIfTI-2") {
    const InScratchFolder here;
    write_file("a.raw", std::string(40000, 'a'));
    const auto report = run(converter("a.raw", "a.nii", ", 'size': [40000, 1, 1], 'type': 'uint8'"));
    check_words(report.node("out").warnings.at(0), {"NIfTI-2"});
    check_words(loaded("a.nii").header, {"sizes: 40000 1 1"});
    CHECK(loaded("a.nii").samples == read_file("a.raw"));
}

TEST_CASE("the place of a NIfTI volume") {
    const InScratchFolder here;
    nifti_1_header header = plain_nifti();
    CHECK(loaded_nifti(header).lies_at({{{2, 0, 0}, {0, 3, 0}, {0, 0, 4}, {}}}));

    header.qform_code = NIFTI_XFORM_SCANNER_ANAT;
    // This is a quarter turn about z.
    header.quatern_d = std::sqrt(0.5F);
    header.qoffset_x = 10;
    header.pixdim[0] = -1;
    const std::array<Vec3, 4> qform{{{0, -2, 0}, {3, 0, 0}, {0, 0, -4}, {-10, 0, 0}}};
    CHECK(loaded_nifti(header).lies_at(qform));
    CHECK(loaded_nifti(header, "abcd", ", 'space': 'ras'").lies_at({{{0, 2, 0}, {-3, 0, 0}, {0, 0, -4}, {10, 0, 0}}}));

    header.srow_x[0] = 2;
    header.srow_y[1] = 3;
    header.srow_z[2] = 4;
    header.srow_z[3] = 9;
    header.sform_code = NIFTI_XFORM_MNI_152;
    CHECK(loaded_nifti(header).lies_at(qform));
    check_words(loaded_nifti(header).warnings, {"the qform is used"});
    header.sform_code = NIFTI_XFORM_SCANNER_ANAT;
    CHECK(loaded_nifti(header).lies_at({{{-2, 0, 0}, {0, -3, 0}, {0, 0, 4}, {0, 0, 9}}}));
    header.xyzt_units = NIFTI_UNITS_METER | NIFTI_UNITS_SEC;
    CHECK(loaded_nifti(header).lies_at({{{-2000, 0, 0}, {0, -3000, 0}, {0, 0, 4000}, {0, 0, 9000}}}));
}

TEST_CASE("the samples of a NIfTI volume") {
    const InScratchFolder here;
    nifti_1_header header = plain_nifti();
    SUBCASE("big-endian") {
        swap_nifti_header(&header, 1);
        CHECK(loaded_nifti(header).samples == "badc");
    }
    SUBCASE("scaled") {
        header.scl_slope = 0.5;
        header.scl_inter = -1;
        CHECK(loaded_nifti(header, packed<std::int16_t>({-3, 8})).samples == packed<float>({-2.5, 3}));
    }
    SUBCASE("with a slope of zero, which turns scaling off") {
        header.scl_slope = 0;
        header.scl_inter = -1;
        CHECK(loaded_nifti(header, "abcd").samples == "abcd");
    }
    SUBCASE("after an extension") {
        header.vox_offset = 368;
        CHECK(loaded_nifti(header, "----------------abcd").samples == "abcd");
    }
    SUBCASE("of a time series") {
        header.dim[0] = 4;
        header.dim[4] = 2;
        CHECK(loaded_nifti(header, "abcdefgh", ", 'frame': 1").samples == "efgh");
        check_refusal("a.nii", "no frame 2", ", 'frame': 2");
    }
    SUBCASE("of an Analyze pair") {
        header.magic[0] = 0;
        header.vox_offset = 0;
        write_file("a.hdr", packed(std::vector{header}));
        write_file("a.img", "abcd");
        CHECK(loaded("a.img").samples == "abcd");
        REQUIRE(shell("gzip a.img").status == 0);
        CHECK(loaded("a.hdr").samples == "abcd");
        std::filesystem::remove("a.hdr");
        check_refusal("a.img.gz", "no a.hdr.gz beside it");
    }
}

TEST_CASE("what NIfTI cannot give is named") {
    const InScratchFolder here;
    const auto check = [](std::string_view words, void (*change)(nifti_1_header&)) {
        nifti_1_header header = plain_nifti();
        change(header);
        write_file("a.nii", packed(std::vector{header}) + std::string(99, '\0'));
        check_refusal("a.nii", words);
    };
    check("RGB24", [](auto& header) { header.datatype = DT_RGB24; });
    check("COMPLEX64", [](auto& header) { header.datatype = DT_COMPLEX64; });
    check("3 values for each voxel", [](auto& header) {
        header.dim[0] = 5;
        header.dim[5] = 3;
    });
    check("dim[2] is -1", [](auto& header) { header.dim[2] = -1; });
    check("9 axes", [](auto& header) { header.dim[0] = 9; });
    check("vox_offset", [](auto& header) { header.vox_offset = NAN; });
    check("not a NIfTI", [](auto& header) { header.sizeof_hdr = 1; });
    check("promises 4000 bytes", [](auto& header) { header.dim[3] = 1000; });
}

TEST_CASE("NIfTI cut at any length is refused") {
    const InScratchFolder here;
    write_sample_nrrd("a.nrrd", SampleType::uint8, mirrored_directions);
    for (const std::string name : {"a.nii", "a.nii.gz", "b.img"}) {
        run(converter("a.nrrd", name));
        check_every_cut(name, name);
    }
    // In a pair, the four bytes that announce extensions are optional.
    check_every_cut("b.hdr", "b.hdr", 4);
}

TEST_CASE("form chooses between the qform and the sheared sform of a tilted gantry") {
    const InScratchFolder here;
    nifti_1_header header = plain_nifti();
    header.srow_x[0] = 2;
    header.srow_y[1] = 3;
    header.srow_y[2] = 2;
    header.srow_z[2] = 4;
    header.sform_code = header.qform_code = NIFTI_XFORM_SCANNER_ANAT;
    const std::array<Vec3, 4> qform{{{-2, 0, 0}, {0, -3, 0}, {0, 0, 4}, {}}},
        sform{{{-2, 0, 0}, {0, -3, 0}, {0, -2, 4}, {}}};
    CHECK(loaded_nifti(header).lies_at(qform));
    check_words(loaded("a.nii").warnings, {"sheared", "\"form\""});
    for (const std::string form : {"qform", "sform"}) {
        const std::string reading = ", 'form': '" + form + "'";
        run(converter("a.nii", "b.nii", reading));
        for (const Loaded& chosen : {loaded("a.nii", reading), loaded("b.nii")}) {
            CHECK(chosen.lies_at(form == "qform" ? qform : sform));
            CHECK(chosen.warnings == "");
        }
    }
    check_refusal("b.nii", "no qform", ", 'form': 'qform'");
    loaded_nifti(plain_nifti());
    check_refusal("a.nii", "no sform", ", 'form': 'sform'");
}

} // namespace
} // namespace voxflow::test
