# The fuzzer's entry point is always built, so that it is linted and its finds run as tests. scripts/fuzz.sh links it to
# libFuzzer.
add_library(fuzz_readers STATIC described_files.cpp readers.cpp)
target_include_directories(fuzz_readers PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(fuzz_readers PRIVATE isofield_support isofield_engine GDAL::GDAL)
target_link_libraries(engine_tests PRIVATE fuzz_readers)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
    add_executable(fuzzer described_files.cpp readers.cpp)
    target_include_directories(fuzzer PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_libraries(fuzzer PRIVATE isofield_support isofield_engine GDAL::GDAL -fsanitize=fuzzer)
endif()
