package main

import (
	"fmt"
	"slices"
	"strings"
)

// callKind returns the stub's enum scoria_call, which shell.h explains.
func callKind(e entry) string {
	switch name := e.name(); {
	case name == "clGetDeviceIDs", name == "clCreateContextFromType":
		return "SCORIA_SEARCH"
	case name == "clFinish":
		return "SCORIA_FINISH"
	case name == "clWaitForEvents":
		return "SCORIA_WAIT"
	case strings.HasPrefix(name, "clRelease"), strings.HasPrefix(name, "clRetain"), name == "clFlush", name == "clSVMFree",
		strings.HasSuffix(name, "FreeINTEL"):
		return "SCORIA_CLEANUP"
	case blockingFlag(e) != "":
		return blockingFlag(e) + " ? SCORIA_BLOCKING : SCORIA_WORK"
	}
	return "SCORIA_WORK"
}

// blockingFlag returns the name of the parameter that makes a command block, if there is one.
func blockingFlag(e entry) string {
	if i := slices.IndexFunc(e.Params, func(p param) bool { return strings.HasPrefix(p.Name, "blocking") }); i >= 0 {
		return e.Params[i].Name
	}
	return ""
}

func cancellable(e entry) bool {
	return e.name() == "clFinish" || e.name() == "clWaitForEvents" || blockingFlag(e) != ""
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
	inShell := fmt.Sprintf("scoria_%s(%s)", e.name(), strings.Join(args, ", "))
	p.linef("\nstatic %s {", r.prototype(e, "entry_"+e.name()))
	switch {
	case answeredInC[e.name()]:
		p.linef("\treturn %s;", inShell)
	case shortcuts[e.name()]:
		p.linef("\tint32_t code = %s;\n\tif (code != SCORIA_ASK_GO)\n\t\treturn code;", inShell)
		callGo(p, e, args)
	default:
		callGo(p, e, args)
	}
	p.linef("}")
	if e.version != "" {
		p.linef("extern __typeof__(entry_%s) %[1]s __attribute__((alias(\"entry_%[1]s\")));", e.name())
	}
}

func callGo(p *printer, e entry, args []string) {
	p.linef("\tstruct scoria_frame frame;")
	result := "frame.code"
	if e.returnsValue() {
		p.linef("\tGoUintptr result = 0;")
		args, result = append(args, "&result"), "result"
	}
	call := fmt.Sprintf("go%s(%s)", strings.TrimPrefix(e.target, "cl"), strings.Join(args, ", "))
	if e.target == "" {
		call = fmt.Sprintf("goUnsupported((void *)%q)", e.name())
	}
	if cancellable(e) {
		p.linef("\tif (scoria_enter(&frame, %s)) {\n\t\tSCORIA_CANCELLABLE(scoria_leave(&frame, %s));\n\t}", callKind(e), call)
	} else {
		p.linef("\tif (scoria_enter(&frame, %s))\n\t\tscoria_leave(&frame, %s);", callKind(e), call)
	}
	if len(e.Params) > 0 && e.Params[len(e.Params)-1].Name == "errcode_ret" {
		p.linef("\tif (errcode_ret)\n\t\t*errcode_ret = frame.code;")
	}
	p.linef("\treturn %s;", result)
}

func (r *registry) stubs(entries []entry, slots []string) []byte {
	p := new(printer)
	p.linef("// %s\n", banner)
	p.linef("// The tables point at static functions: an exported name could resolve to the loader's.\n")
	p.linef("#include \"_cgo_export.h\"\n#include \"shell.h\"")
	for _, e := range entries {
		r.stub(p, e)
	}
	p.linef("\nconst scoria_function scoria_dispatch[] = {")
	for _, slot := range slots {
		if tagged[slot] {
			p.linef("\tSCORIA_ICD2_TAG, // %s", slot)
		} else {
			p.linef("\t(scoria_function)entry_%s,", slot)
		}
	}
	p.linef("};\n\nconst struct scoria_named_function scoria_functions[] = {")
	for _, e := range entries {
		// Loaders ask for clGetPlatformInfo by name.
		extension := e.target != "" && (isExtension(e.name()) || e.name() == "clGetPlatformInfo")
		p.linef("\t{%q, (scoria_function)entry_%[1]s, %t},", e.name(), extension)
	}
	p.linef("\t{0, 0, false},\n};")
	return p.Bytes()
}

func isExtension(name string) bool {
	return slices.ContainsFunc([]string{"KHR", "EXT", "ARM", "INTEL", "APPLE"}, func(s string) bool { return strings.HasSuffix(name, s) })
}

func versionScript(entries []entry) []byte {
	p := new(printer)
	p.linef("/* %s */", banner)
	previous := ""
	for _, version := range []string{"1.0", "1.1", "1.2", "2.0", "2.1", "2.2", "3.0", newestVersion} {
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
