find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Made-up readings and plain twins, for the tests and the benchmark.
isofield_module(tests/support USES engine LINKS GDAL::GDAL)

# Builds the suites in the given folders into one program, and makes each suite a test.
function(isofield_suites program label)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "FOLDERS;LINKS;LAUNCHER")
    list(TRANSFORM arg_FOLDERS APPEND /*.cpp)
    file(GLOB sources CONFIGURE_DEPENDS ${arg_FOLDERS})
    add_executable(${program} main.cpp ${sources})
    set_target_properties(${program} PROPERTIES AUTOMOC ON)
    target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_definitions(${program} PRIVATE QT_NO_KEYWORDS)
    target_compile_options(${program} PRIVATE -O0)
    isofield_unity(${program})
    target_link_libraries(${program} PRIVATE isofield_support isofield_engine Qt6::Test ${arg_LINKS})
    add_dependencies(${program} isofield_resources)
    list(FILTER sources INCLUDE REGEX "/tst_[a-z_]+\\.cpp$")
    foreach(source ${sources})
        string(REGEX REPLACE ".*/tst_([a-z_]+)\\.cpp" "\\1" suite ${source})
        add_test(NAME ${suite} COMMAND ${arg_LAUNCHER} $<TARGET_FILE:${program}> ${suite})
        set_tests_properties(${suite} PROPERTIES LABELS ${label}
            ENVIRONMENT "ISOFIELD_PROJECT=${PROJECT_SOURCE_DIR};ISOFIELD_SHARED=${PROJECT_SOURCE_DIR}/../shared;LIBGL_ALWAYS_SOFTWARE=1;QT_QPA_PLATFORM=xcb")
    endforeach()
endfunction()

isofield_suites(engine_tests engine
    FOLDERS model io sources operators query pipeline server app
    LINKS GDAL::GDAL hwy::hwy ZLIB::ZLIB SQLite::SQLite3 PkgConfig::rdkafka)
# All that the tests with the label "engine" run.
add_custom_target(engine_suites)
add_dependencies(engine_suites engine_tests isofield)
isofield_suites(ui_tests ui
    FOLDERS ui
    LINKS isofield_ui GDAL::GDAL Qt6::Widgets Qt6::OpenGLWidgets
    LAUNCHER ${CMAKE_CURRENT_SOURCE_DIR}/with-display.sh)
foreach(scale 1.5 2)
    add_test(NAME picking_at_${scale} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with-display.sh $<TARGET_FILE:ui_tests> picking)
    set_tests_properties(picking_at_${scale} PROPERTIES LABELS ui
        ENVIRONMENT "QT_SCALE_FACTOR=${scale};SCREEN=2880x1800;LIBGL_ALWAYS_SOFTWARE=1;QT_QPA_PLATFORM=xcb")
endforeach()

# A script whose data in ../shared is absent exits with 77. That is a skip, but in CI a failure.
if(NOT ISOFIELD_CI)
    set(may_skip SKIP_RETURN_CODE 77)
endif()

# Debian's NumPy and GDAL belong to its own Python, which need not be the first on the path.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(layout dense sparse stations)
    add_test(NAME reference_${layout} COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/reference/judge.py
             $<TARGET_FILE:isofield> ${PROJECT_SOURCE_DIR}/../shared/reference ${layout})
    set_tests_properties(reference_${layout} PROPERTIES ${may_skip} LABELS reference)
endforeach()

foreach(kind made real)
    add_test(NAME imagery_${kind} COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/reference/imagery.py
             $<TARGET_FILE:isofield> ${PROJECT_SOURCE_DIR}/../shared/data/imagery ${kind})
    set_tests_properties(imagery_${kind} PROPERTIES ${may_skip} LABELS reference)
endforeach()

add_test(NAME accuracy COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/reference/accuracy.py
         $<TARGET_FILE:isofield> ${PROJECT_SOURCE_DIR}/../shared/accuracy sets)
add_test(NAME false_flags COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/reference/accuracy.py
         $<TARGET_FILE:isofield> ${PROJECT_SOURCE_DIR}/../shared/accuracy flags)
set_tests_properties(accuracy false_flags PROPERTIES ${may_skip} LABELS reference)

# The example is built here too, so that it is linted.
add_executable(largest_region ${PROJECT_SOURCE_DIR}/docs/examples/library/main.cpp)
target_link_libraries(largest_region PRIVATE isofield::engine)
if(CMAKE_BUILD_TYPE STREQUAL "Release")
    add_test(NAME package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packaging/installed.sh ${PROJECT_BINARY_DIR})
endif()

foreach(part tiles command manual halves openapi page page_access page_live)
    add_test(NAME serve_${part} COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/server/check_${part}.py $<TARGET_FILE:isofield>)
    set_tests_properties(serve_${part} PROPERTIES ${may_skip} LABELS reference)
endforeach()

add_test(NAME delivery COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/app/check_delivery.py $<TARGET_FILE:isofield>)
add_test(NAME live_feeds COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/app/check_live_feeds.py $<TARGET_FILE:isofield>)
add_test(NAME cluster COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/app/check_cluster.py $<TARGET_FILE:isofield>)
foreach(kind tables meanings rasters)
    add_test(NAME inputs_${kind} COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/app/check_input_${kind}.py $<TARGET_FILE:isofield>)
endforeach()
foreach(part uncertainty places handouts)
    add_test(NAME ${part} COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/app/check_${part}.py $<TARGET_FILE:isofield>)
endforeach()
set_tests_properties(handouts PROPERTIES LABELS reference)
set_tests_properties(uncertainty places inputs_tables inputs_meanings inputs_rasters delivery live_feeds cluster PROPERTIES LABELS engine)

add_test(NAME release COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/release/check_release.py $<TARGET_FILE:isofield>)
add_test(NAME getting_started COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with-display.sh
         ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/app/check_getting_started.py $<TARGET_FILE:isofield>)
set_tests_properties(release getting_started PROPERTIES LABELS reference
    ENVIRONMENT "LIBGL_ALWAYS_SOFTWARE=1;QT_QPA_PLATFORM=xcb")

add_subdirectory(bench)
add_subdirectory(fuzz)
