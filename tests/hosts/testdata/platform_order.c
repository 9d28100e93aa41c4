// The loader's first platform is the one that $PLATFORM names. The program's own count of devices is the true one.
int main(void) {
	cl_platform_id first;
	OK(clGetPlatformIDs(1, &first, NULL));
	find_platform();
	CHECK(platform == first);

	setenv("PLATFORM", "Scoria", 1);
	find_platform();
	cl_uint counted, listed;
	cl_device_id devices[8];
	OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU, 0, NULL, &counted));
	OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU, 8, devices, &listed));
	CHECK(counted == listed);
}
