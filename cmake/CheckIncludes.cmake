# cmake -DSOURCES=file... -DALLOWED=folder... -P CheckIncludes.cmake
#
# Fails if a source includes a header of the project from outside the allowed folders.
list(JOIN ALLOWED "|" pattern)
list(JOIN ALLOWED ", " names)
foreach(source ${SOURCES})
    file(STRINGS ${source} includes REGEX "^#include \".*/")
    list(FILTER includes EXCLUDE REGEX "^#include \"(${pattern})/[^.]*\\.h\"")
    foreach(include ${includes})
        message(SEND_ERROR "${source}: ${include} is against the arrows of docs/architecture.md; this module may use ${names}")
    endforeach()
endforeach()
