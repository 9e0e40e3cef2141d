# What scripts/release builds with. These compilers and libraries need glibc 2.28 at most.
channels: [conda-forge]
dependencies:
  - gxx_linux-64=14
  - sysroot_linux-64=2.28
  # Its programs run on drivers from 525 on, where CUDA 13 needs 580.
  - cuda-nvcc=12.9
  - cmake
  - ninja
  - pkg-config
  - patchelf
  - python=3.12
  - pip
  - numpy
  - qt6-main
  - libgl-devel
  - libopengl-devel
  - font-ttf-dejavu-sans-mono
  # The last to run on the libstdc++ of such systems, which is the one that a Python process has.
  - tbb-devel=2021.7
  # The other builds link x265, which is under the GPL.
  - libheif=*=lgpl*
  # 0.12.0 cannot store floats of both signs without loss.
  - libjxl=0.11
  - cfitsio
  - exempi
  - expat
  - giflib
  - isa-l
  - lcms2
  - libavif
  - libexif
  - libjpeg-turbo
  - liblzma-devel
  - libtiff
  - libwebp
  - openexr
  - zlib
