package layout

import "encoding/binary"

// Constants are values of integer arguments that a variant is compiled for. The zero value has none.
type Constants string

// A constant is an argument's index in two bytes, and its value in eight.
const indexBytes, constantBytes = 2, 10

// With returns c and a value for one more argument.
func (c Constants) With(arg int, value uint64) Constants {
	record := binary.LittleEndian.AppendUint16(nil, uint16(arg))
	return c + Constants(binary.LittleEndian.AppendUint64(record, value))
}

// All yields each argument's index and value.
func (c Constants) All(yield func(arg int, value uint64) bool) {
	for ; len(c) >= constantBytes; c = c[constantBytes:] {
		record := []byte(c[:constantBytes])
		if !yield(int(binary.LittleEndian.Uint16(record)), binary.LittleEndian.Uint64(record[indexBytes:])) {
			return
		}
	}
}
