add_library(texelview_io INTERFACE)
