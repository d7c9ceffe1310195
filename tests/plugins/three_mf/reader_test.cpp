#include "plugins/three_mf/packages.hpp"

namespace voxflow::test {
namespace {

/// Returns the mesh of a tetrahedron whose volume is 1, with more attributes on its first triangle and more triangles.
std::string tetrahedron(std::string_view attributes = "", std::string_view triangles = "") {
    return fmt::format(
        R"(<mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="+1" y="0" z="0"/><vertex z='0' y=' 2 ' x='0'/>
        <vertex x="0" y="0" z=".3E1"/></vertices><triangles><triangle v1="0" v2="2" v3="1" {}/><triangle v1="0" v2="1" v3="3"/>
        <triangle v1="1" v2="2" v3="3"/><triangle v1="0" v2="3" v3="2"/>{}</triangles></mesh>)",
        attributes, triangles);
}

std::string object_of(int id, std::string_view content, std::string_view attributes = "") {
    return fmt::format(R"(<object id="{}" {}>{}</object>)", id, attributes, content);
}

std::string components_of(std::initializer_list<int> ids) {
    std::string text = "<components>";
    for (const int id : ids) text += fmt::format(R"(<component objectid="{}"/>)", id);
    return text + "</components>";
}

std::string model_of(std::string_view resources, std::string_view build = R"(<item objectid="1"/>)",
                     std::string_view attributes = "") {
    return fmt::format("<?xml version=\"1.0\"?>\n<model {}><resources>{}</resources><build>{}</build></model>",
                       attributes, resources, build);
}

ReadPackage read_model(const std::string& model) { return read_package(archive_of({{"3D/3dmodel.model", model}})); }

void check_refused(const std::string& model, std::string_view words) {
    check_words(error_of([&] { read_model(model); }), {words});
}

TEST_CASE("3MF units become millimetres, and mirrored components still face outwards") {
    const std::string pair =
        R"(<components><component objectid="1"/><component objectid="1" transform="0 1 0 1 0 0 0 0 1 4 0 0"/></components>)";
    for (const auto& [unit, size] :
         {std::pair("micron", 1e-3), std::pair("millimeter", 1.0), std::pair("centimeter", 10.0),
          std::pair("inch", 25.4), std::pair("foot", 304.8), std::pair("meter", 1e3)}) {
        const ReadPackage read = read_model(model_of(object_of(2, pair) + object_of(1, tetrahedron()),
                                                     R"(<item objectid="2" transform="0 1 0 -1 0 0 0 0 2 0 0 1"/>)",
                                                     fmt::format("unit='{}'", unit)));
        CHECK((read.mesh.unit() == LengthUnit::mm && read.warnings.empty() && read.mesh.layout().groups.empty()));
        CHECK(volume_in(read.mesh.whole()) / std::pow(size, 3) == Approx(4));
        CHECK(length(read.mesh.extent().min / size - Vec3{-2, 0, 1}) +
                  length(read.mesh.extent().max / size - Vec3{0, 6, 7}) <
              1e-9);
    }
}

TEST_CASE("a project of Bambu Studio has its objects in other parts, and their names and roles in its settings") {
    const std::string production =
        R"(xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06" requiredextensions="p")";
    const std::string root = model_of(
        object_of(2, R"(<components><component p:path="/3D/Objects/H%C3%A4kchen 1.model" objectid="1"/>
            <component p:path="/3D/Objects/Häkchen 1.model" objectid="1"/><component p:path="/3d/objects/häkchen 1.model" objectid="3"/></components>)") +
            object_of(4, R"(<components><component p:path="/3D/Objects/object_2.model" objectid="1"/></components>)"),
        R"(<item objectid="2" printable="1"/><item objectid="4"/><item objectid="4" transform="1 0 0 0 1 0 0 0 1 9 0 0"/>)",
        production);
    const ReadPackage read = read_package(archive_of(
        {{"_rels/.rels", R"(<Relationships><Relationship Target="/Metadata/none.png" Type="x/thumbnail"/>
            <Relationship Target="/3D/plate.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>)"},
         {"3D/plate.model", root},
         {"3D/Objects/Häkchen 1.model",
          model_of(object_of(1, tetrahedron("paint_color='4'")) + object_of(3, tetrahedron()), "", production)},
         {"3D/Objects/object_2.model", model_of(object_of(1, tetrahedron()), "", "unit='centimeter'")},
         {"Metadata/model_settings.config", R"(<config><object id="2"><metadata key="name" value="H&#228;kchen"/>
            <part id="1" subtype="normal_part"><metadata key="name" value="stem"/></part><part id="1" subtype="negative_part"/>
            <part id="3" subtype="normal_part"><metadata key="name" value="tip"/></part></object>
            <object id="4"><metadata key="name" value="peg"/></object><plate><metadata key="name" value="no"/></plate></config>)"}}));
    CHECK(object_names(read.mesh) == "Häkchen peg peg ");
    CHECK(volume_in(read.mesh.whole()) == Approx(2002));
    CHECK(read.mesh.whole().group("tip", Domain::face)->members == std::vector<std::size_t>{4, 5, 6, 7});
    CHECK(read.mesh.whole().group("peg", Domain::face)->members.size() == 8);
    check_words(read.warnings, {"negative volumes", "painted"});
}

TEST_CASE("a project of Cura has loose triangles, and the roles of its objects in their metadata") {
    const std::array<Vec3, 4> points{{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}}};
    std::string loose = "<mesh><vertices>";
    for (const std::size_t vertex : {0U, 2U, 1U, 0U, 1U, 3U, 1U, 2U, 3U, 0U, 3U, 2U})
        loose += fmt::format("<vertex x='{}' y='{}' z='{}'/>", points[vertex].x, points[vertex].y, points[vertex].z);
    loose += "</vertices><triangles>";
    for (int first = 0; first < 12; first += 3)
        loose += fmt::format("<triangle v1='{}' v2='{}' v3='{}'/>", first, first + 1, first + 2);
    loose += "</triangles></mesh>";
    const auto with_setting = [](std::string_view key, std::string_view value) {
        return fmt::format("<metadatagroup><metadata name='cura:{}' type='xs:string'>{}</metadata>"
                           "<metadata name='cura:meshfix'>True</metadata></metadatagroup>",
                           key, value);
    };
    const ReadPackage read = read_model(
        model_of(object_of(1, with_setting("infill_mesh", "False") + loose + components_of({2, 3})) +
                     object_of(2, with_setting("anti_overhang_mesh", "True") + tetrahedron()) +
                     object_of(3, tetrahedron() + with_setting("cutting_mesh", "\n True\n")) +
                     object_of(4, tetrahedron() + "<settings><setting key='support_mesh'>True</setting></settings>"),
                 "<item objectid='1'/><item objectid='4'/>"));
    CHECK(read.mesh.counts().vertices == 4);
    CHECK(pairs_up(read.mesh.whole()));
    CHECK(volume_in(read.mesh.whole()) == Approx(1));
    check_words(read.warnings, {"modifiers"});
}

TEST_CASE("an item that a slicer would not print is read with a warning") {
    const ReadPackage read = read_model(model_of(object_of(1, tetrahedron()), "<item objectid='1' printable='0'/>"));
    CHECK(read.mesh.counts().faces == 4);
    check_words(read.warnings, {"not printable"});
}

TEST_CASE("a project of PrusaSlicer has its modifiers among the triangles of an object") {
    const ReadPackage read = read_package(archive_of(
        {{"3D/3dmodel.model",
          model_of(object_of(1, tetrahedron("slic3rpe:custom_seam='4'", R"(<triangle v1="0" v2="1" v3="2"/>)")) +
                       object_of(2, components_of({1})),
                   R"(<item objectid="1"/><item objectid="2"/>)")},
         {"Metadata/Slic3r_PE_model.config",
          R"(<config><object id="1"><metadata type="object" key="name" value="foot.stl"/>
            <volume firstid="0" lastid="3"><metadata key="name" value="x"/><metadata key="volume_type" value="ModelPart"/></volume>
            <volume firstid="4" lastid="4"><metadata key="volume_type" value="SupportBlocker"/></volume></object></config>)"}}));
    CHECK((object_names(read.mesh) == "foot.stl foot.stl " && pairs_up(read.mesh.whole())));
    check_words(read.warnings, {"modifiers"});
}

TEST_CASE("3MF materials, colours and UVs come from the object, from a triangle or from layers") {
    const std::string groups = R"(<basematerials id="5"><base name="PLA" displaycolor="#FF000033"/></basematerials>
        <m:colorgroup id="6"><m:color color="#0000ff"/><m:color color="#00FF00FF"/></m:colorgroup>
        <m:texture2dgroup id="7"><m:tex2coord u="0.5" v="2"/></m:texture2dgroup>
        <m:multiproperties id="8" pids="5 6 7"><m:multi pindices="0 1"/></m:multiproperties>)";
    const auto with = [&](std::string_view of_object, std::string_view of_triangle) {
        return read_model(model_of(groups + object_of(1, tetrahedron(of_triangle), of_object)));
    };
    const Mesh plastic = with("pid='5' pindex='0'", "").mesh;
    CHECK(plastic.description().materials == std::vector<MeshDescription::Material>{{"PLA", "PLA", {{1, 0, 0, 0.2}}}});
    CHECK(plastic.whole().groups.at(0).members.size() == 4);

    const MeshData flat = with("pid='6' pindex='0'", "p1='1'").mesh.whole();
    CHECK(flat.attribute("color", Domain::face)->values ==
          std::vector<double>{0, 1, 0, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1});
    const MeshData shaded = with("", "pid='6' p1='0' p2='1' p3='0'").mesh.whole();
    CHECK(std::ranges::equal((*shaded.attribute("color", Domain::corner))[1], std::array{0, 1, 0, 1}));
    const MeshData layered = with("pid='8'", "").mesh.whole();
    CHECK((layered.attribute("color", Domain::vertex)->values[1] == 1 &&
           layered.attribute("uv", Domain::corner)->values[1] == 2 && layered.groups.size() == 1));
    for (const char* wrong : {"pid='6' p1='2'", "pid='9' p1='0'", "pid='8' p1='1'"})
        check_words(with("", wrong).warnings, {"the file lacks"});
    check_words(read_model(model_of("<m:texture2d id='9' path='/a.png'/>" + object_of(1, tetrahedron()))).warnings,
                {"textures"});
}

TEST_CASE("3MF warns of what it leaves out") {
    const ReadPackage read = read_model(model_of(
        object_of(1, tetrahedron("", R"(<triangle v1="0" v2="0" v3="1"/>)") + "<mesh><b:beamlattice/></mesh>")));
    CHECK(pairs_up(read.mesh.whole()));
    check_words(read.warnings, {"vertex twice", "beams"});
    check_words(read_model(model_of(object_of(1, tetrahedron()), "")).warnings, {"places none"});
}

TEST_CASE("a faulty 3MF model is refused, with its part and line where that helps") {
    check_refused(model_of(object_of(1, tetrahedron("", R"(<triangle v1="0" v2="4" v3="1"/>)"))),
                  "3D/3dmodel.model:4: a triangle uses vertex 4");
    check_refused(model_of(object_of(1, tetrahedron("", R"(<triangle v1="0" v2="-1"/>)"))), "whole number");
    for (const char* number : {"1,5", "nan", "1e999", ""})
        check_refused(
            model_of(object_of(1, fmt::format(R"(<mesh><vertices><vertex x="{}"/></vertices></mesh>)", number))),
            "finite number");
    check_refused(model_of(""), "object 1");
    check_refused(model_of(object_of(1, "") + object_of(1, "")), "two objects");
    check_refused(model_of("", R"(<item objectid="1" transform="1 0 0"/>)"), "needs 12");
    check_refused(model_of("", R"(<item objectid="1" p:path="/../other.model"/>)"), "lacks the model");
    check_refused(model_of("", "", "unit='cubit'"), "cubit");
    check_refused(model_of("", "", "xmlns:b='x/beamlattice/2017/02' requiredextensions='b'"), "beamlattice");
    check_refused("<html/>", "no 3MF model");
    check_refused("<model><resources></model>", "no valid XML");
}

TEST_CASE("a small 3MF file cannot ask for endless work") {
    check_refused(model_of(object_of(1, components_of({2})) + object_of(2, components_of({1}))), "component of itself");
    const auto chain = [](int length, bool doubles, const std::string& end) {
        std::string objects = object_of(length, end);
        for (int id = 1; id < length; ++id)
            objects += object_of(id, doubles ? components_of({id + 1, id + 1}) : components_of({id + 1}));
        return model_of(objects);
    };
    check_refused(chain(60, true, tetrahedron()), "past the limit");
    CHECK(read_model(chain(60, true, "")).mesh.counts().faces == 0);
    CHECK(read_model(chain(65, false, tetrahedron())).mesh.counts().faces == 4);
    check_refused(chain(5000, false, tetrahedron()), "limit of 64");
    check_refused("<!DOCTYPE model [<!ENTITY a 'aaaa'>]><model/>", "DOCTYPE");
    std::string nested = "<model>";
    while (nested.size() < 9000) nested += "<a>";
    check_refused(nested, "limit of 256");
    check_refused(fmt::format("<model>{}</model>", std::string(17 << 20, ' ')), "limit of 16 MiB");

    std::string boastful = archive_of({{"3D/3dmodel.model", model_of("")}});
    boastful[boastful.find("PK\1\2") + 27] = 0x7f;
    check_words(error_of([&] { read_package(boastful); }), {"would unpack"});
}

TEST_CASE("a 3MF file that is cut or has a wrong byte is refused, or reads as before") {
    for (const bool as_zip64 : {false, true}) {
        const std::string whole = archive_of({{"3D/3dmodel.model", model_of(object_of(1, tetrahedron()))}}, as_zip64);
        const MeshData expected = read_package(whole).mesh.whole();
        for (std::size_t at = 0; at < whole.size(); ++at) {
            CHECK(!error_of([&] { read_package(whole.substr(0, at)); }).empty());
            std::string damaged = whole;
            damaged[at] = char(damaged[at] ^ 0x11);
            MeshData found = expected;
            error_of([&] { found = read_package(damaged).mesh.whole(); });
            CHECK((found.points == expected.points && found.corners == expected.corners));
        }
    }
}

} // namespace
} // namespace voxflow::test
