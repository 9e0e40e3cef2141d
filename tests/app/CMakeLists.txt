texelview_test(jobs SOURCES jobs_test.cpp LIBRARIES test_support texelview_model)
texelview_test(model SOURCES model_test.cpp LIBRARIES test_support texelview_model)
texelview_test(sources SOURCES sources_test.cpp LIBRARIES test_support texelview_model)

# Each gets a screen of its own, so that the windows disturb nobody and nothing disturbs them.
function(texelview_screen_test name)
    texelview_test(${name} SOURCES ${name}_test.cpp LIBRARIES test_support ${ARGN}
                   LAUNCHER xvfb-run --auto-servernum "--server-args=-screen 0 2560x1600x24")
    set_tests_properties(${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=xcb)
    add_dependencies(test_${name} texelview)
endfunction()

texelview_screen_test(browsing texelview_ui)
texelview_screen_test(catalogs texelview_ui)
texelview_screen_test(cli texelview_io)
texelview_screen_test(commands texelview_ui)
texelview_screen_test(memory texelview_io)
texelview_screen_test(safety texelview_io)
texelview_screen_test(wayland texelview_ui)
texelview_screen_test(sizes texelview_io)
texelview_screen_test(window texelview_ui)
texelview_screen_test(workflow texelview_ui)
texelview_screen_test(editing texelview_ui)
texelview_screen_test(live texelview_ui)
texelview_screen_test(reduced_decoding texelview_ui)
texelview_screen_test(typed_steps texelview_ui)
texelview_screen_test(export texelview_ui PkgConfig::OPENEXR)
texelview_screen_test(ranking texelview_io)
texelview_screen_test(series texelview_ui)
texelview_screen_test(lining_up texelview_ui)
texelview_screen_test(pairs texelview_ui)
target_compile_definitions(test_pairs PRIVATE
    TEXELVIEW_PYTHON="${PYTHON}" TEXELVIEW_PYTHON_CLIENT="${PROJECT_SOURCE_DIR}/clients/python")
texelview_screen_test(losses texelview_io)
texelview_screen_test(mistakes texelview_core)
texelview_screen_test(originals texelview_io PkgConfig::OPENEXR)
texelview_screen_test(privacy texelview_io)
texelview_screen_test(recovery texelview_ui)

texelview_screen_test(data_files texelview_io PkgConfig::OPENEXR)
texelview_screen_test(data_window texelview_ui PkgConfig::OPENEXR)
texelview_screen_test(cases texelview_io)
texelview_screen_test(module texelview_io PkgConfig::TIFF)
texelview_screen_test(parts texelview_core PkgConfig::OPENEXR PkgConfig::TIFF)
target_compile_definitions(test_module PRIVATE TEXELVIEW_PACKAGING="${PROJECT_SOURCE_DIR}/packaging")

texelview_screen_test(stored texelview_model)
file(GLOB formats CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/formats/*)
qt_add_resources(test_stored formats PREFIX / BASE ${PROJECT_SOURCE_DIR}/tests FILES ${formats})

texelview_screen_test(translation texelview_ui)
target_compile_definitions(test_translation PRIVATE
    TEXELVIEW_BUILD_DIR="${PROJECT_BINARY_DIR}" TEXELVIEW_TRANSLATE="${PROJECT_SOURCE_DIR}/scripts/translate")
add_dependencies(test_translation manual)

texelview_screen_test(faults texelview_ui Qt6::OpenGLWidgets)
target_include_directories(test_faults PRIVATE ${PROJECT_SOURCE_DIR}/gpu)
if(TEXELVIEW_HAS_CUDA)
    add_library(test_gpu_faults STATIC gpu_faults.cu)
    target_include_directories(test_gpu_faults PRIVATE ..)
    target_compile_definitions(test_gpu_faults PUBLIC TEXELVIEW_HAS_CUDA)
    target_link_libraries(test_faults PRIVATE test_gpu_faults)
    # It fills the GPU's memory.
    set_tests_properties(faults PROPERTIES RUN_SERIAL ON)
endif()

# These load display drivers. What one holds when it is unloaded counts as leaked, and cannot be suppressed by name.
set_property(TEST cli data_window faults live wayland window APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
