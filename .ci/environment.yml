# The formatter and the linters, apart from the product's environment so that users do not pay for them.
name: warplens-lint
channels:
  - conda-forge
dependencies:
  - clang=22.1
  - clang-tools=22.1
  - python=3.14
