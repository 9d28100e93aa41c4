#include <unwind.h>

#include "host.h"

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *list) {
	struct scoria_backtrace *trace = list;
	trace->addresses[trace->count++] = _Unwind_GetIP(frame);
	return trace->count < SCORIA_BACKTRACE_DEPTH ? _URC_NO_REASON : _URC_END_OF_STACK;
}

struct scoria_backtrace scoria_backtrace(void) {
	struct scoria_backtrace trace = {0};
	_Unwind_Backtrace(add_frame, &trace);
	return trace;
}
