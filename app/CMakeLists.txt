# Each part is a target, and links only to those below it: ui and cli, then model, then io.
add_subdirectory(io)

add_library(texelview_model STATIC
    model/backend_choice.cpp model/batch.cpp model/browser.cpp model/comparer.cpp model/document.cpp
    model/engine_host.cpp model/frame_renderer.cpp model/image_cache.cpp model/image_set.cpp
    model/job_queue.cpp model/measures.cpp model/opener.cpp model/preview.cpp model/probe.cpp
    model/read_ahead.cpp model/recovery.cpp model/reloader.cpp model/saved_comparison.cpp model/saver.cpp
    model/scene.cpp model/step_edits.cpp model/step_stack.cpp model/thumbnails.cpp model/worker.cpp
    model/workspace.cpp)
target_link_libraries(texelview_model PUBLIC texelview_io)

add_library(texelview_cli STATIC
    cli/arguments.cpp cli/compare_command.cpp cli/info_command.cpp cli/options.cpp cli/outputs.cpp
    cli/pair_measurer.cpp cli/pair_result.cpp cli/process_command.cpp cli/report.cpp cli/terminal.cpp)
target_link_libraries(texelview_cli PUBLIC texelview_model)
target_compile_definitions(texelview_model PUBLIC TEXELVIEW_VERSION="${PROJECT_VERSION}")
set_target_properties(texelview_model PROPERTIES AUTOMOC ON)

set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(texelview_cli report PREFIX / BASE ${resources} FILES ${resources}/report.html)

add_library(texelview_ui STATIC
    ui/application.cpp ui/batch_dialog.cpp ui/command_palette.cpp ui/commands.cpp ui/curve_editor.cpp ui/dialogs.cpp
    ui/exporter.cpp ui/file_commands.cpp ui/filmstrip.cpp ui/gl_canvas.cpp ui/image_list.cpp ui/image_view.cpp
    ui/main_menus.cpp ui/main_window.cpp ui/measure_panel.cpp ui/metadata_panel.cpp ui/notice_bar.cpp
    ui/overlay.cpp ui/plot.cpp ui/raster_canvas.cpp ui/recent_files.cpp ui/save_options.cpp ui/status_bar.cpp
    ui/step_card.cpp ui/step_commands.cpp ui/step_panel.cpp ui/step_tools.cpp ui/theme.cpp ui/translation.cpp
    ui/value_editor.cpp ui/view_controls.cpp ui/view_input.cpp ui/view_menus.cpp ui/welcome.cpp)
target_link_libraries(texelview_ui PUBLIC texelview_model Qt6::Widgets PRIVATE Qt6::OpenGLWidgets)
set_target_properties(texelview_ui PROPERTIES AUTOMOC ON)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(texelview_ui theme PREFIX / BASE ${resources} FILES ${resources}/theme.qss ${icons})

target_precompile_headers(texelview_model PRIVATE ${TEXELVIEW_STANDARD_HEADERS} <QImage> <QJsonObject> <QTimer> <future>)
target_precompile_headers(texelview_cli REUSE_FROM texelview_model)
target_precompile_headers(texelview_ui PRIVATE ${TEXELVIEW_STANDARD_HEADERS} <QApplication> <QJsonObject> <QLabel> <QMenu>
                          <QPainter> <QTimer> <QVBoxLayout> <future>)

add_executable(texelview main.cpp window_command.cpp)
target_link_libraries(texelview PRIVATE texelview_cli texelview_ui)

# The window looks for the samples at the same place in the build tree as in an installation.
file(GLOB samples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/images/*.png)
file(COPY ${samples} DESTINATION ${PROJECT_BINARY_DIR}/share/texelview/images)
