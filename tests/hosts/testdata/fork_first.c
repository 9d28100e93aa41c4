// A process that has not asked for devices forks workers, and all of them work.
int main(int argc, char **argv) {
	if (IS("listed"))
		find_platform();
	pid_t child = fork();
	open_device();
	check_that_it_works();
	if (child != 0)
		CHECK(wait_status(child) == 0);
}
