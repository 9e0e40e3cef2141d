find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET
    lcms2 libexif libisal libjpeg libtiff-4>=4.5 libwebp libwebpdemux libwebpmux)

add_library(texelview_io STATIC
    atomic_file.cpp
    read_image.cpp
    write_image.cpp
    codecs/animation.cpp
    codecs/bmp.cpp
    codecs/jpeg.cpp
    codecs/png_reader.cpp
    codecs/png_writer.cpp
    codecs/tiff_reader.cpp
    codecs/tiff_writer.cpp
    codecs/webp.cpp
    color/color_description.cpp
    color/conversion.cpp
    color/icc_profile.cpp
    metadata/exif.cpp
    support/parallel.cpp
    support/samples.cpp
    support/source.cpp)
target_include_directories(texelview_io PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(texelview_io PUBLIC texel Qt6::Gui PRIVATE PkgConfig::CODECS Threads::Threads)

# GCC vectorises loops over rows only from -O3 on.
set_source_files_properties(codecs/png_reader.cpp codecs/png_writer.cpp support/samples.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
