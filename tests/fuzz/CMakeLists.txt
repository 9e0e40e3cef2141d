# Only the "fuzz" preset links them; elsewhere they are compiled, so that they cannot rot.
foreach(name parsers images live)
    if(TEXELVIEW_SANITIZE MATCHES fuzzer)
        add_executable(fuzz_${name} ${name}_fuzzer.cpp ${PROJECT_SOURCE_DIR}/app/core/pairs/measures.cpp
                       ${PROJECT_SOURCE_DIR}/app/core/saved/saved_comparison.cpp
                       ${PROJECT_SOURCE_DIR}/app/core/saved/saved_looks.cpp
                       ${PROJECT_SOURCE_DIR}/app/core/saved/saved_view.cpp)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(fuzz_${name} OBJECT ${name}_fuzzer.cpp)
    endif()
    target_link_libraries(fuzz_${name} PRIVATE texelview_io)
endforeach()
