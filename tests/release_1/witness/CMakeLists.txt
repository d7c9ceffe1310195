cmake_minimum_required(VERSION 3.25)
project(witness LANGUAGES CXX)
find_package(voxflow 1.0 REQUIRED)
voxflow_add_plugin(witness witness.cpp)
