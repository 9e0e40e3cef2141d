# NVRTC needs no GPU, so whatever only compiles is checked everywhere.
texelview_test(user_kernels SOURCES user_kernels_test.cpp LIBRARIES test_support)
texelview_test(kernel_compiler SOURCES kernel_compiler_test.cpp LIBRARIES test_support)
texelview_test(compiled_formulas SOURCES compiled_formulas_test.cpp LIBRARIES test_support CUDA::toolkit)
texelview_screen_test(kernel_window texelview_ui)

file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/kernels/*.cu)
foreach(test user_kernels kernel_compiler compiled_formulas kernel_window)
    target_include_directories(test_${test} PRIVATE ${PROJECT_SOURCE_DIR}/gpu)
endforeach()
foreach(test user_kernels kernel_compiler)
    qt_add_resources(test_${test} ${test}_examples PREFIX / BASE ${PROJECT_SOURCE_DIR}/examples FILES ${kernels})
endforeach()
