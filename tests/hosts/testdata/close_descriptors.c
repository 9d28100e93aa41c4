// A daemon closes the descriptors that it did not open, after it has looked at the devices.
int main(void) {
	find_platform();
	closefrom(3);
	OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
	static char answer[1 << 16];
	for (int i = 0; i < 100; i++)
		for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED; name++)
			clGetDeviceInfo(device, name, sizeof answer, answer, NULL);
	// Go's poller would not survive. The descriptors are really closed only if no driver or layer has one.
	int driver_has_memory = 0;
	for (int fd = 3; fd < 100; fd++) {
		char path[40], target[200] = "";
		sprintf(path, "/proc/self/fd/%d", fd);
		CHECK(readlink(path, target, sizeof target - 1) < 0 || (!strstr(target, "eventpoll") && !strstr(target, "cgroup")));
		driver_has_memory |= strstr(target, "allocation fd") != NULL;
	}
	char name[200];
	OK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
	if (strstr(name, "llvmpipe") && !driver_has_memory && !*(getenv("VK_INSTANCE_LAYERS") ?: ""))
		closefrom(3);
	open_device();
	check_that_it_works();
}
