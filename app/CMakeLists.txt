# Each folder is a target, and links only to those below it: ui to model, cli and model to core, and that to io and base.
function(texelview_part name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/app/${name}/*.cpp)
    add_library(texelview_${name} STATIC ${sources})
    texelview_join_folders(texelview_${name})
endfunction()

texelview_part(base)
set_target_properties(texelview_base PROPERTIES AUTOMOC ON)
target_include_directories(texelview_base PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(texelview_base PUBLIC texel Qt6::Core)

add_subdirectory(io)

texelview_part(core)
target_link_libraries(texelview_core PUBLIC texelview_io)
target_compile_definitions(texelview_core PUBLIC TEXELVIEW_VERSION="${PROJECT_VERSION}")

texelview_part(model)
target_link_libraries(texelview_model PUBLIC texelview_core)
set_target_properties(texelview_model PROPERTIES AUTOMOC ON)

texelview_part(cli)
target_link_libraries(texelview_cli PUBLIC texelview_core)
target_include_directories(texelview_cli PRIVATE ${PROJECT_SOURCE_DIR}/clients/python/engine)

set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(texelview_cli report PREFIX / BASE ${resources} FILES ${resources}/report.html)

texelview_part(ui)
target_link_libraries(texelview_ui PUBLIC texelview_model Qt6::Widgets PRIVATE Qt6::OpenGLWidgets)
set_target_properties(texelview_ui PROPERTIES AUTOMOC ON)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(texelview_ui theme PREFIX / BASE ${resources} FILES ${resources}/theme.qss ${icons})
file(GLOB manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
qt_add_resources(texelview_ui manual_pages PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${manual})

file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/kernels/*.cu)
set_source_files_properties(${kernels} PROPERTIES HEADER_FILE_ONLY ON)
qt_add_resources(texelview_ui example_kernels PREFIX / BASE ${PROJECT_SOURCE_DIR}/examples FILES ${kernels})

target_precompile_headers(texelview_core PRIVATE ${TEXELVIEW_STANDARD_HEADERS} <QImage> <QJsonObject> <QTimer> <future>)
target_precompile_headers(texelview_model REUSE_FROM texelview_core)
target_precompile_headers(texelview_cli REUSE_FROM texelview_core)
target_precompile_headers(texelview_ui PRIVATE ${TEXELVIEW_STANDARD_HEADERS} <QApplication> <QJsonObject> <QLabel> <QMenu>
                          <QPainter> <QTimer> <QVBoxLayout> <future>)

# Widgets wait for the user or for the layers below, and optimising them further only slows the first build.
target_compile_options(texelview_ui PRIVATE $<$<CONFIG:Release>:-O1>)

add_executable(texelview main.cpp window_command.cpp)
target_link_libraries(texelview PRIVATE texelview_cli texelview_ui)

find_package(PkgConfig REQUIRED)
add_subdirectory(module)

# The window looks for the samples at the same place in the build tree as in an installation.
file(GLOB samples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/images/*.png)
file(COPY ${samples} DESTINATION ${PROJECT_BINARY_DIR}/share/texelview/images)
