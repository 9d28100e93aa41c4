package main

import (
	"fmt"
	"slices"
	"strings"
)

// slowCalls can afford to look at the host's signal handlers.
var slowCalls = set(`clGetDeviceIDs clCreateContext clCreateContextFromType clCreateCommandQueue
	clCreateCommandQueueWithProperties clBuildProgram clCompileProgram clLinkProgram`)

// callKind returns the stub's enum scoria_call, which host.h explains.
func callKind(name string) string {
	switch {
	case slowCalls[name]:
		return "SCORIA_SLOW"
	case strings.HasPrefix(name, "clRelease"), strings.HasPrefix(name, "clRetain"),
		name == "clFlush", name == "clFinish", name == "clSVMFree":
		return "SCORIA_CLEANUP"
	}
	return "SCORIA_WORK"
}

func (r *registry) cType(p param) string {
	if t := r.goType(p); t != "unsafe.Pointer" {
		return t + "_t "
	}
	if p.Name == "errcode_ret" {
		return "int32_t *"
	}
	return "void *"
}

// prototype declares a function with types that are passed as the headers' are.
// The headers themselves would not do: distributions ship older signatures.
func (r *registry) prototype(e entry, name string) string {
	result := "int32_t"
	if e.returnsValue() {
		result = "uintptr_t"
	}
	var params []string
	for _, p := range e.Params {
		if p.Name != "" {
			params = append(params, r.cType(p)+p.Name)
		}
	}
	if params == nil {
		params = []string{"void"}
	}
	return fmt.Sprintf("%s %s(%s)", result, name, strings.Join(params, ", "))
}

func (r *registry) stub(p *printer, e entry) {
	var args []string
	for _, in := range e.inputs() {
		args = append(args, in.Name)
	}
	p.linef("\nstatic %s {\n\tstruct scoria_frame frame;", r.prototype(e, "entry_"+e.name()))
	if e.returnsValue() {
		p.linef("\tGoUintptr result = 0;")
		args = append(args, "&result")
	}
	call := fmt.Sprintf("go%s(%s)", strings.TrimPrefix(e.target, "cl"), strings.Join(args, ", "))
	if e.target == "" {
		call = fmt.Sprintf("goUnsupported((void *)%q)", e.name())
	}
	p.linef("\tif (scoria_enter(&frame, %s))\n\t\tscoria_leave(&frame, %s);", callKind(e.name()), call)
	if len(e.Params) > 0 && e.Params[len(e.Params)-1].Name == "errcode_ret" {
		p.linef("\tif (errcode_ret)\n\t\t*errcode_ret = frame.code;")
	}
	if e.returnsValue() {
		p.linef("\treturn result;\n}")
	} else {
		p.linef("\treturn frame.code;\n}")
	}
	if e.version != "" {
		p.linef("extern __typeof__(entry_%s) %[1]s __attribute__((alias(\"entry_%[1]s\")));", e.name())
	}
}

func (r *registry) stubs(entries []entry, slots []string) []byte {
	p := new(printer)
	p.linef("// %s\n", banner)
	p.linef("// The tables point at static functions: an exported name could resolve to the loader's.\n")
	p.linef("#include \"_cgo_export.h\"\n#include \"host.h\"")
	for _, e := range entries {
		r.stub(p, e)
	}
	p.linef("\nconst scoria_function scoria_dispatch[] = {")
	for _, slot := range slots {
		p.linef("\t(scoria_function)entry_%s,", slot)
	}
	p.linef("};\n\nconst struct scoria_named_function scoria_functions[] = {")
	for _, e := range entries {
		// Loaders ask for clGetPlatformInfo by name.
		if e.target != "" && (isExtension(e.name()) || e.name() == "clGetPlatformInfo") {
			p.linef("\t{%q, (scoria_function)entry_%s},", e.name(), e.name())
		}
	}
	p.linef("\t{0, 0},\n};")
	return p.Bytes()
}

func isExtension(name string) bool {
	return slices.ContainsFunc([]string{"KHR", "EXT", "ARM", "APPLE"}, func(s string) bool { return strings.HasSuffix(name, s) })
}

func versionScript(entries []entry) []byte {
	p := new(printer)
	p.linef("/* %s */", banner)
	previous := ""
	for _, version := range []string{"1.0", "1.1", "1.2", "2.0", "2.1", "2.2", newestVersion} {
		p.linef("\nOPENCL_%s {\nglobal:", version)
		for _, e := range entries {
			if e.version == version {
				p.linef("\t%s;", e.name())
			}
		}
		if previous == "" {
			p.linef("local:\n\t*;")
		}
		p.linef("}%s;", previous)
		previous = " OPENCL_" + version
	}
	return p.Bytes()
}
