voxflow_shipped_plugin(vdb voxflow::vdb)
