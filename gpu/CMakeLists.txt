# A file's name says how it is built, so that a new step or metric needs no line here:
#   *.cu, *_cuda.cpp and runtime/cuda   only with CUDA
#   *_kernels.cpp                       once for each instruction set
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cu)
set(without_cuda ${CMAKE_CURRENT_SOURCE_DIR}/runtime/cuda/absent.cpp)
list(REMOVE_ITEM sources ${without_cuda})
function(texel_take result pattern)
    set(taken ${sources})
    list(FILTER taken INCLUDE REGEX ${pattern})
    list(FILTER sources EXCLUDE REGEX ${pattern})
    set(sources ${sources} PARENT_SCOPE)
    set(${result} ${taken} PARENT_SCOPE)
endfunction()
texel_take(cuda_sources "(_cuda\\.cpp|/runtime/cuda/[a-z_]+\\.cpp)$")
texel_take(helper_sources "/runtime/jit/program/")
texel_take(kernel_sources "_kernels\\.cpp$")

# Only include/ is public, so nothing outside can reach a back end, CUDA or OpenCV by accident.
add_library(texel STATIC ${sources})
add_library(texel::texel ALIAS texel)
target_compile_features(texel PUBLIC cxx_std_20)
target_include_directories(texel PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .)
target_link_libraries(texel PRIVATE OpenCVCore::imgproc OpenCVCore::core TBB::tbb Threads::Threads ${CMAKE_DL_LIBS})

foreach(header IN LISTS TEXELVIEW_STANDARD_HEADERS)
    string(REPLACE ">" "$<ANGLE-R>" header ${header})
    target_precompile_headers(texel PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${header}>)
endforeach()

target_compile_definitions(texel PRIVATE TEXEL_HAS_CUDA=$<BOOL:${TEXELVIEW_HAS_CUDA}>)

# With the script inside it, the engine needs no file of its own.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS metrics/python/helper.py)
file(READ metrics/python/helper.py helper_script)
file(CONFIGURE OUTPUT generated/helper_script.h @ONLY
     CONTENT "constexpr const char* helperScript = R\"script(@helper_script@)script\";\n")
