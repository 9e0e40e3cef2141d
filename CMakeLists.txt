cmake_minimum_required(VERSION 3.25)
project(Texelview VERSION 0.1.0 LANGUAGES CXX)

option(TEXELVIEW_APP "Build the viewer; without it only the engine is built, and Qt is not needed"
       ${PROJECT_IS_TOP_LEVEL})
option(TEXELVIEW_TESTS "Build the tests, the benchmark and the tools" ${PROJECT_IS_TOP_LEVEL})
option(TEXELVIEW_CUDA "Build the CUDA back end where nvcc is found" ON)
option(TEXELVIEW_WERROR "Treat warnings as errors" OFF)
set(TEXELVIEW_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/CompilerOptions.cmake)
add_subdirectory(gpu)

if(TEXELVIEW_APP)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Widgets OpenGLWidgets Svg)
    add_subdirectory(app)
    if(TEXELVIEW_TESTS)
        enable_testing()
        add_subdirectory(tests)
    endif()
endif()
