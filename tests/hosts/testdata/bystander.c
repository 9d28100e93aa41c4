// A program that uses another driver never starts Go or Vulkan.
int main(void) {
	open_device();
	check_that_it_works();
	CHECK(!dlopen("libvulkan.so.1", RTLD_NOW | RTLD_NOLOAD));
	// A child can still use Scoria, so Go has not started.
	pid_t child = fork();
	if (child == 0) {
		setenv("PLATFORM", "Scoria", 1);
		open_device();
		check_that_it_works();
		_exit(0);
	}
	CHECK(wait_status(child) == 0);
}
