find_package(GIF 5.1 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET
    exempi-2.0 lcms2 libavif>=0.11 libexif libheif>=1.13 libisal libjpeg libjxl>=0.7 libtiff-4>=4.5 libwebp libwebpdemux
    libwebpmux OpenEXR>=3)

# Their libraries are loaded on demand, so only the headers are needed here.
find_path(FFMPEG_HEADERS libavformat/avformat.h PATH_SUFFIXES ffmpeg REQUIRED)
find_path(NVDEC_HEADERS ffnvcodec/dynlink_loader.h REQUIRED)

texelview_part(io)
target_include_directories(texelview_io SYSTEM PRIVATE ${FFMPEG_HEADERS} ${NVDEC_HEADERS})
# The header for senders also defines what they send.
target_include_directories(texelview_io PUBLIC ${PROJECT_SOURCE_DIR}/clients/cpp)
target_link_libraries(texelview_io PUBLIC texelview_base Qt6::Gui PRIVATE GIF::GIF PkgConfig::CODECS Threads::Threads ${CMAKE_DL_LIBS})
target_precompile_headers(texelview_io PRIVATE ${TEXELVIEW_STANDARD_HEADERS} <QColor> <QStringList> <QtEndian>)

# GCC vectorises loops over rows only from -O3 on, and a precompiled header must match the level.
set_source_files_properties(codecs/png/png_reader.cpp codecs/png/png_writer.cpp support/recast.cpp support/samples.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> SKIP_PRECOMPILE_HEADERS ON)
