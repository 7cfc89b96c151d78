isofield_module(app USES front_end server ui sources query io LINKS Qt6::Widgets CLI11::CLI11)
target_compile_definitions(isofield_app PRIVATE QT_NO_KEYWORDS ISOFIELD_VERSION="${PROJECT_VERSION}")
# The commands only parse and print, and CLI11 is slow to optimise.
target_compile_options(isofield_app PRIVATE $<IF:$<CONFIG:Release>,-O1,-O0>)

add_executable(isofield main.cpp)
target_link_libraries(isofield PRIVATE isofield_app isofield_engine)
set_target_properties(isofield PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(isofield isofield_resources)
