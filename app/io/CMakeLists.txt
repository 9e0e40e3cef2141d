find_package(GIF 5.1 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET
    lcms2 libavif>=0.11 libexif libheif>=1.13 libisal libjpeg libjxl>=0.7 libtiff-4>=4.5 libwebp libwebpdemux
    libwebpmux OpenEXR>=3)

add_library(texelview_io STATIC
    atomic_file.cpp
    cube.cpp
    folder.cpp
    json.cpp
    recipe.cpp
    messages.cpp
    read_image.cpp
    step_text.cpp
    write_image.cpp
    codecs/animation.cpp
    codecs/avif.cpp
    codecs/bmp.cpp
    codecs/exr.cpp
    codecs/gif.cpp
    codecs/heic.cpp
    codecs/jpeg.cpp
    codecs/jxl.cpp
    codecs/png_reader.cpp
    codecs/png_writer.cpp
    codecs/pnm.cpp
    codecs/radiance.cpp
    codecs/tiff_pages.cpp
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
target_link_libraries(texelview_io PUBLIC texel Qt6::Gui PRIVATE GIF::GIF PkgConfig::CODECS Threads::Threads)

# GCC vectorises loops over rows only from -O3 on.
set_source_files_properties(codecs/png_reader.cpp codecs/png_writer.cpp support/samples.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
