package emit

import (
	"fmt"
	"strings"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

// lines is the state of a module that says where its instructions come from.
type lines struct {
	wantsLines bool
	// fileNames has an OpString for each of files.
	fileNames section
	files     map[string]id
	// place is that of the block's latest OpLine.
	place ir.Position
}

func newLines(f *ir.Func) lines { return lines{wantsLines: f.Kernel != nil && f.Kernel.SourceLines} }

// line precedes v's instructions. Those of a value that a pass has made from nothing count as the previous line's.
func (m *module) line(v *ir.Value) {
	if v.Pos == nil || v.Pos.Line <= 0 || *v.Pos == m.place {
		return
	}
	m.place = *v.Pos
	m.code.add(spv.OpLine, m.file(m.place.File), id(m.place.Line), id(m.place.Column))
}

func (m *module) file(name string) id {
	if m.files == nil {
		m.files = map[string]id{}
	}
	if m.files[name] == 0 {
		// #line can give a file any name.
		const maxLength = 1024
		text := strings.ToValidUTF8(strings.ReplaceAll(fmt.Sprintf("%.*s", maxLength, name), "\x00", "?"), "?")
		m.files[name] = m.newID()
		m.fileNames.add(spv.OpString, append([]id{m.files[name]}, spv.StringWords(text)...)...)
	}
	return m.files[name]
}
