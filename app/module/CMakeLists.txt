# CFITSIO has a process of its own: its decompressors trust the file, and loading it would slow every start.
pkg_check_modules(CFITSIO REQUIRED IMPORTED_TARGET cfitsio)
add_executable(texelview-fits main.cpp fits.cpp)
target_include_directories(texelview-fits PRIVATE ..)
target_link_libraries(texelview-fits PRIVATE PkgConfig::CFITSIO)
set_target_properties(texelview-fits PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/texelview)
add_dependencies(texelview texelview-fits)

# Optional: scripts/add-module installs what it needs.
pkg_check_modules(OIIO QUIET IMPORTED_TARGET OpenImageIO>=2.4)
find_package(DCMTK CONFIG QUIET)
if(NOT OIIO_FOUND OR NOT DCMTK_FOUND)
    return()
endif()

add_executable(texelview-oiio main.cpp openimageio.cpp dicom.cpp dicom_series.cpp)
target_include_directories(texelview-oiio PRIVATE ..)
target_link_libraries(texelview-oiio PRIVATE PkgConfig::OIIO dcmimage dcmjpeg dcmjpls dcmimgle dcmdata oflog ofstd)
# The program looks for it at the same place in the build tree as in an installation.
set_target_properties(texelview-oiio PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/texelview)
add_dependencies(texelview texelview-oiio)
