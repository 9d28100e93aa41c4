package compiler

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
	"scoria/compiler/spirv/tools"
	"scoria/internal/log"
)

// dump writes a file to the folder of one program, if dumps are wanted.
func (c *Compiler) dump(id []byte, name string, data []byte) {
	if c.config.DumpDir == "" {
		return
	}
	dir := filepath.Join(c.config.DumpDir, fmt.Sprintf("%x", id[:6]))
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		// A kernel from SPIR-V may have any name, of any length.
		name = url.PathEscape(name)
		err = os.WriteFile(filepath.Join(dir, name[max(0, len(name)-200):]), data, 0o666)
	}
	if err != nil {
		log.Warnf("cannot write a dump: %v", err)
	}
}

// dumpFailure keeps a source that did not compile.
func (c *Compiler) dumpFailure(source, messages string) {
	id := sha256.Sum256([]byte(source))
	c.dump(id[:], "failed.cl", []byte(source))
	c.dump(id[:], "failed.log", []byte(messages))
}

func (p *Program) dumpUnits() {
	if p.compiler.config.DumpDir == "" {
		return
	}
	for i, u := range p.units {
		name := fmt.Sprint("unit", i)
		p.compiler.dump(p.id(), name+".options", []byte(u.options.text()+"\n"))
		if words, err := spv.Words(u.code); err == nil {
			p.dumpSPIRV(name, words)
		} else {
			p.compiler.dump(p.id(), name+".cl", u.code)
		}
	}
}

func (p *Program) dumpSPIRV(name string, words []uint32) {
	if p.compiler.config.DumpDir == "" {
		return
	}
	p.compiler.dump(p.id(), name+".spv", spv.Bytes(words))
	if text, err := tools.Disassemble(words); err == nil {
		p.compiler.dump(p.id(), name+".spvasm", []byte(text))
	}
}

// passDumper returns the function that receives the IR after each pass, or nil.
func (p *Program) passDumper() func(kernel, pass string, body *ir.Body) {
	if p.compiler.config.DumpDir == "" {
		return nil
	}
	var serial atomic.Int32
	return func(kernel, pass string, body *ir.Body) {
		p.compiler.dump(p.id(), fmt.Sprintf("%s.%03d.%s.ir", kernel, serial.Add(1), pass), []byte(body.String()))
	}
}

// Preprocessed returns the source of a program that the built-in compiler made from OpenCL C.
func (p *Program) Preprocessed() (string, error) {
	var text strings.Builder
	for _, u := range p.units {
		if u.format != tagSource {
			return "", errorf(InvalidOperation, "only OpenCL C that the built-in compiler read has a preprocessed form")
		}
		text.Write(u.code)
	}
	return text.String(), nil
}

// IR prints an executable's kernels and the functions of the program that they call, before any pass.
func (p *Program) IR() (text string, err error) {
	defer conclude(&err, InvalidOperation, nil)
	e, ok := p.executable.(*builtinExecutable)
	if !ok {
		return "", errors.New("only executables of the built-in compiler have IR")
	}
	l, err := e.linked()
	if err != nil {
		return "", err
	}
	var out strings.Builder
	printed := map[*ir.Func]bool{}
	for queue := l.module.Kernels(); len(queue) > 0; queue = queue[1:] {
		if f := l.module.Definition(queue[0]); !printed[f] {
			printed[f] = true
			fmt.Fprintln(&out, f.Generate())
			for _, callee := range f.Callees {
				queue = append(queue, callee.Func)
			}
		}
	}
	return out.String(), nil
}
