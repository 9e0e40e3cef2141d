# The package calls this through ctypes, so one build serves every Python. It exports nothing but its own functions,
# so that its CUDA runtime and its C++ never meet those of the program that loads it.
add_library(texelview-engine MODULE binding.cpp catalog.cpp guest.cpp steps_message.cpp)
target_link_libraries(texelview-engine PRIVATE texel)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(texelview-engine PRIVATE LINKER:--version-script=${exports}
                    $<$<BOOL:${TEXELVIEW_PORTABLE}>:-static-libstdc++$<SEMICOLON>-static-libgcc$<SEMICOLON>LINKER:--no-undefined>)
set_target_properties(texelview-engine PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/texelview
                      LINK_DEPENDS ${exports})
add_dependencies(texelview texelview-engine)
