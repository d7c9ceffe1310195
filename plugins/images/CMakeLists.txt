voxflow_shipped_plugin(images PNG::PNG TIFF::TIFF ZLIB::ZLIB nlohmann_json::nlohmann_json pugixml::pugixml)
