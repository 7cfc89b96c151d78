# isofield_module(FOLDER [USES module...] [LINKS library...])
#
# Makes the static library isofield_<last part of FOLDER> from the sources in FOLDER. The source root is on no include
# path. Each module offers a link to its own folder alone, and passes on none of those that it uses, so an #include
# against the arrows of docs/architecture.md does not compile.
function(isofield_module folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LINKS")
    cmake_path(GET folder FILENAME name)
    cmake_path(GET folder PARENT_PATH parent)
    set(face ${PROJECT_BINARY_DIR}/include/${name}.d)
    file(MAKE_DIRECTORY ${face}/${parent})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${face}/${folder} SYMBOLIC)

    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp ${PROJECT_SOURCE_DIR}/${folder}/*.h)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(isofield_${name} STATIC ${sources})
    target_include_directories(isofield_${name} PUBLIC ${face})
    list(TRANSFORM arg_USES PREPEND isofield_)
    target_link_libraries(isofield_${name} PRIVATE ${arg_USES} ${arg_LINKS})
endfunction()
