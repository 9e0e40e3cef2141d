add_executable(texelview-make-samples make_samples.cpp)
target_link_libraries(texelview-make-samples PRIVATE texelview_io)
