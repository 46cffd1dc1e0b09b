# The conda package, for rattler-build. docs/installing.md has the commands.
context:
  git_url: ${{ env.get("WARPLENS_GIT_URL", default="") }}
  # 12.9 for drivers from 525 on, or 13.0 for those from 580 on.
  cuda: ${{ env.get("WARPLENS_CUDA", default="13.0") }}
  # PTX for any card, and machine code for each family from Turing to Blackwell.
  architectures: ${{ env.get("WARPLENS_ARCHITECTURES", default="75;80-real;90-real;100-real;120-real") }}

package:
  name: warplens
  version: 0.1.0

source:
  - if: git_url == ""
    then:
      path: ..
    else:
      git: ${{ git_url }}

build:
  script:
    - >-
      cmake --preset default $CMAKE_ARGS -DBUILD_TESTING=OFF
      -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_PREFIX_PATH="$PREFIX"
      -DCMAKE_CUDA_ARCHITECTURES="${{ architectures }}"
      -DWARPLENS_FFMPEG_FOLDER=. -DWARPLENS_NVCC=nvcc -DWARPLENS_HOST_COMPILER=x86_64-conda-linux-gnu-g++
    - cmake --build build --parallel "$CPU_COUNT"
    - cmake --install build --strip

# The versions are those of environment.yml.
requirements:
  build:
    - cuda-version ${{ cuda }}.*
    - cuda-nvcc ${{ cuda }}.*
    - gxx_linux-64 14.*
    - sysroot_linux-64 2.28.*
    - cmake >=3.29
    - ninja
  host:
    - cuda-version ${{ cuda }}.*
    - cuda-cudart-dev
    - cuda-cccl
    - cuda-nvtx-dev
    - libcufft-dev
    - libnpp-dev
    - libnvjpeg-dev
    - libdeflate 1.*
    - elfutils 0.194.*
    - libopencv 4.13.* headless*
    - lcms2 2.*
    - libexif 0.6.*
    - libheif 1.19.*
    - openexr 3.4.*
    - libjpeg-turbo 3.2.*
    - libpng 1.6.*
    - libtiff 4.7.*
    - imgui 1.92.3.*
    - implot 0.17.*
    - fontconfig
    - glfw 3.5.*
    - libgl-devel
    - cli11 2.7.*
    - cmark-gfm 0.29.*
    - nettle 3.10.*
    - nlohmann_json 3.12.*
    - tomlplusplus 3.3.*
    - font-ttf-ibm-plex-sans
    - font-ttf-source-code-pro
  run:
    - cuda-version ${{ cuda }}.*
    - libopencv * headless*
    - ffmpeg >=8 gpl*
    - cmark-gfm 0.29.*
    - libegl
    # These build the user's own kernels, programs and homework.
    - cuda-nvcc-impl
    - cuda-cccl
    - cuda-nvtx-dev
    - cuda-profiler-api
    - libcurand-dev
    - gxx_impl_linux-64 14.*

tests:
  - script:
      - warplens check grey --quick --device sim
      - warplens homework ps1 .
      - warplens grade ps1 ps1.cu --device sim | grep "ps1.cu. wrong"

about:
  summary: A desktop playground for learning why GPU code is fast
