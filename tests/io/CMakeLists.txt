texelview_test(io_reading SOURCES reading_test.cpp LIBRARIES texelview_io PkgConfig::OPENEXR)
texelview_test(io_writing SOURCES writing_test.cpp LIBRARIES texelview_io)
texelview_test(io_samples SOURCES samples_test.cpp LIBRARIES texelview_io)
target_compile_definitions(test_io_samples PRIVATE SAMPLE_MEANS="${CMAKE_CURRENT_SOURCE_DIR}/sample_means.tsv")
