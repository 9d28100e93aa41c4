// Without Vulkan there is a platform with no device.
int main(void) {
	OK(clGetPlatformIDs(1, &platform, NULL));
	CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_DEVICE_NOT_FOUND);
	cl_int code;
	CHECK(!clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, &code) && code == CL_DEVICE_NOT_FOUND);
}
