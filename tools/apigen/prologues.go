package main

import (
	"fmt"
	"slices"
	"strings"
)

// objects maps handle types to the types of package frontend.
var objects = map[string]string{
	"cl_platform_id": "Platform", "cl_device_id": "Device", "cl_context": "Context", "cl_command_queue": "Queue",
	"cl_mem": "Memory", "cl_sampler": "Sampler", "cl_program": "Program", "cl_kernel": "Kernel", "cl_event": "Event",
	"cl_command_buffer_khr": "CommandBuffer", "cl_mutable_command_khr": "MutableCommand", "cl_semaphore_khr": "Semaphore",
}

// typeAliases are C types that are packed as another is.
var typeAliases = map[string]string{
	"cl_svm_mem_flags": "cl_mem_flags", "cl_mem_migration_flags_ext": "cl_mem_migration_flags",
	"cl_mem_info_intel": "cl_mem_alloc_info_intel",
}

// mayBeNull reports whether a null handle means something, so that it must be told from a bad one.
func mayBeNull(function string, p param) bool {
	switch p.Type {
	case "cl_platform_id":
		return function == "clGetPlatformInfo" || function == "clGetDeviceIDs"
	case "cl_device_id":
		return strings.HasPrefix(function, "clGetKernel") || strings.HasPrefix(function, "clGetSemaphore") ||
			function == "clSharedMemAllocINTEL"
	}
	return p.Type == "cl_command_queue" && strings.HasPrefix(function, "clCommand")
}

func varName(p param) string {
	name := camel(p.Name)
	if first, _, _ := strings.Cut(p.Name, "_"); initialisms[strings.ToUpper(first)] {
		return first + name[len(first):]
	}
	return lowerFirst(name)
}

// A prologue turns the raw parameters of one function into typed arguments.
type prologue struct {
	function string
	locals   []string
	args     []string
}

func (g *prologue) add(format string, params ...param) int {
	names := make([]any, len(params))
	for i, p := range params {
		names[i] = varName(p)
	}
	g.args = append(g.args, fmt.Sprintf(format, names...))
	return len(params)
}

// group converts parameters that belong together, and returns their number.
func (g *prologue) group(ps []param) int {
	first := ps[0]
	switch {
	case first.Name == "num_events_in_wait_list":
		g.locals = append(g.locals, "var scratch [8]*frontend.Event")
		return g.add("order(%s, %s, %s, scratch[:0])", ps[:3]...)
	case first.Name == "num_sync_points_in_wait_list":
		// These join the three parameters that every clCommand function starts with.
		n := g.add("syncPoints(%s, %s, %s, %s)", ps[:4]...)
		last := len(g.args) - 1
		common := fmt.Sprintf("recordingOf(%s, %s)", strings.Join(g.args[:3], ", "), g.args[last])
		g.args = append([]string{common}, g.args[3:last]...)
		return n
	case first.Name == "param_value_size" && len(ps) == 3, first.Name == "handle_size":
		return g.add("query{%s, %s, (*uint64)(%s)}", ps[:3]...)
	case first.Type != "cl_uint" || first.stars() > 0 || !strings.HasPrefix(first.Name, "num_"):
		return 0
	case len(ps) == 3 && ps[2].Type == "cl_uint" && ps[2].stars() == 1:
		return g.add("outList{%s, %s, (*uint32)(%s)}", ps[:3]...)
	case objects[ps[1].Type] != "":
		return g.add("list[frontend."+objects[ps[1].Type]+"](%s, %s, nil)", ps[:2]...)
	}
	return 0
}

// conversion returns the format of the expression that converts one parameter.
func (g *prologue) conversion(p param) string {
	// Unified shared memory need not be in the process, so its pointers are numbers.
	if strings.HasSuffix(g.function, "INTEL") && (strings.HasSuffix(p.Name, "ptr") || p.Name == "arg_value") {
		return "uintptr(%s)"
	}
	if p.stars() > 0 {
		return pointerConversion(p)
	}
	switch object := objects[p.Type]; {
	case object != "" && mayBeNull(g.function, p):
		return "optional[frontend." + object + "](%s)"
	case object == "Kernel":
		return "lookupKernel(%s)"
	case object != "":
		return "lookup[frontend." + object + "](%s)"
	case p.Type == "cl_bool":
		return "%s != 0"
	}
	return enumConversion(p)
}

