// A child that is forked too late gets errors instead of hanging, and runs its exit handlers. The parent goes on.
static pid_t parent;

static void early_handler(void) {
	if (getpid() != parent)
		CHECK(raise(SIGSTOP) == 0);
}

int main(void) {
	parent = getpid();
	atexit(early_handler);
	open_device();
	check_that_it_works();
	pid_t child = fork();
	if (child == 0) {
		cl_int code;
		CHECK(!clCreateBuffer(context, 0, 4, NULL, &code) && code == CL_OUT_OF_RESOURCES);
		OK(clReleaseContext(context));
		find_platform();
		exit(7);
	}
	int status;
	CHECK(waitpid(child, &status, WUNTRACED) == child && WIFSTOPPED(status));
	kill(child, SIGCONT);
	status = wait_status(child);
	fprintf(stderr, "the child's wait status is %#x\n", status);
	CHECK(WIFEXITED(status) && WEXITSTATUS(status) == 7);
	check_that_it_works();
}
