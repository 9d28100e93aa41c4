// Programs build although the host ignores SIGCHLD.
int main(void) {
	signal(SIGCHLD, SIG_IGN);
	open_device();
	check_that_it_works();
}
