# A small project to try kernels-check on: copy this folder into a repository of its own.
cmake_minimum_required(VERSION 3.20)
set(CMAKE_CUDA_ARCHITECTURES 80 90 CACHE STRING "")
project(ExampleKernels LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

add_library(kernels STATIC matmul.cu reduction.cu)
target_compile_features(kernels PUBLIC cuda_std_17 cxx_std_17)
target_link_libraries(kernels PUBLIC CUDA::cudart_static)

enable_testing()
add_executable(kernels_test kernels_test.cpp)
target_link_libraries(kernels_test PRIVATE kernels)
foreach(kernel reduction matmul)
  add_test(NAME ${kernel} COMMAND kernels_test ${kernel})
  set_tests_properties(${kernel} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
