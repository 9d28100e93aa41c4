// Every slot of the dispatch table is filled.
#include <CL/cl_icd.h>

int main(void) {
	open_device();
	void **table = *(void ***)platform;
	CHECK(table == *(void ***)queue);
	for (size_t i = 0; i < sizeof(cl_icd_dispatch) / sizeof *table; i++)
		CHECK(table[i]);
	check_that_it_works();
}
