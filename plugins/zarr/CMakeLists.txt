voxflow_optional_plugin(zarr LIBRARIES ${BLOSC_LIBRARY} ${DEFLATE_LIBRARY} ${ZSTD_LIBRARY} nlohmann_json::nlohmann_json
                        PACKAGES libblosc-dev libdeflate-dev libzstd-dev SUFFIXES .zarr)
