// Memory that wraps around the address space makes Go panic. The host gets an error.
int main(void) {
	open_device();
	cl_int code;
	CHECK(!clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4096, (void *)-16, &code) && code == CL_OUT_OF_RESOURCES);
	check_that_it_works();
}
