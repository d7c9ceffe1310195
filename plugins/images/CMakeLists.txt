voxflow_shipped_plugin(images PNG::PNG TIFF::TIFF ZLIB::ZLIB)
