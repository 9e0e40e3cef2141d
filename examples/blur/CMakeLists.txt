cmake_minimum_required(VERSION 3.25)
project(blur LANGUAGES CXX)

if(TEXEL_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(texel GIT_REPOSITORY ${TEXEL_GIT_URL} GIT_TAG main)
    FetchContent_MakeAvailable(texel)
else()
    find_package(texel REQUIRED)
endif()

add_executable(blur main.cpp)
target_link_libraries(blur PRIVATE texel::opencv)
