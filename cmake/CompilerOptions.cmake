add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>")
if(TEXELVIEW_WERROR)
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
                        "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
endif()
if(TEXELVIEW_SANITIZE)
    add_compile_options(
        "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${TEXELVIEW_SANITIZE};-fno-sanitize-recover=all;-g1>")
    add_link_options(-fsanitize=${TEXELVIEW_SANITIZE})
endif()

# With paths made relative, a clone in another folder finds the same objects.
find_program(CCACHE_PROGRAM ccache)
if(PROJECT_IS_TOP_LEVEL AND CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1
        CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_ctime,include_file_mtime ${CCACHE_PROGRAM})
    set(CMAKE_CUDA_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE_PROGRAM})
endif()

# A folder's files are compiled as one, which halves the time: most of it goes to the templates that they share.
# Names in their unnamed namespaces must therefore differ.
function(texelview_join_folders target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${TEXELVIEW_UNITY} UNITY_BUILD_MODE GROUP)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
        # The folders of steps, metrics and codecs are too small to pay alone.
        string(REGEX REPLACE "/(steps|metrics|codecs)/[a-z0-9_]+/([^/]+)$" "/\\1_folders/\\2" place ${source})
        string(REGEX REPLACE ".*/([a-z0-9_]+)/[^/]+$" "\\1" folder ${place})
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
    endforeach()
endfunction()

# Most of a small file's time goes to Qt's and the standard library's headers.
set(TEXELVIEW_STANDARD_HEADERS <algorithm> <cmath> <filesystem> <functional> <map> <memory> <mutex> <stop_token>
    <variant> <vector>)
