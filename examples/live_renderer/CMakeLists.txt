cmake_minimum_required(VERSION 3.25)
project(live_renderer LANGUAGES CUDA)

add_executable(live-renderer render.cu)
target_compile_features(live-renderer PRIVATE cuda_std_17)
target_include_directories(live-renderer PRIVATE ../../clients/cpp)
