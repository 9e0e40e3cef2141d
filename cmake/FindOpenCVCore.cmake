# Provides OpenCVCore::core and OpenCVCore::imgproc. Debian ships OpenCV's own
# package file only in libopencv-dev, which pulls in every module, so the libraries are found directly.
find_path(OpenCVCore_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 opencv5)
find_library(OpenCVCore_core_LIBRARY opencv_core)
find_library(OpenCVCore_imgproc_LIBRARY opencv_imgproc)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(OpenCVCore 
    REQUIRED_VARS OpenCVCore_core_LIBRARY OpenCVCore_imgproc_LIBRARY OpenCVCore_INCLUDE_DIR)

foreach(module core imgproc)
    if(OpenCVCore_FOUND AND NOT TARGET OpenCVCore::${module})
        add_library(OpenCVCore::${module} UNKNOWN IMPORTED GLOBAL)
        set_target_properties(OpenCVCore::${module} PROPERTIES
                              IMPORTED_LOCATION ${OpenCVCore_${module}_LIBRARY}
                              INTERFACE_INCLUDE_DIRECTORIES ${OpenCVCore_INCLUDE_DIR})
    endif()
endforeach()
