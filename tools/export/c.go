package export

import (
	_ "embed"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/template"

	"scoria/backend/vk/plan"
	"scoria/backend/vk/vulkan"
	"scoria/internal/version"
)

//go:embed program.c.tmpl
var programText string

var programTemplate = template.Must(template.New("program").Funcs(template.FuncMap{
	"comment": comment, "literal": literal, "plain": Printable, "upper": strings.ToUpper,
	"indent": func(text string) string { return strings.ReplaceAll(text, "\n", "\n    ") },
	"words":  initialiser, "data": func(data []byte) string { return initialiser(wordsOf(data)) },
	"length":     func(data []byte) int { return max((len(data)+3)/4, 1) },
	"format":     func(f vulkan.Format) string { return "VK_FORMAT_" + formatNames[f] },
	"descriptor": func(t vulkan.DescriptorType) string { return descriptorNames[t] },
	"view":       func(t vulkan.ViewType) string { return viewNames[t] },
	"mode":       func(m vulkan.AddressMode) string { return modeNames[m] },
	"swizzle":    func(s vulkan.Swizzle) string { return swizzleNames[s] },
	"usage":      usageFlags,
}).Parse(programText))

// mostAssemblyLines bounds the disassembly that a C program quotes.
const mostAssemblyLines = 500

// WriteC writes a program in C99 that uses only Vulkan.
func (r *Reproducer) WriteC(w io.Writer) error { return programTemplate.Execute(w, program{r}) }

// A program is what the template sees.
type program struct{ *Reproducer }

func (program) Release() string { return version.Number }

func (p program) Unchanged(buffer int) bool { return p.unchanged(buffer) }

// Compares reports whether there are results to compare, besides the report of failure.
func (p program) Compares() bool {
	return slices.ContainsFunc(p.Checks, func(c Check) bool { return p.Buffers[c.Buffer].Failures == nil })
}

func (p program) Assembly() string {
	if text := p.disassembly(); strings.Count(text, "\n") <= mostAssemblyLines {
		return text
	}
	return ""
}

// Binds reports whether some descriptor's type ends so.
func (p program) Binds(suffix string) bool {
	return slices.ContainsFunc(slices.Concat(p.Sets...), func(b plan.Binding) bool { return strings.HasSuffix(descriptorNames[b.Type], suffix) })
}

func (p program) BindsBuffers() bool { return p.Binds("STORAGE_BUFFER") || p.Binds("UNIFORM_BUFFER") }

func (p program) ControlsSubgroups() bool {
	return slices.ContainsFunc(p.Dispatches, func(d plan.Dispatch) bool { return d.SubgroupSize != 0 || d.FullSubgroups })
}

// A structure is the features to set in one of Vulkan's.
type structure struct {
	plan.Structure
	Members []string
}

func (p program) Structures() (list []structure) {
	for _, f := range p.Features {
		if n := len(list); n == 0 || list[n-1].Structure != f.Structure {
			list = append(list, structure{Structure: f.Structure})
		}
		last := &list[len(list)-1]
		last.Members = append(last.Members, f.Member)
	}
	return list
}

func usageFlags(usage vulkan.ImageUsage) string {
	var flags []string
	if usage&vulkan.UsageSampled != 0 {
		flags = append(flags, "VK_IMAGE_USAGE_SAMPLED_BIT")
	}
	if usage&vulkan.UsageStorage != 0 {
		flags = append(flags, "VK_IMAGE_USAGE_STORAGE_BIT")
	}
	return strings.Join(flags, " | ")
}

// initialiser writes an array's words in rows, and leaves out the rows that are all zero.
func initialiser(words []uint32) string {
	const rowLength = 8
	var text strings.Builder
	at, follows := 0, true
	for row := range slices.Chunk(words, rowLength) {
		empty := slices.Max(row) == 0
		if !empty {
			text.WriteString("\n   ")
			if !follows {
				fmt.Fprintf(&text, " [%d] =", at)
			}
			for _, word := range row {
				fmt.Fprintf(&text, " 0x%08x,", word)
			}
		}
		at, follows = at+len(row), !empty
	}
	if text.Len() == 0 {
		return "{0}"
	}
	return "{" + text.String() + "\n}"
}

// Printable keeps printable ASCII and line ends. Nothing else can then steer a terminal, or hide code from a reader.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case r == '\r':
			return -1
		case r == '\n' || ' ' <= r && r <= '~':
			return r
		}
		return '_'
	}, text)
}

// comment makes text a part of a block comment. It parts the characters that would end or nest one, or start a trigraph.
func comment(text string) string {
	var out strings.Builder
	previous := ' '
	for _, r := range Printable(strings.TrimRight(text, "\n")) {
		if pair := string([]rune{previous, r}); pair == "*/" || pair == "/*" || pair == "??" {
			out.WriteByte(' ')
		}
		if out.WriteRune(r); r == '\n' {
			out.WriteString(" * ")
		}
		previous = r
	}
	return out.String()
}

// literal returns a string constant of C with the same bytes.
func literal(text string) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || strings.IndexByte(`"\?`, b) >= 0 {
			fmt.Fprintf(&out, `\%03o`, b)
		} else {
			out.WriteByte(b)
		}
	}
	return `"` + out.String() + `"`
}
