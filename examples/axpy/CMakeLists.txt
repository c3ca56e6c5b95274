ladder_add_study(axpy axpy.cpp kernels.cu)
