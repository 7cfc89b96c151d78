cmake_minimum_required(VERSION 3.25)
project(largest_region LANGUAGES CXX)

find_package(isofield 0.1 REQUIRED)
add_executable(largest_region main.cpp)
target_link_libraries(largest_region PRIVATE isofield::engine)
