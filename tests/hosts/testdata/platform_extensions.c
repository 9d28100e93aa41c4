// What the platform lists before it knows its devices, they have. Afterwards it lists all that they share.
static size_t list(cl_name_version *extensions) {
	size_t size;
	OK(clGetPlatformInfo(platform, CL_PLATFORM_EXTENSIONS_WITH_VERSION, 200 * sizeof *extensions, extensions, &size));
	char names[8192] = "", given[8192];
	for (size_t i = 0; i < size / sizeof *extensions; i++)
		strcat(strcat(names, i ? " " : ""), extensions[i].name);
	OK(clGetPlatformInfo(platform, CL_PLATFORM_EXTENSIONS, sizeof given, given, NULL));
	CHECK(strcmp(names, given) == 0 && strstr(names, "cl_khr_icd"));
	return size / sizeof *extensions;
}

int main(void) {
	static cl_name_version early[200], late[200];
	find_platform();
	size_t early_count = list(early);
	open_device();
	size_t late_count = list(late);
	CHECK(late_count > early_count);
	for (size_t i = 0; i < early_count; i++)
		CHECK(memmem(late, sizeof late, &early[i], sizeof early[i]));

	char of_platform[100], of_device[100];
	OK(clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof of_platform, of_platform, NULL));
	OK(clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof of_device, of_device, NULL));
	// A device may have an older version of OpenCL, but the release is the same.
	CHECK(strcmp(strstr(of_platform, " Scoria"), strstr(of_device, " Scoria")) == 0);
}
