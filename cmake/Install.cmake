# Three components: "viewer", its optional "module", and "library" for programs that use the engine.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/texel)
set(share ${CMAKE_INSTALL_DATADIR})

if(TEXELVIEW_HAS_CUDA)
    # With its own copy of the static runtime, the library links where there is no CUDA Toolkit.
    install(FILES $<TARGET_FILE:CUDA::cudart_static> DESTINATION ${CMAKE_INSTALL_LIBDIR}/texel COMPONENT library)
    target_link_libraries(texel INTERFACE
        "$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/texel/libcudart_static.a;${CMAKE_DL_LIBS};rt>")
endif()
install(TARGETS texel texel_opencv EXPORT texel-targets COMPONENT library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT texel-targets NAMESPACE texel:: DESTINATION ${package_dir} COMPONENT library)
install(DIRECTORY gpu/include/ TYPE INCLUDE COMPONENT library)
write_basic_package_version_file(texel-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES packaging/texel-config.cmake cmake/FindOpenCVCore.cmake ${PROJECT_BINARY_DIR}/texel-config-version.cmake
        DESTINATION ${package_dir} COMPONENT library)

install(FILES gpu/metrics/vmaf/NOTICE.txt DESTINATION ${share}/doc/libtexel-dev COMPONENT library)

if(NOT TEXELVIEW_APP)
    return()
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME viewer)
install(TARGETS texelview)
install(TARGETS texelview-fits texelview-engine DESTINATION lib/texelview)
if(TARGET texelview-oiio)
    install(TARGETS texelview-oiio DESTINATION lib/texelview COMPONENT module)
endif()
install(FILES clients/cpp/texelview.h TYPE INCLUDE)
install(DIRECTORY images examples/kernels DESTINATION ${share}/texelview)
install(DIRECTORY docs DESTINATION ${share}/doc/texelview)
install(FILES README.md CHANGELOG.md gpu/metrics/vmaf/NOTICE.txt DESTINATION ${share}/doc/texelview)
install(FILES packaging/texelview.desktop DESTINATION ${share}/applications)
install(FILES packaging/texelview.xml DESTINATION ${share}/mime/packages)
install(FILES resources/icons/texelview.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
install(FILES ${PROJECT_BINARY_DIR}/texelview.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/texelview.bash DESTINATION ${share}/bash-completion/completions RENAME texelview)

if(SKBUILD)
    install(FILES packaging/_texelview_command.py DESTINATION ${SKBUILD_PLATLIB_DIR})
    add_custom_command(OUTPUT steps.pyi DEPENDS texelview-engine packaging/write_stub.py
        COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR}/clients/python:$ENV{PYTHONPATH}
                TEXELVIEW_PROGRAM=$<TARGET_FILE:texelview>
                ${Python_EXECUTABLE} -B ${PROJECT_SOURCE_DIR}/packaging/write_stub.py steps.pyi)
    add_custom_target(stub ALL DEPENDS steps.pyi)
    install(FILES ${PROJECT_BINARY_DIR}/steps.pyi DESTINATION ${SKBUILD_PLATLIB_DIR}/texelview)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "Texelview maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Process and compare images on the GPU or the CPU")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_VIEWER_PACKAGE_NAME texelview)
set(CPACK_DEBIAN_VIEWER_PACKAGE_SECTION graphics)
# These are loaded on demand, so no scan of the program finds them.
file(STRINGS ${FFMPEG_HEADERS}/libavformat/version_major.h ffmpeg_release REGEX "define LIBAVFORMAT_VERSION_MAJOR")
string(REGEX MATCH "[0-9]+" ffmpeg_release "${ffmpeg_release}")
set(CPACK_DEBIAN_VIEWER_PACKAGE_DEPENDS "qt6-qpa-plugins, qt6-svg-plugins | libqt6svg6 (<< 6.6), libavformat${ffmpeg_release}")
set(CPACK_DEBIAN_VIEWER_PACKAGE_RECOMMENDS "fonts-dejavu-core, openssh-client, qt6-wayland, texelview-oiio")
set(CPACK_DEBIAN_MODULE_PACKAGE_NAME texelview-oiio)
set(CPACK_DEBIAN_MODULE_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_MODULE_PACKAGE_DEPENDS "texelview (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libtexel-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS "libopencv-core-dev, libopencv-imgproc-dev, libtbb-dev")
include(CPack)
