voxflow_shipped_plugin(distances voxflow_simd Boost::headers)
