# A screen of their own, so that the windows disturb nobody and nothing disturbs them.
set(xvfb xvfb-run --auto-servernum "--server-args=-screen 0 2560x1600x24")

texelview_test(model SOURCES model_test.cpp LIBRARIES test_support texelview_model)
texelview_test(cli SOURCES cli_test.cpp LIBRARIES test_support texelview_io LAUNCHER ${xvfb})
add_dependencies(test_cli texelview)
texelview_test(window SOURCES window_test.cpp LIBRARIES test_support texelview_ui LAUNCHER ${xvfb})
texelview_test(faults SOURCES faults_test.cpp LIBRARIES test_support texelview_ui Qt6::OpenGLWidgets LAUNCHER ${xvfb})
if(TEXELVIEW_HAS_CUDA)
    target_sources(test_faults PRIVATE poison.cu)
    target_compile_definitions(test_faults PRIVATE TEXELVIEW_HAS_CUDA)
endif()
set_tests_properties(cli window faults PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=xcb)
