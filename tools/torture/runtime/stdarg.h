#error OpenCL C has no variadic functions
