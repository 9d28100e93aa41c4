// Package spirv reads OpenCL SPIR-V into the compiler's IR.
//
// Parse indexes a module once. Open gives it a library and values for its
// specialisation constants. A function's instructions are read only when its
// body is wanted, so a large library costs little.
package spirv

import (
	"fmt"
	"slices"
	"strings"

	"scoria/compiler/spirv/spv"
)

// Limits on a module, far above what compilers produce.
const (
	// MaxSize is the size of the largest module, in bytes.
	MaxSize = 256 << 20
	// maxBound is the specification's universal limit on ids.
	maxBound = 1 << 22
	// maxDepth bounds the nesting of types and of constants.
	maxDepth = 1000
	// maxData bounds each type's size, and the initial values of a module together.
	maxData = 1 << 30
	// maxDecorations bounds what decoration groups can multiply to.
	maxDecorations = 1 << 24
)

// Error says why a module cannot be read. An Emit function panics with one if
// its body is at fault, which cannot happen once Module.IR has succeeded.
type Error struct{ message string }

func (e *Error) Error() string { return e.message }

func failf(format string, args ...any) {
	panic(&Error{fmt.Sprintf(format, args...)})
}

// catch turns a failure into the caller's error. It must be deferred.
func catch(err *error) {
	switch p := recover().(type) {
	case nil:
	case *Error:
		*err = p
	default:
		panic(p)
	}
}

// at returns word i of an instruction whose length the grammar leaves open.
func at(in spv.Inst, i int) uint32 {
	if i >= len(in) {
		failf("%v has too few operands", in.Op())
	}
	return in[i]
}

// File is an indexed module. It is immutable.
type File struct {
	words []uint32
	// For each id: the position of its definition, and the last of its notes.
	defs, lastNote []int32
	notes          []note

	// declarations is everything before the first function.
	declarations []uint32
	functions    []span
	capabilities []spv.Capability
	extensions   []string
	entryPoints  []spv.Inst
	modes        []spv.Inst
	strings      []uint32
}

// note links the OpName and OpDecorate instructions of one id.
type note struct{ position, previous int32 }

// span is the positions of a function's OpFunction and OpFunctionEnd.
type span struct{ start, end int }

// Parse indexes a module. It keeps words, and does not validate them.
func Parse(words []uint32) (f *File, err error) {
	if len(words) > MaxSize/4 {
		return nil, fmt.Errorf("the module is over the limit of %d MiB", MaxSize>>20)
	}
	if err := spv.CheckFraming(words); err != nil {
		return nil, err
	}
	defer catch(&err)
	bound := words[spv.HeaderBound]
	if bound > maxBound {
		failf("the module's ids are over the limit of %d", maxBound)
	}
	file := &File{words: words, defs: make([]int32, bound), lastNote: make([]int32, bound), notes: make([]note, 1)}
	for offset, in := range spv.Instructions(words[spv.HeaderWords:]) {
		file.index(spv.HeaderWords+offset, in)
	}
	file.declarations = words[spv.HeaderWords:]
	if len(file.functions) > 0 {
		file.declarations = words[spv.HeaderWords:file.functions[0].start]
	}
	file.requireClosed()
	return file, nil
}

func (f *File) requireClosed() {
	if n := len(f.functions); n > 0 && f.functions[n-1].end == 0 {
		failf("a function has no OpFunctionEnd")
	}
}

func (f *File) index(position int, in spv.Inst) {
	if in.Op().HasResult() {
		id := in.Result()
		if id == 0 {
			failf("%v defines %%0", in.Op())
		}
		if f.defs[f.checked(id)] != 0 {
			failf("%%%d is defined twice", id)
		}
		f.defs[id] = int32(position)
	}
	switch in.Op() {
	case spv.OpName, spv.OpDecorate:
		f.addNote(in[1], int32(position))
	case spv.OpGroupDecorate:
		for _, target := range in[2:] {
			for n := f.lastNote[f.checked(in[1])]; n != 0; n = f.notes[n].previous {
				f.addNote(target, f.notes[n].position)
			}
		}
	case spv.OpCapability:
		f.capabilities = append(f.capabilities, spv.Capability(in[1]))
	case spv.OpTypeFloat:
		if in[2] == 64 {
			f.need(spv.CapabilityFloat64)
		}
	case spv.OpTypeImage:
		f.need(spv.CapabilityImageBasic)
	case spv.OpExtension:
		name, _ := in.Text(1)
		f.extensions = append(f.extensions, name)
	case spv.OpEntryPoint:
		f.entryPoints = append(f.entryPoints, in)
	case spv.OpExecutionMode, spv.OpExecutionModeId:
		f.modes = append(f.modes, in)
	case spv.OpString:
		f.strings = append(f.strings, in[1])
	case spv.OpFunction:
		f.requireClosed()
		f.functions = append(f.functions, span{start: position})
	case spv.OpFunctionEnd:
		n := len(f.functions)
		if n == 0 || f.functions[n-1].end != 0 {
			failf("an OpFunctionEnd has no function")
		}
		f.functions[n-1].end = position
	default:
	}
}

