find_package(Qt6 REQUIRED COMPONENTS Test)
# Without the macros that name each folder, all suites can share one precompiled header.
set_target_properties(Qt6::Test PROPERTIES INTERFACE_COMPILE_DEFINITIONS QT_TESTLIB_LIB)

# The suites only drive the product, and optimising them would take longer than running them.
set(suite_options $<$<COMPILE_LANGUAGE:CXX>:-O0$<SEMICOLON>-pthread>)
file(CONFIGURE OUTPUT nothing.cpp CONTENT "")
add_library(test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/nothing.cpp)
target_link_libraries(test_headers PUBLIC Qt6::Test Qt6::Widgets)
target_compile_options(test_headers PUBLIC ${suite_options})
target_precompile_headers(test_headers PRIVATE ${TEXELVIEW_STANDARD_HEADERS} <QApplication> <QFileDialog> <QJsonObject>
                          <QMainWindow> <QProcess> <QSignalSpy> <QTest> <future> <random>)

# texelview_test(NAME SOURCES file... LIBRARIES target...) builds bin/test_NAME and registers it.
function(texelview_test name)
    cmake_parse_arguments(PARSE_ARGV 1 TEST "" "" "SOURCES;LIBRARIES;LAUNCHER")
    add_executable(test_${name} ${TEST_SOURCES})
    set_target_properties(test_${name} PROPERTIES AUTOMOC ON POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(test_${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fPIC>)
    target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(test_${name} PRIVATE test_headers ${TEST_LIBRARIES})
    target_precompile_headers(test_${name} REUSE_FROM test_headers)
    add_test(NAME ${name} COMMAND ${TEST_LAUNCHER} $<TARGET_FILE:test_${name}>)
    # Where OpenCV's BLAS is OpenBLAS, each core would take 130 MB of the caps that tests set on memory.
    set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION OPENBLAS_NUM_THREADS=set:1)
endfunction()

add_library(test_support STATIC
    support/reference.cpp support/reference_filters.cpp  support/reference_metrics.cpp support/reference_pixel_steps.cpp
    support/reference_steps.cpp support/test_images.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC texel)

add_executable(test_facade engine/facade_test.cpp)
target_link_libraries(test_facade PRIVATE texel)
add_test(NAME facade COMMAND test_facade)

texelview_test(accuracy SOURCES engine/accuracy_test.cpp LIBRARIES test_support OpenCVCore::core)
texelview_test(banded_shrink SOURCES engine/banded_shrink_test.cpp LIBRARIES test_support)
texelview_test(budget SOURCES engine/budget_test.cpp LIBRARIES test_support)
texelview_test(engine SOURCES engine/engine_test.cpp LIBRARIES test_support texel::opencv)
texelview_test(metrics SOURCES engine/metrics_test.cpp LIBRARIES test_support texelview_io OpenCVCore::core)

texelview_test(missing SOURCES engine/missing_test.cpp LIBRARIES test_support)
texelview_test(ranges SOURCES engine/ranges_test.cpp LIBRARIES test_support)
texelview_test(pair SOURCES engine/pair_test.cpp LIBRARIES test_support)
texelview_test(images SOURCES engine/images_test.cpp LIBRARIES test_support)
texelview_test(layering SOURCES engine/layering_test.cpp LIBRARIES test_support)
texelview_test(tiles SOURCES engine/tiles_test.cpp LIBRARIES test_support)
texelview_test(transfers SOURCES engine/transfers_test.cpp LIBRARIES test_support)
texelview_test(values SOURCES engine/values_test.cpp LIBRARIES test_support)

# A step or a metric brings its reference and its test in one file, which needs no line here.
file(GLOB own_tests CONFIGURE_DEPENDS steps/*_test.cpp metrics/*_test.cpp)
set(own_names)
foreach(file IN LISTS own_tests)
    string(REGEX REPLACE ".*/(.*)_test.cpp" "\\1" name ${file})
    texelview_test(${name} SOURCES ${file} LIBRARIES test_support texelview_io)
    list(APPEND own_names ${name})
endforeach()
target_link_libraries(test_filters PRIVATE OpenCVCore::core)
target_link_libraries(test_perceptual PRIVATE OpenCVCore::core)

foreach(test budget missing ranges tiles values ${own_names})
    target_include_directories(test_${test} PRIVATE ${PROJECT_SOURCE_DIR}/gpu)
endforeach()

add_test(NAME toolkits COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/toolkits ${CMAKE_COMMAND} ${PROJECT_SOURCE_DIR})

find_package(PkgConfig REQUIRED)
pkg_check_modules(JPEG REQUIRED IMPORTED_TARGET libjpeg)
pkg_check_modules(OPENEXR REQUIRED IMPORTED_TARGET OpenEXR)
pkg_check_modules(TIFF REQUIRED IMPORTED_TARGET libtiff-4)

# Debian's own Python is the one that has Debian's NumPy.
find_program(PYTHON python3 HINTS /usr/bin REQUIRED)
add_subdirectory(app)
file(GLOB python_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/python python/test_*.py)
foreach(file IN LISTS python_tests)
    string(REGEX REPLACE "test_(python_)?(.*).py" "python_\\2" name ${file})
    add_test(NAME ${name} COMMAND xvfb-run --auto-servernum ${PROJECT_SOURCE_DIR}/scripts/python -B -m unittest ${file}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/python)
    set_property(TEST ${name} PROPERTY ENVIRONMENT QT_QPA_PLATFORM=xcb ASAN_OPTIONS=detect_leaks=0
        PYTHONPATH=${PROJECT_SOURCE_DIR}/clients/python TEXELVIEW_PROGRAM=$<TARGET_FILE:texelview>)
    set_property(TEST ${name} PROPERTY TIMEOUT 900)
    # Python cannot load an engine that was built with sanitizers.
    if(TEXELVIEW_SANITIZE AND name MATCHES "engine|kernels|metrics|stacks|view|remote")
        set_property(TEST ${name} PROPERTY DISABLED ON)
    endif()
endforeach()
if(TEXELVIEW_HAS_CUDA)
    add_subdirectory(kernels)
    add_subdirectory(${PROJECT_SOURCE_DIR}/examples/live_renderer live_renderer)
endif()
add_subdirectory(fuzz)
add_subdirectory(io)
add_subdirectory(bench)
