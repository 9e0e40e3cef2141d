# Only include/ is public, so nothing outside can reach a back end, CUDA or OpenCV by accident.
add_library(texel STATIC
    core/axis_filter.cpp core/color.cpp core/color_scale.cpp core/comparison.cpp core/engine.cpp
    core/gaussian.cpp core/geometry.cpp core/image.cpp core/budget.cpp core/machine.cpp core/memory_gate.cpp core/second_image.cpp core/metrics.cpp core/pass.cpp
    core/pass_tile.cpp core/pipeline.cpp core/pixel_memory.cpp core/pixel_program.cpp core/plan.cpp
    core/rotation.cpp core/step.cpp core/step_catalog.cpp core/tiled_queue.cpp core/tone_curve.cpp
    core/view.cpp host/codec.cpp host/compose.cpp host/convert.cpp host/host_backend.cpp host/kernel_sets.cpp
    host/pixel_metrics.cpp host/pointwise.cpp host/remap.cpp host/resample.cpp host/rotate.cpp host/tiles.cpp
    host/window_metrics.cpp)
add_library(texel::texel ALIAS texel)
target_compile_features(texel PUBLIC cxx_std_20)
target_include_directories(texel PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .)
target_link_libraries(texel PRIVATE OpenCVCore::core Threads::Threads)

foreach(header IN LISTS TEXELVIEW_STANDARD_HEADERS)
    string(REPLACE ">" "$<ANGLE-R>" header ${header})
    target_precompile_headers(texel PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${header}>)
endforeach()

add_library(texel_opencv INTERFACE)
add_library(texel::opencv ALIAS texel_opencv)
set_target_properties(texel_opencv PROPERTIES EXPORT_NAME opencv)
target_link_libraries(texel_opencv INTERFACE texel OpenCVCore::core)

function(texel_kernel_set name)
    add_library(texel_${name} OBJECT host/metric_kernels.cpp host/row_kernels.cpp)
    target_include_directories(texel_${name} PRIVATE . include)
    target_compile_definitions(texel_${name} PRIVATE
        TEXEL_KERNEL_SET=${name}Kernels TEXEL_METRIC_KERNEL_SET=${name}MetricKernels)
    target_compile_options(texel_${name} PRIVATE -ffp-contract=fast -fno-math-errno ${ARGN})
    target_sources(texel PRIVATE $<TARGET_OBJECTS:texel_${name}>)
endfunction()

texel_kernel_set(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    texel_kernel_set(avx2 -mavx2 -mfma)
    target_compile_definitions(texel PRIVATE TEXEL_HAS_AVX2_KERNELS)
endif()

if(TEXELVIEW_HAS_CUDA)
    target_sources(texel PRIVATE
        cuda/array_pool.cpp cuda/device_room.cpp cuda/check.cpp cuda/cuda_backend.cpp cuda/cuda_queue.cpp cuda/device_memory.cpp
        cuda/cuda_metrics.cpp cuda/device_tables.cpp cuda/gl_presenter.cpp
        cuda/compose.cu cuda/convert.cu cuda/gaussian.cu cuda/remap.cu cuda/resample.cu cuda/rotate.cu
        cuda/flip.cu cuda/pixel_metrics.cu cuda/pointwise.cu cuda/ssim.cu cuda/table_texture.cpp)
    # Programs that link the engine need no CUDA language of their own.
    set_target_properties(texel PROPERTIES CUDA_RUNTIME_LIBRARY None LINKER_LANGUAGE CXX)
    target_compile_options(texel PRIVATE
        "$<$<COMPILE_LANGUAGE:CUDA>:--ftz=true;--prec-div=false;--prec-sqrt=false;--expt-relaxed-constexpr;-Xfatbin=-compress-all>")
    # Linked statically, the runtime loads the driver only when asked, so one binary starts anywhere.
    target_link_libraries(texel PRIVATE $<BUILD_INTERFACE:CUDA::cudart_static>)
else()
    target_sources(texel PRIVATE cuda/absent.cpp)
    set_source_files_properties(cuda/absent.cpp PROPERTIES
        COMPILE_DEFINITIONS "TEXEL_WHY_NO_CUDA=\"${TEXELVIEW_WHY_NO_CUDA}\"")
endif()
