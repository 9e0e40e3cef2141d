# How scripts/release builds OpenCV: the two modules that the engine uses, static, and with nothing optional.
set(CMAKE_BUILD_TYPE Release CACHE STRING "")
set(CMAKE_INSTALL_LIBDIR lib CACHE PATH "")
set(BUILD_LIST core,imgproc CACHE STRING "")
set(CPU_DISPATCH AVX2 CACHE STRING "")
foreach(option BUILD_SHARED_LIBS BUILD_TESTS BUILD_PERF_TESTS BUILD_opencv_apps BUILD_JAVA BUILD_ZLIB CV_TRACE
               PARALLEL_ENABLE_PLUGINS)
    set(${option} OFF CACHE BOOL "")
endforeach()
foreach(part ADE AVIF EIGEN FFMPEG GSTREAMER GTK IPP ITT JASPER JPEG LAPACK OPENCL OPENEXR OPENJPEG PNG PROTOBUF
             PTHREADS_PF TIFF VA VA_INTEL WEBP)
    set(WITH_${part} OFF CACHE BOOL "")
endforeach()
