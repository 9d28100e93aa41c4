// A forked child gets errors instead of hanging, and can exit. The parent goes on.
int main(void) {
	open_device();
	check_that_it_works();
	pid_t child = fork();
	if (child == 0) {
		alarm(20);
		cl_int code;
		CHECK(!clCreateBuffer(context, 0, 4, NULL, &code) && code == CL_OUT_OF_RESOURCES);
		OK(clReleaseContext(context));
		exit(7);
	}
	int status;
	CHECK(waitpid(child, &status, 0) == child);
	fprintf(stderr, "the child's wait status is %#x\n", status);
	CHECK(WIFEXITED(status) && WEXITSTATUS(status) == 7);
	check_that_it_works();
}
