# isofield_unity(TARGET)
#
# Compiles the sources of each folder of TARGET as one unit, so that their headers are parsed once. Names in unnamed
# namespaces must therefore differ within a folder, and for the linter within the target.
# A Highway kernel includes itself once for each instruction set, and stays a unit of its own.
function(isofield_unity target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${ISOFIELD_UNITY} UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source ${sources})
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME group)
        file(STRINGS ${source} kernel REGEX "^#define HWY_TARGET_INCLUDE")
        if(kernel) # unoptimised, a kernel is too slow to test
            set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Debug>:-O1>)
        else()
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        endif()
    endforeach()
endfunction()

# isofield_module(FOLDER [NAME name] [EXCEPT subfolder...] [USES module...] [LINKS library...])
#
# Makes the static library isofield_<name>, by default named for the last part of FOLDER, from the sources there. The
# build fails if one of them includes a header of a module that USES does not name.
function(isofield_module folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME" "EXCEPT;USES;LINKS")
    cmake_path(GET folder FILENAME name)
    if(arg_NAME)
        set(name ${arg_NAME})
    endif()
    set(target isofield_${name})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp ${PROJECT_SOURCE_DIR}/${folder}/*.h)
    foreach(subfolder ${arg_EXCEPT})
        list(FILTER sources EXCLUDE REGEX "/${folder}/${subfolder}/")
    endforeach()
    list(TRANSFORM arg_USES PREPEND isofield_)

    set(allowed ${folder})
    foreach(used ${arg_USES})
        get_target_property(folders ${used} ISOFIELD_FOLDERS)
        list(APPEND allowed ${folders})
    endforeach()
    set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${name}-includes.checked)
    add_custom_command(OUTPUT ${stamp}
        COMMAND ${CMAKE_COMMAND} "-DSOURCES=${sources}" "-DALLOWED=${allowed}" -P ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake
        COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
        DEPENDS ${sources} ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake
        COMMENT "Checking the includes of ${folder}"
        VERBATIM)

    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(${target} STATIC ${sources} ${stamp})
    set_target_properties(${target} PROPERTIES ISOFIELD_FOLDERS ${folder})
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(${target} PRIVATE ${arg_USES} ${arg_LINKS})
    isofield_unity(${target})
endfunction()

# isofield_module_group(NAME module...)
#
# Makes NAME stand for all the modules, in USES and in target_link_libraries.
function(isofield_module_group name)
    add_library(isofield_${name} INTERFACE)
    foreach(module ${ARGN})
        target_link_libraries(isofield_${name} INTERFACE isofield_${module})
        get_target_property(folders isofield_${module} ISOFIELD_FOLDERS)
        set_property(TARGET isofield_${name} APPEND PROPERTY ISOFIELD_FOLDERS ${folders})
    endforeach()
endfunction()
