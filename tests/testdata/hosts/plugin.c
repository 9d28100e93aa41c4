// A library that works in its constructor, which holds the dynamic linker's lock, and in its destructor.
__attribute__((constructor)) static void begin(void) {
	open_device();
	check_that_it_works();
}

__attribute__((destructor)) static void end(void) { check_that_it_works(); }
