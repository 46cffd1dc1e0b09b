# Everything that Warplens builds with. ./run makes it, and makes it again when this file changes.
name: warplens
channels:
  - conda-forge
dependencies:
  # This decides the release of every CUDA package. For a CUDA 12 driver, ./run puts 12.9 here.
  - cuda-version=13.0
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cccl
  - cuda-nvtx-dev
  - cuda-profiler-api
  - libcufft-dev
  - libcurand-dev
  - libnpp-dev
  - libnvjpeg-dev
  - gxx_linux-64=14.4
  - sysroot_linux-64=2.28
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - libopencv=4.13.0=headless*
  - lcms2=2.19
  - libdeflate=1.25
  - libexif=0.6.26
  - libheif=1.19
  - libjpeg-turbo=3.2
  - libpng=1.6
  - libtiff=4.7
  - openexr=3.4
  - ffmpeg=8.1=gpl*
  - imgui=1.92.3
  - implot=0.17
  - fontconfig=2.18
  - glfw=3.5
  - libgl-devel=1.7
  - gtest=1.18
  - elfutils=0.194
  - cli11=2.7
  - cmark-gfm=0.29
  - nettle=3.10
  - nlohmann_json=3.12
  - tomlplusplus=3.3
  - font-ttf-ibm-plex-sans=1.1.0
  - font-ttf-source-code-pro=2.038
