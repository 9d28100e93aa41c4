package host

/*
#include <stdint.h>
#include <string.h>

static void copy_rows(uint8_t *to, size_t to_pitch, const uint8_t *from, size_t from_pitch, size_t width, size_t rows) {
	for (size_t row = 0; row < rows; row++)
		memmove(to + row * to_pitch, from + row * from_pitch, width);
}

static void update_rows(uint8_t *to, size_t to_pitch, const uint8_t *from, size_t from_pitch, size_t width, size_t rows) {
	enum { STEP = 4096 };
	for (size_t row = 0; row < rows; row++, to += to_pitch, from += from_pitch)
		for (size_t done = 0; done < width; done += STEP) {
			size_t size = width - done < STEP ? width - done : STEP;
			if (memcmp(to + done, from + done, size) != 0)
				memmove(to + done, from + done, size);
		}
}
*/
import "C"

// Rows are pieces of memory that lie Pitch bytes apart.
type Rows struct {
	Bytes []byte
	Pitch uint64
}

func (r Rows) start(width, count uint64) *C.uint8_t {
	return (*C.uint8_t)(&r.Bytes[:(count-1)*r.Pitch+width][0])
}

// CopyRows copies that many bytes of that many rows. It does so in C, where a handler of the
// host that mends a fault, as collectors and pagers do, has an ordinary stack to run on.
func CopyRows(to, from Rows, width, count uint64) {
	if width == 0 || count == 0 {
		return
	}
	C.copy_rows(to.start(width, count), C.size_t(to.Pitch), from.start(width, count), C.size_t(from.Pitch), C.size_t(width), C.size_t(count))
}

// UpdateRows is CopyRows for memory that may be read-only. It stores nothing where the two are alike.
func UpdateRows(to, from Rows, width, count uint64) {
	if width == 0 || count == 0 {
		return
	}
	C.update_rows(to.start(width, count), C.size_t(to.Pitch), from.start(width, count), C.size_t(from.Pitch), C.size_t(width), C.size_t(count))
}