func enumConversion(p param) string {
	if p.Name == "command_exec_callback_type" {
		return "enum.ExecutionStatusFromCL(uint32(%s))"
	}
	matches := func(g group) bool { return g.heading == p.Type || g.heading == typeAliases[p.Type] }
	if i := slices.IndexFunc(packedGroups, matches); i >= 0 {
		return "enum." + packedGroups[i].name + "FromCL(%s)"
	}
	if i := slices.IndexFunc(bitGroups, matches); i >= 0 {
		return "enum." + bitGroups[i].name + "(%s)"
	}
	return "%s"
}

func pointerConversion(p param) string {
	switch {
	case p.callback() || p.stars() > 1:
		return "%s"
	case p.Type == "char":
		return "cString{%s}"
	case p.Type == "cl_image_format":
		return "readFormat(%s)"
	case p.Type == "cl_command_queue_properties":
		return "(*enum.QueueBits)(%s)"
	case strings.Contains(p.Type, "_properties"):
		return "readProperties(%s)"
	case p.Type == "size_t" && (p.Name == "region" || strings.HasSuffix(p.Name, "origin") || strings.Contains(p.Name, "_work_")):
		return "(*[3]uint64)(%s)"
	case p.Type == "size_t" || p.Type == "cl_ulong":
		return "(*uint64)(%s)"
	}
	return "%s"
}

// describe returns the statement that decodes the arguments for the log and the trace.
func (r *registry) describe(e entry) string {
	var fields, values []string
	for _, p := range e.inputs() {
		verb, value := "%v", varName(p)
		switch conversion := enumConversion(p); {
		case p.stars() > 0 && pointerConversion(p) == "cString{%s}":
			verb, value = "%q", "cString{"+value+"}"
		case r.goType(p) == "uintptr":
			verb = "%#x"
		case p.stars() > 0:
		case strings.Contains(conversion, "FromCL"):
			value = fmt.Sprintf("decoded("+conversion+", uint32(%[1]s))", value)
		default:
			value = fmt.Sprintf(conversion, value)
		}
		fields, values = append(fields, p.Name+"="+verb), append(values, value)
	}
	return fmt.Sprintf("c.args = fmt.Sprintf(%q, %s)", strings.Join(fields, ", "), strings.Join(values, ", "))
}

func (r *registry) prologue(p *printer, e entry) {
	g := prologue{function: e.name()}
	var params []string
	for _, in := range e.inputs() {
		params = append(params, varName(in)+" "+r.goType(in))
	}
	for rest := e.inputs(); len(rest) > 0; {
		n := g.group(rest)
		if n == 0 {
			n = g.add(g.conversion(rest[0]), rest[0])
		}
		rest = rest[n:]
	}
	name := strings.TrimPrefix(e.name(), "cl")
	call := fmt.Sprintf("%s(%s)", strings.Replace(lowerFirst(name), "sVM", "svm", 1), strings.Join(g.args, ", "))
	if e.returnsValue() {
		params = append(params, "result *uintptr")
	}
	p.linef("//export go%s\nfunc go%[1]s(%s) (code int32) {", name, strings.Join(params, ", "))
	p.linef("c := begin(%q)\ndefer c.end(&code)", e.name())
	if len(g.args) > 0 {
		p.linef("if c.observed {\n%s\n}", r.describe(e))
	}
	for _, local := range g.locals {
		p.linef("%s", local)
	}
	switch {
	case objects[e.Proto.Type] != "":
		p.linef("made, err := %s\nif made != nil {\n*result = made.Handle()\n}\nreturn c.status(err)", call)
	case e.returnsValue():
		p.linef("address, err := %s\n*result = uintptr(address)\nreturn c.status(err)", call)
	default:
		p.linef("return c.status(%s)", call)
	}
	p.linef("}\n")
}

func (r *registry) prologues(entries []entry) []byte {
	p := newGoFile("main")
	p.linef("import \"C\"\n\nimport (\n\"fmt\"\n\"unsafe\"\n\n\"scoria/frontend\"\nenum \"scoria/packedenums\"\n)\n")
	for _, e := range entries {
		if e.target == e.name() && !answeredInC[e.name()] {
			r.prologue(p, e)
		}
	}
	return p.Bytes()
}
