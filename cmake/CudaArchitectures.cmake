# PTX for compute capability 7.5, which every supported card can compile, plus machine code for the
# cards in this machine (9.0 where it has none). -DCMAKE_CUDA_ARCHITECTURES overrides the choice.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  find_program(NVIDIA_SMI nvidia-smi PATHS /usr/lib/wsl/lib)
  execute_process(
    COMMAND ${NVIDIA_SMI} --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE answer RESULT_VARIABLE failed ERROR_QUIET TIMEOUT 20)
  set(architectures "")
  if(NOT failed)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" capabilities "${answer}")
    foreach(capability IN LISTS capabilities)
      # The range that CUDA 13.0 compiles for. A newer card runs the PTX.
      if(capability VERSION_GREATER_EQUAL 7.5 AND capability VERSION_LESS_EQUAL 12.1)
        string(REPLACE "." "" number ${capability})
        list(APPEND architectures ${number}-real)
      endif()
    endforeach()
    list(REMOVE_DUPLICATES architectures)
  endif()
  if(NOT architectures)
    set(architectures 90-real)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual ${architectures} CACHE STRING "CUDA architectures")
endif()
