find_package(GIF 5.1 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET
    lcms2 libavif>=0.11 libexif libheif>=1.13 libisal libjpeg libjxl>=0.7 libtiff-4>=4.5 libwebp libwebpdemux
    libwebpmux OpenEXR>=3)

add_library(texelview_io STATIC
    atomic_file.cpp codecs/animation.cpp codecs/avif.cpp codecs/bmp.cpp codecs/exr_layers.cpp
    codecs/exr_reader.cpp codecs/exr_writer.cpp codecs/gif.cpp codecs/heic.cpp codecs/jpeg_reader.cpp
    codecs/jpeg_writer.cpp codecs/jxl_reader.cpp codecs/jxl_writer.cpp codecs/png_reader.cpp
    codecs/png_writer.cpp codecs/pnm.cpp codecs/radiance.cpp codecs/tiff_pages.cpp codecs/tiff_reader.cpp
    codecs/tiff_writer.cpp codecs/webp.cpp color/color_description.cpp color/conversion.cpp
    color/icc_profile.cpp cube.cpp file_claims.cpp folder.cpp path.cpp support/pipe.cpp json.cpp messages.cpp metadata/exif.cpp read_image.cpp
    recipe.cpp step_text.cpp support/parallel.cpp support/samples.cpp support/source.cpp write_image.cpp)
target_include_directories(texelview_io PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(texelview_io PUBLIC texel Qt6::Gui PRIVATE GIF::GIF PkgConfig::CODECS Threads::Threads)
target_precompile_headers(texelview_io PRIVATE ${TEXELVIEW_STANDARD_HEADERS} <QColor> <QStringList> <QtEndian>)

# GCC vectorises loops over rows only from -O3 on.
set_source_files_properties(codecs/png_reader.cpp codecs/png_writer.cpp support/samples.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
