// Package probe finds out what a Vulkan driver really does, by running small hand-written
// shaders. The back end decides features by their verdicts, and `scoria doctor` reports them.
//
// No shader may crash or hang a driver, since they run in the application's process. The faults that would are in hazards.go.
package probe

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"scoria/compiler/layout"
)

// All lists every probe.
var All = slices.Concat(arithmeticProbes, functionProbes, idiomProbes, flowProbes, localProbes, imageProbes, addressProbes, hazards)

// A Probe asks one question twice: of the Vulkan driver, in a shader, and of Scoria, in
// a kernel. The two answers tell whose fault a wrong result is.
//
// Each work-item computes the result of one [Lane] from its inputs.
type Probe struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	// Workaround says what Scoria does about a driver that falls short.
	Workaround string `json:"workaround,omitempty"`
	// FailsOpenly is set if Scoria cannot mend the fault, and fails the launch instead.
	FailsOpenly bool `json:"-"`
	// Bare is set in a hazard. It is the switch that leaves the driver without the workaround.
	Bare string `json:"without_workaround,omitempty"`
	// Refusable is set if refusing the kernel, in order to avoid a wrong result, is an answer that passes.
	Refusable bool `json:"-"`
	// Patience, unless 0, is how long a hazard whose fault is slowness may take.
	Patience time.Duration `json:"-"`
	// FitsGroups is set if the groups are to be halved until the kernel takes them.
	FitsGroups bool `json:"-"`
	// Kernel is the question as an OpenCL program puts it, if one can.
	Kernel Kernel `json:"-"`

	// groups is the number of lanes in multiples of GroupSize, if that is more than one.
	groups int
	// localSize is the size of a work-group, if that is not GroupSize.
	localSize int
	input     func(lane uint32) Inputs
	// want returns a lane's result, given the inputs of all lanes.
	want func(all []Lane, lane int) uint64
	// accepts judges a result other than the wanted one.
	accepts func(in Inputs, got uint64) bool
	// flagsTruncation is set if a result may have the truncatedFlag.
	flagsTruncation bool
	// shader is nil if the probe has only a kernel.
	shader func(*layout.Capabilities) (Source, error)
	// inspect stands in for all of the above in a probe that runs nothing on the device.
	inspect func(AddressSpace) (bool, error)
}

// Kernel is the OpenCL C form of a probe.
type Kernel struct {
	// Body is statements that set *result. They see the ulongs a, b and c, and the floats x, y and z in their low words.
	Body    string
	Options string
	// Needs lists the extensions, OpenCL C features and CL_FP_ flags of float that the device must report.
	Needs string
	// Image is the access qualifier of a further argument named image, if there is one. See [Pixels].
	Image string
	// Null asks for a last argument named none, which is a null pointer.
	Null bool
}

// Source returns the program, whose kernel is named probe and takes the lanes as its first argument.
func (k Kernel) Source() string {
	more := ""
	if k.Image != "" {
		more = ", " + k.Image + " image2d_t image"
	}
	if k.Null {
		more += ", global uint *none"
	}
	return fmt.Sprintf(`
kernel void probe(global ulong *data %s) {
	uint lane = get_global_id(0);
	ulong a = data[5 * lane], b = data[5 * lane + 1], c = data[5 * lane + 2];
	float x = as_float((uint)a), y = as_float((uint)b), z = as_float((uint)c);
	global ulong *result = &data[5 * lane + 3];
	data[5 * lane + 4] = lane + 1;
	%s
}`, more, k.Body)
}

// Inputs are a lane's operands. One narrower than 64 bits is in the low bits.
type Inputs struct{ A, B, C uint64 }

// A Lane is the data of one work-item.
type Lane struct {
	Inputs
	Result uint64
	// Ran is set to the lane's index plus one, which shows that the device runs shaders at all.
	Ran uint64
}

// The size of a Lane, and the place of its result, in words.
const laneWords, resultWord = 10, 6

// A Verdict is the short form of an answer.
type Verdict string

// The verdicts.
const (
	Right    Verdict = "ok"
	Wrong    Verdict = "wrong"
	Allowed  Verdict = "allowed" // not as OpenCL needs it, but within Vulkan's rules; only the doctor tells it from Wrong
	Refused  Verdict = "refused" // the driver does not compile the shader
	Broken   Verdict = "failed"  // an error, a crash or a hang
	NotTried Verdict = "-"
)

// Clear reports whether the verdict is about the driver, and not about the moment.
func (v Verdict) Clear() bool { return v == Right || v == Wrong || v == Refused }

// An Answer is the outcome of one side of a probe.
type Answer struct {
	Verdict Verdict `json:"verdict"`
	Detail  string  `json:"detail,omitempty"`
}

// ErrNotApplicable says that the device lacks what a probe is about.
var ErrNotApplicable = errors.New("not offered")

var errRefused = errors.New("the driver refuses the shader")

// Failure is the answer of a probe that could not run.
func Failure(err error) Answer {
	if errors.Is(err, ErrNotApplicable) {
		return Answer{NotTried, err.Error()}
	}
	if errors.Is(err, errRefused) {
		return Answer{Refused, err.Error()}
	}
	return Answer{Broken, fmt.Sprint(err)}
}

// Find returns the probe of that name.
func Find(name string) (*Probe, error) {
	i := slices.IndexFunc(All, func(p *Probe) bool { return p.Name == name })
	if i < 0 {
		return nil, fmt.Errorf("there is no probe %q", name)
	}
	return All[i], nil
}

// HasShader reports whether the probe has a shader of its own, and not only a kernel.
func (p *Probe) HasShader() bool { return p.shader != nil }

// LocalSize returns the size of the probe's work-groups.
func (p *Probe) LocalSize() int { return cmp.Or(p.localSize, GroupSize) }

// Lanes returns the data that the probe starts with.
func (p *Probe) Lanes() []Lane {
	if p.input == nil {
		return nil
	}
	lanes := make([]Lane, p.laneCount())
	for i := range lanes {
		lanes[i].Inputs = p.input(uint32(i))
	}
	return lanes
}

func (p *Probe) laneCount() int { return max(p.groups, 1) * GroupSize }

// Judge returns the answer that the data of a finished run gives.
func (p *Probe) Judge(lanes []Lane) Answer {
	given := p.Lanes()
	for i, l := range lanes {
		if l.Ran != uint64(i+1) || l.Inputs != given[i].Inputs {
			return Answer{Broken, "the device did not run the shader"}
		}
	}
	for i, l := range lanes {
		if want := p.want(given, i); l.Result != want && (p.accepts == nil || !p.accepts(l.Inputs, l.Result)) {
			return Answer{Wrong, fmt.Sprintf("inputs %#x, %#x, %#x give %#x, not %#x", l.A, l.B, l.C, l.Result, want)}
		}
	}
	return Answer{Verdict: Right}
}

// each is the want of a probe whose lanes are independent.
func each(f func(Inputs) uint64) func([]Lane, int) uint64 {
	return func(all []Lane, lane int) uint64 { return f(all[lane].Inputs) }
}

// noise returns well-mixed bits, which are the same in every run.
func noise(lane, stream uint32) uint64 {
	x := (uint64(stream)<<32 | uint64(lane) + 1) * 0x9e3779b97f4a7c15
	x = (x ^ x>>29) * 0xd1342543de82ef95
	return x ^ x>>32
}
