// The native method of Host.java.
void Java_Host_compute(void *env, void *class) {
	if (!context)
		open_device();
	check_that_it_works();
}
