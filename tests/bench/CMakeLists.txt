find_package(benchmark REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PNG_PEERS REQUIRED IMPORTED_TARGET libpng spng)

add_executable(texelview-bench cpu_bench.cpp decode_bench.cpp filter_bench.cpp interaction_bench.cpp main.cpp metrics_bench.cpp
               parts_bench.cpp process_bench.cpp suite.cpp)
target_link_libraries(texelview-bench PRIVATE
                      test_support texelview_model benchmark::benchmark OpenCVCore::imgproc OpenCVCore::core
                      PkgConfig::OPENEXR PkgConfig::PNG_PEERS PkgConfig::TIFF)
if(TEXELVIEW_HAS_CUDA)
    target_sources(texelview-bench PRIVATE gpu_bench.cpp gpu_peers.cpp)
    target_compile_definitions(texelview-bench PRIVATE TEXELVIEW_HAS_CUDA)
    target_include_directories(texelview-bench PRIVATE ${PROJECT_SOURCE_DIR}/gpu)
    target_link_libraries(texelview-bench PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
endif()

add_executable(texelview-browse-bench browse_bench.cpp)
target_link_libraries(texelview-browse-bench PRIVATE test_support texelview_ui Qt6::Test PkgConfig::TIFF)

add_executable(texelview-video-bench video_bench.cpp)
target_link_libraries(texelview-video-bench PRIVATE test_support texelview_ui Qt6::Test)

add_executable(texelview-live-bench live_bench.cpp)
target_link_libraries(texelview-live-bench PRIVATE test_support texelview_ui Qt6::Test)
if(TEXELVIEW_HAS_CUDA)
    target_compile_definitions(texelview-live-bench PRIVATE TEXELVIEW_HAS_CUDA)
    target_link_libraries(texelview-live-bench PRIVATE CUDA::cudart_static)
endif()

pkg_check_modules(VIPS QUIET IMPORTED_TARGET vips-cpp)
if(VIPS_FOUND)
    add_executable(texelview-vips-peer vips_peer.cpp)
    target_link_libraries(texelview-vips-peer PRIVATE PkgConfig::VIPS)
endif()
