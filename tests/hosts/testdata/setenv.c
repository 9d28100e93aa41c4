// A setting counts even if the host sets it after the library was loaded.
int main(int argc, char **argv) {
	CHECK(dlopen(argv[1], RTLD_NOW));
	setenv("SCORIA_DEVICE_TYPE", "gpu", 1);
	open_device();
	cl_device_type type;
	OK(clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
	CHECK(type == CL_DEVICE_TYPE_GPU);
}
