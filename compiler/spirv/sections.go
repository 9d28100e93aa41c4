package spirv

import (
	"strings"

	"scoria/compiler/spirv/spv"
)

// The reader checks what it reads, and some builds have no other validator. This checks what the reader
// passes over: the header, and which instructions stand where outside of blocks.

// A section is a part of a module, in the specification's order.
type section int

const (
	noSection section = iota
	capabilitySection
	extensionSection
	importSection
	memoryModelSection
	entryPointSection
	modeSection
	debugSection
	annotationSection
	declarationSection
)

var sections = map[spv.Op]section{
	spv.OpCapability: capabilitySection, spv.OpExtension: extensionSection, spv.OpExtInstImport: importSection,
	spv.OpMemoryModel: memoryModelSection, spv.OpEntryPoint: entryPointSection,
	spv.OpExecutionMode: modeSection, spv.OpExecutionModeId: modeSection,

	spv.OpString: debugSection, spv.OpSource: debugSection, spv.OpSourceContinued: debugSection, spv.OpSourceExtension: debugSection,
	spv.OpName: debugSection, spv.OpMemberName: debugSection, spv.OpModuleProcessed: debugSection,

	spv.OpDecorate: annotationSection, spv.OpDecorateId: annotationSection, spv.OpDecorateString: annotationSection,
	spv.OpMemberDecorate: annotationSection, spv.OpMemberDecorateString: annotationSection, spv.OpDecorationGroup: annotationSection,
	spv.OpGroupDecorate: annotationSection, spv.OpGroupMemberDecorate: annotationSection,

	spv.OpVariable: declarationSection, spv.OpUndef: declarationSection, spv.OpExtInst: declarationSection,
	spv.OpLine: declarationSection, spv.OpNoLine: declarationSection,
}

func sectionOf(op spv.Op) section {
	name := op.String()
	if strings.HasPrefix(name, "OpType") || strings.HasPrefix(name, "OpConstant") || strings.HasPrefix(name, "OpSpecConstant") {
		return declarationSection
	}
	return sections[op]
}

const newestMinor = 6

// CheckLayout reports the first fault in the version of a repaired module, or in the order of its instructions.
func (f *File) CheckLayout() (err error) {
	defer catch(&err)
	if version := f.words[spv.HeaderVersion]; version < spv.Version(1, 0) || version > spv.Version(1, newestMinor) || version&0xff != 0 {
		failf("the module's version %d.%d is not one of 1.0 to 1.%d", version>>16, version>>8&0xff, newestMinor)
	}
	f.checkDeclarations()
	end := spv.HeaderWords + len(f.declarations)
	for _, s := range f.functions {
		checkOnlyLines(f.words[end:s.start])
		f.checkFunction(f.words[s.start:s.end])
		end = s.end + len(f.instAt(int32(s.end)))
	}
	checkOnlyLines(f.words[end:])
	return nil
}

func (f *File) checkDeclarations() {
	reached, memoryModels := noSection, 0
	for _, in := range spv.Instructions(f.declarations) {
		own := sectionOf(in.Op())
		switch {
		case own == noSection:
			failf("%v cannot stand outside a function", in.Op())
		case own < reached:
			failf("%v comes too late in the module", in.Op())
		case own == memoryModelSection:
			memoryModels++
		case in.Op() == spv.OpDecorate, own == modeSection:
			f.def(in[1])
		case in.Op() == spv.OpConstant, in.Op() == spv.OpSpecConstant:
			f.checkNumber(in)
		}
		reached = own
	}
	if memoryModels != 1 {
		failf("the module has %d OpMemoryModel instructions, not one", memoryModels)
	}
}

func (f *File) checkNumber(in spv.Inst) {
	t := f.def(in.Type())
	if t.Op() != spv.OpTypeInt && t.Op() != spv.OpTypeFloat || len(in[3:]) != int(t[2]+31)/32 {
		failf("the constant %%%d is not a number of its type", in.Result())
	}
}

func isLine(in spv.Inst) bool { return in.Op() == spv.OpLine || in.Op() == spv.OpNoLine }

func checkOnlyLines(words []uint32) {
	for _, in := range spv.Instructions(words) {
		if !isLine(in) {
			failf("%v cannot stand between functions", in.Op())
		}
	}
}

// checkFunction compares what comes before a function's first block with its type.
func (f *File) checkFunction(words []uint32) {
	id, declared := words[2], f.def(words[4])
	if declared.Op() != spv.OpTypeFunction || declared[2] != words[1] {
		failf("the function %%%d does not have its type's result", id)
	}
	params := declared[3:]
	for _, in := range spv.Instructions(words[words[0]>>16:]) {
		if in.Op() == spv.OpLabel {
			break
		}
		switch {
		case isLine(in):
		case in.Op() != spv.OpFunctionParameter:
			failf("%v stands before the first block of the function %%%d", in.Op(), id)
		case len(params) == 0 || params[0] != in.Type():
			failf("the parameter %%%d is not one of its function's type", in.Result())
		default:
			params = params[1:]
		}
	}
	if len(params) > 0 {
		failf("the function %%%d has fewer parameters than its type", id)
	}
}
