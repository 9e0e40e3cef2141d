# Sets TEXELVIEW_HAS_CUDA, and enables the language where it is true.
set(TEXELVIEW_HAS_CUDA OFF)
if(TEXELVIEW_CUDA)
    find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_PATH PATH_SUFFIXES bin PATHS /usr/local/cuda)
endif()

if(TEXELVIEW_CUDA AND CMAKE_CUDA_COMPILER)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
        # Machine code from Turing to Hopper, and PTX that the driver compiles for anything newer.
        set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "GPUs to compile for")
    endif()
    enable_language(CUDA)
    if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
        set(CMAKE_CUDA_STANDARD 20)
        set(CMAKE_CUDA_EXTENSIONS OFF)
        if(CMAKE_VERSION VERSION_LESS 3.25.2) # Debian 12's CMake is one patch too old to know the flag.
            set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
            list(APPEND CMAKE_CUDA_COMPILE_FEATURES cuda_std_20)
            # It also fails if it cannot mark this library as deprecated, and newer toolkits have dropped it.
            if(NOT TARGET CUDA::nvToolsExt)
                add_library(CUDA::nvToolsExt INTERFACE IMPORTED)
            endif()
        endif()
        set(TEXELVIEW_HAS_CUDA ON)
        find_package(CUDAToolkit REQUIRED)
    endif()
endif()

if(NOT TEXELVIEW_HAS_CUDA)
    message(NOTICE "Texelview: building without CUDA, as it is switched off or nvcc 12 or later was not "
                   "found. Everything will run on the CPU.")
endif()
