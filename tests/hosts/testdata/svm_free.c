// clEnqueueSVMFree calls the application's function in its turn, and completes after it.
static _Atomic int calls;

static void CL_CALLBACK free_them(cl_command_queue q, cl_uint count, void **pointers, void *data) {
	CHECK(q == queue && count == 1 && pointers[0] == data);
	clSVMFree(context, pointers[0]);
	calls++;
}

int main(void) {
	open_device();
	void *memory = clSVMAlloc(context, 0, 64, 0);
	if (!memory)
		return 77;
	cl_event gate = clCreateUserEvent(context, NULL), freed;
	OK(clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL));
	OK(clEnqueueSVMFree(queue, 1, &memory, free_them, memory, 0, NULL, &freed));
	usleep(10000);
	CHECK(calls == 0);
	OK(clSetUserEventStatus(gate, CL_COMPLETE));
	OK(clWaitForEvents(1, &freed));
	CHECK(calls == 1);
}
