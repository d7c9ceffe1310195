voxflow_shipped_plugin(io ZLIB::ZLIB ${TEEM_LIBRARY} ${TINYGLTF_LIBRARY} nlohmann_json::nlohmann_json)
target_compile_definitions(voxflow_io_code PUBLIC ZLIB_CONST)