// need notes a capability that the module uses, in case it has not declared that.
func (f *File) need(capability spv.Capability) {
	if !slices.Contains(f.capabilities, capability) {
		f.capabilities = append(f.capabilities, capability)
	}
}

func (f *File) checked(id uint32) uint32 {
	if int(id) >= len(f.defs) {
		failf("%%%d is outside the module's bound", id)
	}
	return id
}

func (f *File) addNote(id uint32, position int32) {
	if len(f.notes) > maxDecorations {
		failf("the module's decorations are over the limit of %d", maxDecorations)
	}
	f.notes = append(f.notes, note{position, f.lastNote[f.checked(id)]})
	f.lastNote[id] = int32(len(f.notes) - 1)
}

func (f *File) instAt(position int32) spv.Inst {
	end := position + int32(f.words[position]>>16)
	return f.words[position:end:end]
}

// def returns the instruction that defines id.
func (f *File) def(id uint32) spv.Inst {
	position := f.defs[f.checked(id)]
	if position == 0 {
		failf("%%%d is not defined", id)
	}
	return f.instAt(position)
}

// findNote returns the last OpName or OpDecorate of id that is wanted, or nil.
func (f *File) findNote(id uint32, wanted func(spv.Inst) bool) spv.Inst {
	for n := f.lastNote[f.checked(id)]; n != 0; n = f.notes[n].previous {
		if in := f.instAt(f.notes[n].position); wanted(in) {
			return in
		}
	}
	return nil
}

// decoration returns the OpDecorate of that kind on id, or nil.
func (f *File) decoration(id uint32, kind spv.Decoration) spv.Inst {
	return f.findNote(id, func(in spv.Inst) bool { return in.Op() == spv.OpDecorate && spv.Decoration(in[2]) == kind })
}

// literal returns the operand of a decoration that has one.
func (f *File) literal(id uint32, kind spv.Decoration) (uint32, bool) {
	if in := f.decoration(id, kind); in != nil {
		return at(in, 3), true
	}
	return 0, false
}

func (f *File) hasAttribute(id uint32, attribute spv.FunctionParameterAttribute) bool {
	return nil != f.findNote(id, func(in spv.Inst) bool {
		return in.Op() == spv.OpDecorate && spv.Decoration(in[2]) == spv.DecorationFuncParamAttr && at(in, 3) == uint32(attribute)
	})
}

// name returns the OpName of id, or "".
func (f *File) name(id uint32) string {
	name, _ := f.findNote(id, func(in spv.Inst) bool { return in.Op() == spv.OpName }).Text(2)
	return name
}

// text returns the string of an OpString or an OpExtInstImport.
func (f *File) text(id uint32) string {
	s, _ := f.def(id).Text(2)
	return s
}

// stringAfter returns the rest of the OpString that starts with prefix.
func (f *File) stringAfter(prefix string) string {
	for _, id := range f.strings {
		if rest, ok := strings.CutPrefix(f.text(id), prefix); ok {
			return rest
		}
	}
	return ""
}

// Capabilities returns what the module declares that it needs, and what its types do.
func (f *File) Capabilities() []spv.Capability { return f.capabilities }

// SpecConstantSizes returns the size in bytes of each specialisation constant, by its SpecId.
func (f *File) SpecConstantSizes() (sizes map[uint32]int, err error) {
	defer catch(&err)
	sizes = map[uint32]int{}
	for _, in := range spv.Instructions(f.declarations) {
		if in.Result() == 0 {
			continue
		}
		id, ok := f.literal(in.Result(), spv.DecorationSpecId)
		switch {
		case ok && in.Op() == spv.OpSpecConstant:
			sizes[id] = int(at(f.def(in.Type()), 2) / 8)
		case ok:
			sizes[id] = 1
		}
	}
	return sizes, nil
}
