# A toolchain file that puts both FindCUDA and the CUDA language through nvcc-safe:
#
#   cmake -DCMAKE_TOOLCHAIN_FILE=/usr/local/share/nvcc-safe/nvcc-safe.cmake ...
#
# A toolchain file of your own can include() it.

get_filename_component(_nvcc_safe_prefix "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
if(CMAKE_HOST_WIN32)
    # A shadow toolkit takes symbolic links, so here the program is named directly.
    set(CMAKE_CUDA_COMPILER "${_nvcc_safe_prefix}/nvcc-safe.exe" CACHE FILEPATH "CUDA compiler")
    set(ENV{CUDA_NVCC_EXECUTABLE} "${CMAKE_CUDA_COMPILER}")
    return()
endif()

execute_process(COMMAND "${_nvcc_safe_prefix}/bin/nvcc-safe" toolkit
    OUTPUT_VARIABLE _nvcc_safe_root ERROR_VARIABLE _nvcc_safe_error RESULT_VARIABLE _nvcc_safe_status
    OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT _nvcc_safe_status EQUAL 0)
    message(FATAL_ERROR "${_nvcc_safe_prefix}/bin/nvcc-safe toolkit: ${_nvcc_safe_status}\n${_nvcc_safe_error}")
endif()

# Forced, since a build folder that kept another compiler would not use nvcc-safe. To choose the
# real toolkit, set NVCC_SAFE_NVCC.
set(CMAKE_CUDA_COMPILER "${_nvcc_safe_root}/bin/nvcc" CACHE FILEPATH "CUDA compiler" FORCE)
set(CUDA_NVCC_EXECUTABLE "${_nvcc_safe_root}/bin/nvcc" CACHE FILEPATH "The CUDA compiler" FORCE)
# FindCUDA drops that entry when the toolkit changes. Today's then reads the environment, and a
# project's older copy the plain variable.
set(ENV{CUDA_NVCC_EXECUTABLE} "${_nvcc_safe_root}/bin/nvcc")
set(CUDA_NVCC_EXECUTABLE "${_nvcc_safe_root}/bin/nvcc")
set(CUDAToolkit_NVCC_EXECUTABLE "${_nvcc_safe_root}/bin/nvcc" CACHE FILEPATH "The CUDA compiler" FORCE)

# Libraries come from the real toolkit, since their folders end up in the run paths of programs.
execute_process(COMMAND "${_nvcc_safe_prefix}/bin/nvcc-safe" toolkit --real
    OUTPUT_VARIABLE _nvcc_safe_real OUTPUT_STRIP_TRAILING_WHITESPACE)
set(CUDA_TOOLKIT_ROOT_DIR "${_nvcc_safe_real}" CACHE PATH "Toolkit location" FORCE)
