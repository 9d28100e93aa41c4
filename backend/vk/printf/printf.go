// Package printf turns the records that kernels leave in a printf buffer into
// text, as the OpenCL C specification formats it. Whatever a format string or a
// buffer holds, it neither panics nor produces text without bound.
package printf

import (
	"bytes"
	"encoding/binary"

	"scoria/compiler/layout"
	"scoria/compiler/printf"
)

// maxText bounds the text of one launch, which wide fields could make huge.
const maxText = 64 << 20

// Decode returns the text of a kernel's printf buffer, and whether that is all
// that the kernel meant to print.
func Decode(k *layout.Kernel, buffer []byte) (text []byte, complete bool) {
	if len(buffer) < 4 {
		return nil, true
	}
	asked := 4 * uint64(binary.LittleEndian.Uint32(buffer))
	records := buffer[4:]
	complete = asked <= uint64(len(records))
	if complete {
		records = records[:asked]
	}
	p := printer{kernel: k, formats: map[uint32]*layout.PrintfFormat{}}
	for i, f := range k.Printf.Formats {
		p.formats[f.ID] = &k.Printf.Formats[i]
	}
	var args [][]byte
	for len(records) >= 4 {
		f := p.formats[binary.LittleEndian.Uint32(records)]
		if f == nil || len(p.text) > maxText {
			return p.text, false
		}
		records, args = records[4:], args[:0]
		for _, size := range f.ArgSizes {
			if uint64(size) > uint64(len(records)) {
				return p.text, false
			}
			args, records = append(args, records[:size]), records[size:]
		}
		p.print(f.Text, args)
	}
	return p.text, complete
}

type printer struct {
	kernel  *layout.Kernel
	formats map[uint32]*layout.PrintfFormat
	text    []byte
}

// print formats one call. A conversion that is malformed, or has no argument, is printed as it stands.
func (p *printer) print(format string, args [][]byte) {
	for piece := range printf.Pieces(format) {
		if len(p.text) > maxText {
			return
		}
		c := piece.Conversion
		if c == nil || len(args) < c.Arguments() {
			p.text = append(p.text, piece.Text...)
			continue
		}
		count := c.Arguments()
		p.convert(spec{*c, p.kernel.Printf.Truncates}.withStars(args), args[count-1])
		args = args[count:]
	}
}

func (p *printer) convert(s spec, arg []byte) {
	if s.Verb == 's' {
		p.text = s.appendString(p.text, p.lookUp(uint32(number(arg))))
		return
	}
	if s.Lanes == 0 {
		p.text = s.appendScalar(p.text, number(arg), len(arg))
		return
	}
	size := s.laneSize(len(arg))
	s.Size = size
	for lane := 0; lane < s.Lanes && len(arg) >= size; lane, arg = lane+1, arg[size:] {
		if lane > 0 {
			p.text = append(p.text, ',')
		}
		p.text = s.appendScalar(p.text, number(arg[:size]), size)
	}
}

// lookUp returns the string that the word of a %s argument stands for.
func (p *printer) lookUp(word uint32) string {
	if !p.kernel.Printf.StringsInConstants {
		if f := p.formats[word]; f != nil {
			return f.Text
		}
	} else if data := p.kernel.Constants; data != nil && uint64(word) < uint64(len(data.Bytes)) {
		text, _, _ := bytes.Cut(data.Bytes[word:], []byte{0})
		return string(text)
	}
	return "(null)"
}

// number reads up to eight bytes.
func number(b []byte) uint64 {
	var word [8]byte
	copy(word[:], b)
	return binary.LittleEndian.Uint64(word[:])
}
