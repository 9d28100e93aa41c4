// The thread that exits has only opened the device. The driver's newest exit handlers come from another thread's work.
static cl_mem counter;
static sem_t worked;

static void *work(void *unused) {
	cl_kernel kernel = make_counter(&counter);
	for (int i = 0; i < 3; i++) {
		OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
		OK(clFinish(queue));
	}
	sem_post(&worked);
	pause();
	return unused;
}

static void save_results(void) { CHECK(read_word(counter) == 3); }

int main(void) {
	atexit(save_results);
	open_device();
	sem_init(&worked, 0, 0);
	CHECK(pthread_create(&(pthread_t){0}, NULL, work, NULL) == 0);
	sem_wait(&worked);
}
