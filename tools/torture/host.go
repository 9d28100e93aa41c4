package main

import (
	"context"
	"debug/elf"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"scoria/tools/child"
)

//go:embed runtime
var runtimeFiles embed.FS

// emptyHeaders are those whose content is in OpenCL C itself, or in the runtime.
var emptyHeaders = strings.Fields("float.h limits.h math.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h")

// gnuMacro matches the definitions that describe C's types, which GCC's tests use in place of headers.
var gnuMacro = regexp.MustCompile(`(?m)^#define (__(?:U?INT|SIZE|PTRDIFF|S?CHAR|SHRT|LONG|WCHAR|FLT_|DBL_|BYTE_ORDER|ORDER_)\w*__) .*$`)

func runtimeFolder() string { return filepath.Join(*folder, "runtime") }

func clang(ctx context.Context, args ...string) *exec.Cmd {
	dialect := []string{"-x", "cl", "-cl-std=CL3.0", "-w", "-nostdlibinc", "-I", runtimeFolder()}
	return exec.CommandContext(ctx, *clangPath, append(dialect, args...)...)
}

// writeRuntime writes the headers, and compiles the part that only the host needs.
func writeRuntime(ctx context.Context) error {
	if err := os.RemoveAll(runtimeFolder()); err != nil {
		return err
	}
	files, err := fs.Sub(runtimeFiles, "runtime")
	if err != nil {
		return err
	}
	if err := os.CopyFS(runtimeFolder(), files); err != nil {
		return err
	}
	predefined, err := exec.CommandContext(ctx, *clangPath, "-x", "c", "-target", "x86_64-linux-gnu", "-dM", "-E", os.DevNull).Output()
	if err != nil {
		return fmt.Errorf("%s: %w", *clangPath, err)
	}
	var macros strings.Builder
	for _, m := range gnuMacro.FindAllSubmatch(predefined, -1) {
		fmt.Fprintf(&macros, "#ifndef %s\n%s\n#endif\n", m[1], m[0])
	}
	headers := map[string]string{"torture-macros.h": macros.String()}
	for _, name := range emptyHeaders {
		headers[name] = ""
	}
	for name, text := range headers {
		if err := os.WriteFile(filepath.Join(runtimeFolder(), name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return exec.CommandContext(ctx, *clangPath, "-c", "-o", hostMain(), filepath.Join(runtimeFolder(), "host.c")).Run()
}

func hostMain() string { return filepath.Join(runtimeFolder(), "host.o") }

// runOnHost finds whether the program is fit to be a test, and what it then gives.
func (p *program) runOnHost(ctx context.Context) error {
	object, executable := filepath.Join(*folder, "host-program.o"), filepath.Join(*folder, "host-program")
	built := clang(ctx, "-target", "spir64", "-fsyntax-only", p.file()).Run() == nil &&
		clang(ctx, "-DTORTURE_HOST", "-U__x86_64__", "-U__aarch64__", "-O0", "-c", "-o", object, p.file()).Run() == nil &&
		selfContained(object) &&
		exec.CommandContext(ctx, *clangPath, "-o", executable, object, hostMain()).Run() == nil
	if p.unfit = !built; p.unfit {
		return ctx.Err()
	}
	// A GPU runs one work-item far more slowly than the host does.
	const hostPatience = 300 * time.Millisecond
	ran, err := child.Run(ctx, child.Spec{Args: []string{executable}, Timeout: 5 * time.Second, Memory: memoryLimit})
	if err != nil {
		return err
	}
	_, last, _ := strings.Cut(ran.Log, "torture passed ")
	checksums, _ := fmt.Sscan(last, &p.checksum)
	p.unfit = checksums == 0 || !ran.OK() || ran.CPU > hostPatience
	return nil
}

// selfContained reports whether an object needs none of the C library, but for what clang itself may call.
func selfContained(object string) bool {
	file, err := elf.Open(object)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	symbols, err := file.Symbols()
	allowed := []string{"", "torture_stop", "printf", "memcpy", "memmove", "memset", "_GLOBAL_OFFSET_TABLE_"}
	return err == nil && !slices.ContainsFunc(symbols, func(s elf.Symbol) bool {
		isHelper := strings.HasPrefix(s.Name, "__") && strings.HasSuffix(s.Name, "ti3")
		return s.Section == elf.SHN_UNDEF && !isHelper && !slices.Contains(allowed, s.Name)
	})
}
