// As in `program | head`, a write to standard output raises SIGPIPE, whoever makes it.
static void print(cl_event event, cl_int status, void *printed) {
	puts("hello");
	fflush(stdout);
	sem_post(printed);
}

static void write_to_closed_pipe(char **argv) {
	int ends[2];
	CHECK(pipe(ends) == 0 && close(ends[0]) == 0 && dup2(ends[1], 1) == 1);
	open_device();
	cl_kernel kernel = build(IS("callback") || IS("host") ? "kernel void k(void) {}" : "kernel void k(void) { printf(\"hello\\n\"); }");
	cl_event gate = clCreateUserEvent(context, NULL), done;
	sem_t printed;
	sem_init(&printed, 0, 0);
	// Behind a gate, the kernel is finished by one of the library's threads.
	int gated = IS("callback") || IS("background");
	OK(clEnqueueTask(queue, kernel, gated, gated ? &gate : NULL, &done));
	if (IS("callback"))
		OK(clSetEventCallback(done, CL_COMPLETE, print, &printed));
	OK(clSetUserEventStatus(gate, CL_COMPLETE));
	if (IS("callback"))
		sem_wait(&printed);
	OK(clWaitForEvents(1, &done));
	if (IS("host"))
		print(done, 0, &printed);
}

int main(int argc, char **argv) {
	signal(SIGPIPE, IS("ignored") ? SIG_IGN : SIG_DFL);
	pid_t child = fork();
	if (child == 0) {
		write_to_closed_pipe(argv);
		_exit(0);
	}
	int status = wait_status(child);
	CHECK(IS("ignored") ? status == 0 : WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE);
}
