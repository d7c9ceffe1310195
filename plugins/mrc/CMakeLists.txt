voxflow_shipped_plugin(mrc)
