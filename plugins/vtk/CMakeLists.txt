voxflow_shipped_plugin(vtk pugixml::pugixml ZLIB::ZLIB ${LZ4_LIBRARY})
