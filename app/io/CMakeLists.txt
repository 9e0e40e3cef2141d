find_package(GIF 5.1 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET
    exempi-2.0 lcms2 libavif>=0.11 libexif libheif>=1.13 libisal libjpeg libjxl>=0.7 libtiff-4>=4.5 libwebp libwebpdemux
    libwebpmux OpenEXR>=3)

texelview_part(io)
# The header for senders also defines what they send.
target_include_directories(texelview_io PUBLIC ${PROJECT_SOURCE_DIR}/clients/cpp)
target_link_libraries(texelview_io PUBLIC texelview_base Qt6::Gui PRIVATE GIF::GIF PkgConfig::CODECS Threads::Threads)
target_precompile_headers(texelview_io PRIVATE ${TEXELVIEW_STANDARD_HEADERS} <QColor> <QStringList> <QtEndian>)

# GCC vectorises loops over rows only from -O3 on, and a precompiled header must match the level.
set_source_files_properties(codecs/png/png_reader.cpp codecs/png/png_writer.cpp support/recast.cpp support/samples.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> SKIP_PRECOMPILE_HEADERS ON)
