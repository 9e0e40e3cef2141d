add_executable(texelview-make-samples make_samples.cpp)
target_link_libraries(texelview-make-samples PRIVATE texelview_io)

add_executable(texelview-make-manual make_manual.cpp)
target_link_libraries(texelview-make-manual PRIVATE texelview_cli)
set(manual ${PROJECT_BINARY_DIR}/texelview.1 ${PROJECT_BINARY_DIR}/texelview.bash ${PROJECT_BINARY_DIR}/step_words.cpp)
add_custom_command(OUTPUT ${manual} COMMAND texelview-make-manual ${PROJECT_BINARY_DIR} DEPENDS texelview-make-manual)
add_custom_target(manual ALL DEPENDS ${manual})
