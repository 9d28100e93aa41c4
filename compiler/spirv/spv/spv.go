// Package spv holds the numbers of SPIR-V, generated from the Khronos grammar
// files, and splits modules into instructions. A constant is named by its kind
// and then its enumerant, as in StorageClassWorkgroup.
package spv

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math/bits"
)

//go:generate go run gen.go -grammars /usr/include/spirv/unified1

// Magic is the first word of a module.
const Magic = 0x07230203

// The positions of the words in a module's header, and their count.
const (
	HeaderVersion = 1
	HeaderBound   = 3
	HeaderWords   = 5
)

// Version returns the header word of a SPIR-V version.
func Version(major, minor uint32) uint32 { return major<<16 | minor<<8 }

// IsModule reports whether data starts like a module of either byte order.
func IsModule(data []byte) bool {
	return len(data) >= 4 && (binary.LittleEndian.Uint32(data) == Magic || binary.BigEndian.Uint32(data) == Magic)
}

// Words decodes a module of either byte order.
func Words(data []byte) ([]uint32, error) {
	if !IsModule(data) {
		return nil, errors.New("not a SPIR-V module")
	}
	if len(data)%4 != 0 || len(data) < 4*HeaderWords {
		return nil, errors.New("the SPIR-V module is truncated")
	}
	words := make([]uint32, len(data)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	if words[0] != Magic {
		for i, w := range words {
			words[i] = bits.ReverseBytes32(w)
		}
	}
	return words, nil
}

// Bytes encodes a module in little-endian order.
func Bytes(words []uint32) []byte {
	data := make([]byte, 0, 4*len(words))
	for _, w := range words {
		data = binary.LittleEndian.AppendUint32(data, w)
	}
	return data
}

// Inst is the words of one instruction, starting with its opcode and length.
type Inst []uint32

// Op returns the opcode.
func (in Inst) Op() Op { return Op(in[0] & 0xffff) }

// Result returns the id that the instruction defines, or 0.
func (in Inst) Result() uint32 {
	switch info := in.Op().info(); {
	case info.hasType:
		return in[2]
	case info.hasResult:
		return in[1]
	}
	return 0
}

// Type returns the id of the result's type, or 0.
func (in Inst) Type() uint32 {
	if in.Op().info().hasType {
		return in[1]
	}
	return 0
}

// Text decodes the string that starts at word i, and returns the position after it.
func (in Inst) Text(i int) (s string, next int) {
	var text []byte
	for ; i < len(in); i++ {
		for shift := 0; shift < 32; shift += 8 {
			c := byte(in[i] >> shift)
			if c == 0 {
				return string(text), i + 1
			}
			text = append(text, c)
		}
	}
	return string(text), len(in)
}

// CheckFraming reports whether words are a header and whole instructions, each
// long enough for the operands that its opcode requires.
func CheckFraming(words []uint32) error {
	if len(words) < HeaderWords || words[0] != Magic {
		return errors.New("not a SPIR-V module")
	}
	for at := HeaderWords; at < len(words); {
		n, op := int(words[at]>>16), Op(words[at]&0xffff)
		if n <= int(op.info().required) || n > len(words)-at {
			return fmt.Errorf("%v at word %d is truncated", op, at)
		}
		at += n
	}
	return nil
}

// Instructions yields each instruction of body with its position. The body is
// a run of whole instructions from a module that passed CheckFraming.
func Instructions(body []uint32) iter.Seq2[int, Inst] {
	return func(yield func(int, Inst) bool) {
		for at := 0; at < len(body); {
			end := at + int(body[at]>>16)
			if !yield(at, body[at:end:end]) {
				return
			}
			at = end
		}
	}
}

// opInfo is what the grammar says of an opcode.
type opInfo struct {
	name               string
	required           uint8 // the least number of operand words
	hasResult, hasType bool
}

func (op Op) info() opInfo {
	if int(op) < len(ops) {
		return ops[op]
	}
	return opInfo{}
}

// HasResult reports whether the instruction defines an id.
func (op Op) HasResult() bool { return op.info().hasResult }

// String returns the name in the specification.
func (op Op) String() string {
	if name := op.info().name; name != "" {
		return name
	}
	return fmt.Sprintf("Op(%d)", uint32(op))
}

func nameOf[T ~uint32](names map[T]string, v T) string {
	if name, ok := names[v]; ok {
		return name
	}
	return fmt.Sprintf("number %d", uint32(v))
}
