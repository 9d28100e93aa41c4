package compiler

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"

	"scoria/compiler/spirv/spv"
)

// docs/formats.md describes this format. Every later release must read it.
const (
	binaryMagic   = "\x7fScoria\x00"
	binaryVersion = 1
	binaryHeader  = len(binaryMagic) + 8

	// MaxBinarySize is the size in bytes of the largest program binary.
	MaxBinarySize = 1 << 30
)

// tag says what a section of a binary holds.
type tag uint32

const (
	// These describe the next unit.
	tagOptions       tag = 1
	tagSpecConstants tag = 2

	// Each of these is a unit.
	tagSource       tag = 3
	tagSPIRV        tag = 4
	tagClspvBitcode tag = 5
	tagClspvModule  tag = 6

	// tagDiscardable marks the sections that a reader may skip.
	tagDiscardable tag = 1 << 31
)

var le = binary.LittleEndian

func encodeBinary(kind Kind, units []*unit) []byte {
	out := le.AppendUint32(le.AppendUint32([]byte(binaryMagic), binaryVersion), uint32(kind))
	for _, u := range units {
		out = u.appendSections(out)
	}
	sum := sha256.Sum256(out)
	return append(out, sum[:]...)
}

func (u *unit) appendSections(out []byte) []byte {
	if text := u.options.text(); text != "" {
		out = appendSection(out, tagOptions, []byte(text))
	}
	var constants []byte
	for _, id := range slices.Sorted(maps.Keys(u.specConstants)) {
		constants = le.AppendUint64(le.AppendUint32(constants, id), u.specConstants[id])
	}
	if constants != nil {
		out = appendSection(out, tagSpecConstants, constants)
	}
	return appendSection(out, u.format, u.code)
}

func appendSection(out []byte, t tag, content []byte) []byte {
	return append(le.AppendUint32(le.AppendUint32(out, uint32(t)), uint32(len(content))), content...)
}

// decodeBinary reads what encodeBinary wrote, or a module that clspv compiled ahead of time.
func decodeBinary(data []byte) (Kind, []*unit, error) {
	if spv.IsModule(data) {
		return Executable, []*unit{newUnit(tagClspvModule, &options{}, bytes.Clone(data))}, nil
	}
	if len(data) < binaryHeader+sha256.Size || !bytes.HasPrefix(data, []byte(binaryMagic)) {
		return 0, nil, errors.New("the data is not a program binary of Scoria or a module of clspv")
	}
	version, kind := le.Uint32(data[len(binaryMagic):]), le.Uint32(data[len(binaryMagic)+4:])
	if version != binaryVersion {
		return 0, nil, fmt.Errorf("the binary has format version %d, and this release reads version %d", version, binaryVersion)
	}
	end := len(data) - sha256.Size
	if sha256.Sum256(data[:end]) != [sha256.Size]byte(data[end:]) {
		return 0, nil, errors.New("the binary is damaged: its checksum is wrong")
	}
	if kind < uint32(Object) || kind > uint32(Executable) {
		return 0, nil, fmt.Errorf("the binary is of the unknown kind %d", kind)
	}
	units, err := decodeUnits(data[binaryHeader:end])
	return Kind(kind), units, err
}

func decodeUnits(data []byte) (units []*unit, err error) {
	next := &unit{options: &options{}}
	for len(data) > 0 {
		if len(data) < 8 || int(le.Uint32(data[4:])) > len(data)-8 {
			return nil, errors.New("a section of the binary is truncated")
		}
		t, content := tag(le.Uint32(data)), data[8:8+int(le.Uint32(data[4:]))]
		data = data[8+len(content):]
		_, isUnit := formats[t]
		switch {
		case t == tagOptions:
			o, err := parseOptions(string(content), compiling)
			if err != nil {
				return nil, fmt.Errorf("the binary's build options are invalid: %w", err)
			}
			next.options = o.stored()
		case t == tagSpecConstants && len(content)%12 == 0:
			next.specConstants = map[uint32]uint64{}
			for entry := range slices.Chunk(content, 12) {
				next.specConstants[le.Uint32(entry)] = le.Uint64(entry[4:])
			}
		case isUnit:
			next.format, next.code = t, bytes.Clone(content)
			units, next = append(units, next), &unit{options: &options{}}
		case t&tagDiscardable == 0:
			return nil, fmt.Errorf("the binary's section of type %d is invalid, or is from a later release", t)
		}
	}
	if len(units) == 0 {
		return nil, errors.New("the binary holds no code")
	}
	return units, nil
}
