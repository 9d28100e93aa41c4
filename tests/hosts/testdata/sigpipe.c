// A child still inherits the host's ignored SIGPIPE.
int main(void) {
	signal(SIGPIPE, SIG_IGN);
	open_device();
	CHECK(system("kill -PIPE $$") == 0);
}
