// Package randprog makes random kernels, each both in OpenCL C and in plain C
// with its vectors and built-in functions spelt out, so that the host's C
// compiler can say what the kernel must compute. No kernel has undefined behaviour.
package randprog

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// The kernel is named "test". It takes a buffer for one ulong from each
// work-item and a buffer that holds Input, and runs as one group of GroupSize.
const (
	GroupSize = 16
	inputSize = (maxShared + 1) * objectStride
)

// Input returns what a kernel's second buffer starts with.
func Input() []byte {
	input := make([]byte, inputSize)
	state := uint64(1)
	for i := range input {
		state = state*6364136223846793005 + 1442695040888963407
		input[i] = byte(state >> 56)
	}
	return input
}

// Features says what a kernel may use. A seed gives the same kernel for as long as they stay the same.
type Features struct {
	// Double and Generic go beyond OpenCL C 1.2.
	Double, Generic bool
	// Idioms adds the patterns that drivers look for.
	Idioms bool
}

// code is one piece of a program in both languages.
type code struct{ cl, c string }

// both is code that is the same in both languages.
func both(format string, args ...any) code {
	s := fmt.Sprintf(format, args...)
	return code{s, s}
}

// join concatenates code.
func join(pieces ...code) (out code) {
	for _, p := range pieces {
		out.cl, out.c = out.cl+p.cl, out.c+p.c
	}
	return out
}

// node is a statement or a declaration. It has one block between each two pieces of its text.
type node struct {
	text   []code
	blocks [][]*node
	// declares is the name, if any, without a use of which the node is left out.
	declares string
	// fixed marks a node that Reduce must keep.
	fixed bool
	// removed and unwrapped are set by Reduce. An unwrapped node is only its blocks.
	removed, unwrapped bool
}

func line(pieces ...code) *node { return &node{text: []code{join(pieces...)}} }

func enclose(open code, body []*node, end code) *node {
	return &node{text: []code{open, end}, blocks: [][]*node{body}}
}

// Program is a random kernel.
type Program struct {
	// Options are its build options.
	Options string
	nodes   []*node
}

// New returns the program for a seed.
func New(seed uint64, features Features) *Program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), idioms: features.Idioms}
	g.double, g.generic = g.percent(30) && features.Double, g.percent(30) && features.Generic
	p := &Program{nodes: g.program()}
	if g.generic {
		p.Options = "-cl-std=CL3.0"
	}
	if g.double {
		p.nodes = slices.Insert(p.nodes, 0, line(code{cl: "#pragma OPENCL EXTENSION cl_khr_fp64 : enable"}))
	}
	return p
}

//go:embed host/host.h
var hostHeader string

// CFlags are what a C compiler needs for the result of C.
var CFlags = []string{"-w", "-fsigned-char", "-fwrapv", "-fno-strict-aliasing", "-ffp-contract=off", "-pthread", "-lm"}

// OpenCL returns the kernel's source.
func (p *Program) OpenCL() string { return "#pragma OPENCL FP_CONTRACT OFF\n" + p.render().cl }

// C returns a program that prints the result of each work-item, in decimal.
func (p *Program) C() string {
	return fmt.Sprintf("#define GROUP_SIZE %d\n#define INPUT_SIZE %d\n%s%s", GroupSize, inputSize, hostHeader, p.render().c)
}

var namePattern = regexp.MustCompile(`\b[a-zA-Z]\d+\b`)

// renderer works from the end of a program, so that it meets uses before declarations.
type renderer struct {
	lines []code
	used  map[string]bool
}

func (p *Program) render() code {
	r := renderer{used: map[string]bool{}}
	r.block(p.nodes, "")
	var cl, c strings.Builder
	for _, l := range slices.Backward(r.lines) {
		cl.WriteString(l.cl)
		c.WriteString(l.c)
	}
	return code{cl.String(), c.String()}
}

func (r *renderer) block(nodes []*node, indent string) {
	for _, n := range slices.Backward(nodes) {
		if n.removed || n.declares != "" && !r.used[n.declares] {
			continue
		}
		for i, text := range slices.Backward(n.text) {
			if !n.unwrapped {
				r.lines = append(r.lines, join(both("%s", indent), text, both("\n")))
				for _, name := range namePattern.FindAllString(text.cl, -1) {
					r.used[name] = true
				}
			}
			if i > 0 {
				r.block(n.blocks[i-1], indent+"  ")
			}
		}
	}
}
