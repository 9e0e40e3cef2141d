add_library(texel STATIC core/color.cpp core/geometry.cpp core/image.cpp)
add_library(texel::texel ALIAS texel)
target_include_directories(texel PUBLIC include)