target_include_directories(texel PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# So does it with the texts that NVRTC reads: a function that gives them by their paths.
function(texel_embed header function)
    set(entries "")
    foreach(path IN LISTS ARGN)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
        file(READ ${path} text)
        string(REGEX REPLACE "^include/" "" path ${path})
        string(APPEND entries "{\"${path}\", R\"text(${text})text\"},\n")
    endforeach()
    file(CONFIGURE OUTPUT generated/${header} @ONLY CONTENT "#pragma once\n#include <map>\n#include <string>
inline const std::map<std::string, std::string>& @function@() {
    static const std::map<std::string, std::string> texts{@entries@};
    return texts;\n}\n")
endfunction()
texel_embed(kernel_texts.h kernelTexts include/texel/depth.h include/texel/geometry.h include/texel/sampling.h
    math/edge.h math/interpolation.h math/rgba.h math/samples.h runtime/cuda/views.h runtime/cuda/kernels/curve.cuh
    runtime/cuda/kernels/pixels.cuh runtime/jit/standard.cuh steps/cuda/after.cuh steps/cuda/before.cuh
    steps/formula/arguments.h steps/formula/compiled.cuh steps/formula/machine.h steps/formula/pixels.cuh)

# And with the helper that compiles and runs kernels, which the assembler takes in whole.
set(helper_program ${CMAKE_CURRENT_BINARY_DIR}/generated/helper_program.cpp)
set(helper_bytes "")
if(TEXELVIEW_HAS_CUDA)
    texel_embed(helper_texts.h helperTexts runtime/jit/program/around.cuh)
    add_executable(texel-kernels ${helper_sources} runtime/cuda/check.cpp)
    target_compile_features(texel-kernels PRIVATE cxx_std_20)
    target_include_directories(texel-kernels PRIVATE . include ${CMAKE_CURRENT_BINARY_DIR}/generated)
    target_compile_definitions(texel-kernels PRIVATE
        TEXEL_TOOLKIT="$<$<NOT:$<BOOL:${TEXELVIEW_PORTABLE}>>:${CUDAToolkit_BIN_DIR}/..>")
    target_link_libraries(texel-kernels PRIVATE CUDA::cudart_static Threads::Threads ${CMAKE_DL_LIBS})
    target_link_options(texel-kernels PRIVATE -s LINKER:--gc-sections
        $<$<BOOL:${TEXELVIEW_PORTABLE}>:-static-libstdc++$<SEMICOLON>-static-libgcc>)
    set_target_properties(texel-kernels PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>
                          SKIP_BUILD_RPATH ON)
    set(helper_bytes ".incbin \"${CMAKE_CURRENT_BINARY_DIR}/texel-kernels\"")
    set_source_files_properties(${helper_program} PROPERTIES OBJECT_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/texel-kernels)
endif()
configure_file(runtime/jit/helper_program.cpp.in ${helper_program} @ONLY)
add_library(texel_helper_program OBJECT ${helper_program})
target_compile_features(texel_helper_program PRIVATE cxx_std_20)
# ccache does not see what the assembler reads, and would give an old helper.
set_target_properties(texel_helper_program PROPERTIES CXX_COMPILER_LAUNCHER "")
target_sources(texel PRIVATE $<TARGET_OBJECTS:texel_helper_program>)
if(TEXELVIEW_HAS_CUDA)
    add_dependencies(texel_helper_program texel-kernels)
endif()

add_library(texel_opencv INTERFACE)
add_library(texel::opencv ALIAS texel_opencv)
set_target_properties(texel_opencv PROPERTIES EXPORT_NAME opencv)
target_link_libraries(texel_opencv INTERFACE texel OpenCVCore::core)

function(texel_kernel_set name)
    add_library(texel_${name} OBJECT ${kernel_sources})
    target_include_directories(texel_${name} PRIVATE . include)
    target_compile_definitions(texel_${name} PRIVATE TEXEL_INSTRUCTION_SET=${name})
    target_compile_options(texel_${name} PRIVATE -ffp-contract=fast -fno-math-errno -fno-trapping-math -fopenmp-simd ${ARGN})
    target_sources(texel PRIVATE $<TARGET_OBJECTS:texel_${name}>)
endfunction()

# GCC vectorises such sums only from -O3 on.
set_source_files_properties(metrics/pixel_errors/error_kernels.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
texel_kernel_set(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    texel_kernel_set(avx2 -mavx2 -mfma)
endif()

if(TEXELVIEW_HAS_CUDA)
    target_sources(texel PRIVATE ${cuda_sources})
    # nvcc spends seven seconds on the standard headers of each file, and CMake cannot join them yet.
    foreach(folder metrics runtime steps tensor video view)
        set(kernels ${kernel_files})
        list(FILTER kernels INCLUDE REGEX "^${folder}/")
        list(TRANSFORM kernels REPLACE ".+" "#include \"\\0\"\n")
        string(JOIN "" kernels ${kernels})
        file(CONFIGURE OUTPUT ${folder}.cu CONTENT "${kernels}")
        target_sources(texel PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${folder}.cu)
    endforeach()
    # Programs that link the engine need no CUDA language of their own.
    set_target_properties(texel PROPERTIES CUDA_RUNTIME_LIBRARY None LINKER_LANGUAGE CXX)
    target_compile_options(texel PRIVATE
        "$<$<COMPILE_LANGUAGE:CUDA>:--ftz=true;--prec-div=false;--prec-sqrt=false;--expt-relaxed-constexpr;-Xfatbin=-compress-all>")
    # Linked statically, the runtime loads the driver only when asked, so one binary starts anywhere.
    target_link_libraries(texel PRIVATE $<BUILD_INTERFACE:CUDA::cudart_static>)
else()
    target_sources(texel PRIVATE ${without_cuda})
    set_source_files_properties(${without_cuda} PROPERTIES
        COMPILE_DEFINITIONS "TEXEL_WHY_NO_CUDA=\"${TEXELVIEW_WHY_NO_CUDA}\"")
endif()
texelview_join_folders(texel)
