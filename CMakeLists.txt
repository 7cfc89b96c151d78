cmake_minimum_required(VERSION 3.25)
project(isofield VERSION 0.1.0 DESCRIPTION "Hazard maps from sensor feeds" LANGUAGES CXX)

option(ISOFIELD_TESTS "Build the tests and the benchmark" OFF)
option(ISOFIELD_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE ccache)
if(CCACHE)
    # With a base folder, clones in different places share one cache.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

# Rounding decides ties and thresholds, so the compiler may not fuse a multiplication into an addition.
add_compile_options(-Wall -Wextra -Wconversion -ffp-contract=off -fno-math-errno -fno-trapping-math $<$<BOOL:${ISOFIELD_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 sees an overlap in "text" + std::string where there is none.
    add_compile_options(-Wno-restrict)
endif()

find_package(Threads REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(GDAL 3.6 CONFIG REQUIRED)
find_package(hwy 1.0.3 CONFIG REQUIRED)
find_package(tomlplusplus 3.3 CONFIG REQUIRED)
find_package(CLI11 2.1 CONFIG REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets OpenGLWidgets)
find_library(CCTZ cctz REQUIRED)

include(cmake/Modules.cmake)
add_subdirectory(resources)
add_subdirectory(engine)
add_subdirectory(ui)
add_subdirectory(app)
if(ISOFIELD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
