# Everything that Warplens builds with. ./run makes it, and makes it again when this file changes.
name: warplens
channels:
  - conda-forge
dependencies:
  - cuda-version=13.0
  - cuda-nvcc=13.0.88
  - cuda-cudart-dev=13.0.96
  - cuda-cccl=13.0.85
  - cuda-nvtx-dev=13.0.85
  - libnpp-dev=13.0.1.2
  - gxx_linux-64=14.4
  - sysroot_linux-64=2.28
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - libopencv=4.13.0=headless*
  - lcms2=2.19
  - libexif=0.6.26
  - libheif=1.19
  - openexr=3.4
  - imgui=1.92.3
  - implot=0.17
  - fontconfig=2.18
  - glfw=3.5
  - libgl-devel=1.7
  - gtest=1.18
  - cli11=2.7
  - nlohmann_json=3.12
  - tomlplusplus=3.3
  - font-ttf-ibm-plex-sans=1.1.0
  - font-ttf-source-code-pro=2.038
