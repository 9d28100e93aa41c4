package layout

// Checks describes the checks of a kernel. They use the zeroed CheckBuffer, which has three parts:
//
//	the report       a Record for each Problem of each Place
//	global shadows   a cell for each granule of the global variables that may have races
//	group areas      for each running group, BarrierWords and then the cells of its local variables
//
// A cell has a tag for each Level at which accesses are compared, and then a hash of the last value written.
type Checks struct {
	Places []Place
	// Variables are numbered from 1. The number 0 stands for none.
	Variables []CheckedVariable
	// Sites has, for each set of variables that share pointers, the indices of the places that tags name, from 1 on.
	Sites [][]int
	Tags  TagFormat
	// HasBarriers is set if groups need BarrierWords, and a further word for each sub-group if SubgroupSize is not 0.
	HasBarriers  bool
	SubgroupSize uint32
	// ObservesGroups is set if the kernel can tell how its work-items are grouped.
	ObservesGroups bool
	// Gaps say what is not checked, and why. Unchecked is set if nothing is.
	Gaps      []string
	Unchecked bool
}

// BarrierWords are those with which a group finds out who has reached a barrier, and votes to go on with a loop.
const BarrierWords = 3

// Place is what a line of the source does to a variable, or a barrier there.
type Place struct {
	// File is empty if the program has no positions.
	File string
	Line int
	// Text is the line, preprocessed, if it is known.
	Text   string
	Action Action
	// Memory is "global", "constant", "local", "private" or "image". It may be empty for an inner array.
	Memory string
	// Size counts the bytes of an access.
	Size uint32
	// Length, unless 0, is that of an inner array: a row or a member of the variable Name. The place checks an index.
	Length int64
	Name   string
}

// Action is what a place does.
type Action uint8

// The actions.
const (
	Reads Action = iota
	Writes
	UpdatesAtomically
	ReadsAtomically
	WaitsForGroup
	WaitsForSubgroup
	Loops
)

// IterationsAfterFault is how often a work-item that has read or written badly may repeat loops whose end depends on memory.
const IterationsAfterFault = 1 << 14

// CheckedVariable is a variable, or what an argument points at.
type CheckedVariable struct {
	// Name is empty for a temporary, and where a module has no names.
	Name string
	// Arg is the index of the argument, or else -1 and Size has the bytes.
	Arg     int
	Size    uint64
	IsLocal bool
	// CellWords is 0 if the variable needs no shadow. Otherwise each cell is for 1<<Granule bytes.
	CellWords, Granule uint8
	// Written is set if the kernel may write to it. Of arguments that overlap, one must be for there to be a race.
	Written bool
	// Sites is an index into Checks.Sites.
	Sites int
}

// Problem is what a place can report. No problem is 0.
type Problem uint8

// The problems.
const (
	Outside Problem = 1 + iota
	Race
	// RaceWithMany is with one of several earlier accesses, and the tag has kept the work-item's own.
	RaceWithMany
	Unset
	// Untraced is a pointer into none of the kernel's variables and arguments, which may yet be valid.
	Untraced
	// Problems counts those of a place. A barrier has the next two in place of the others.
	Problems = iota

	Divergent Problem = 1
	// OutOfEpochs means that a group has passed more barriers than tags can count.
	OutOfEpochs Problem = 2

	// Stopped is the one problem of a loop: a work-item has used up its IterationsAfterFault there.
	Stopped Problem = 1
)

// Record is the report of a problem by the first work-item that claimed it.
type Record struct {
	Claimed uint32
	_       [3]uint32
	// Group is the linear id of the work-item's group.
	Group uint32
	// Item has its linear local id, and above that the Level of a race and the number of the variable.
	Item uint32
	// For Outside, Low and High are a signed offset or index, or else x, and y and z in 16 bits each.
	// For a race or Unset, Low is the offset and High the other access's tag.
	// For Divergent, Low is the ArrivedBit of this work-item, and High that and the linear local id of another.
	Low, High uint32
}

// The layout of a Record.
const (
	RecordSize = 32
	// RecordDetail is the offset of Group.
	RecordDetail  = 16
	LocalIDBits   = 12
	LevelShift    = LocalIDBits
	VariableShift = 16
	ArrivedBit    = 1 << LocalIDBits
)

// Level says whose accesses a tag compares.
type Level uint8

// The levels.
const (
	// AcrossLaunch compares work-items that nothing orders, or else groups. Its tags have a work-item's
	// linear group id above ParameterLocalBits of its linear local id.
	AcrossLaunch Level = iota
	// WithinGroup compares the work-items or the sub-groups of one group between two barriers. Its tags have a linear local id.
	WithinGroup
)

// TagFormat says where tags have the work-item and the place of an access.
type TagFormat struct {
	// ItemShift is the lowest bit of the work-item, which within a group has ItemBits.
	ItemShift, ItemBits uint8
	// SiteShift is the lowest bit of the site, by Level. Across a launch the site gives way to ParameterItemMask.
	SiteShift [2]uint8
	SiteBits  uint8
	// Epochs is the number of barriers after which a group's races are no longer found.
	Epochs uint32
}

// MaxItemBits is the most that ParameterItemMask may have.
const MaxItemBits = 26

// CheckParameter is the index of a CheckValue.
type CheckParameter uint32

// The parameters of a launch, which are words. Those of the variables follow them.
const (
	// ParameterLocalBits is enough bits for a linear local id.
	ParameterLocalBits CheckParameter = iota
	// ParameterItemMask has the bits of a tag across the launch that are for the work-item, and all below them.
	ParameterItemMask
	// ParameterGroupAreas is the index of the word at which the area of the launch's first group would be, modulo 1<<32.
	ParameterGroupAreas
	// ParameterGroupWords is the size of a group's area.
	ParameterGroupWords
	launchParameters
)

// VariableFact is a parameter that each variable has.
type VariableFact uint32

// The facts.
const (
	// FactSize is the bytes of an argument's memory, and FactBefore those of them that lie before the pointer. Both have 64 bits.
	FactSize VariableFact = iota
	FactBefore
	// FactShadow is the index of the word at which the cells start, in the buffer or in a group's area. It is 0 if there are none.
	FactShadow
	variableFacts
)

// Of returns the parameter for the variable with some number.
func (f VariableFact) Of(variable int) CheckParameter {
	return launchParameters + CheckParameter(variable-1)*CheckParameter(variableFacts) + CheckParameter(f)
}

// Parameters counts the kernel's parameters.
func (c *Checks) Parameters() int { return int(FactSize.Of(len(c.Variables) + 1)) }

// RecordOffset returns where the report has a problem of the place with some index.
func RecordOffset(place int, p Problem) int { return (place*Problems + int(p) - 1) * RecordSize }

// ReportSize returns the bytes of the report.
func (c *Checks) ReportSize() uint64 { return uint64(RecordOffset(len(c.Places), 1)) }
