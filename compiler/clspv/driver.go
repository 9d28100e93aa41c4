package clspv

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// DefaultTimeout is how long one run of clspv may take.
const DefaultTimeout = 10 * time.Minute

// The limits on what a run may produce, in bytes.
const (
	maxLog    = 1 << 20
	maxOutput = 256 << 20
)

// Driver runs a clspv executable. It is safe for concurrent use.
type Driver struct {
	Path    string
	Timeout time.Duration
}

// Find returns the driver of the executable with that name or path. An empty name means clspv.
func Find(name string) (*Driver, error) {
	if name == "" {
		name = "clspv"
	}
	path, err := exec.LookPath(name)
	if err == nil {
		// It runs in another folder.
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, fmt.Errorf("clspv is not available (%w); put it on PATH, or set SCORIA_CLSPV to its path", err)
	}
	return &Driver{Path: path, Timeout: DefaultTimeout}, nil
}

// wrapper says what clspv has no flags for. It takes the device's version to be that of the
// language, and its clang refuses pointer conversions that older ones only warned of.
const wrapper = `#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Weverything"
#undef __OPENCL_VERSION__
#define __OPENCL_VERSION__ 300
#pragma clang diagnostic pop
#pragma clang diagnostic warning "-Wincompatible-pointer-types"
#include "program.cl"
`

// unwrap takes the traces of the wrapper out of a log.
var unwrap = strings.NewReplacer("In file included from wrapper.cl:7:\n", "", "./program.cl:", "program.cl:")

// Compile turns OpenCL C into LLVM bitcode. The source's #include directives find headers by their names.
func (d *Driver) Compile(source string, headers map[string]string, args []string) (bitcode []byte, log string, err error) {
	files := map[string]string{"wrapper.cl": wrapper, "program.cl": source}
	for header, text := range headers {
		if !filepath.IsLocal(header) {
			return nil, "", fmt.Errorf("with clspv, the name of an embedded header must be a path within a folder, and %q is not", header)
		}
		files[filepath.Join("headers", header)] = text
	}
	bitcode, log, err = d.run(files, slices.Concat([]string{"wrapper.cl", "-output-format=bc", "-Iheaders"}, args))
	return bitcode, unwrap.Replace(log), err
}

// Link turns bitcode into a Vulkan module with reflection.
func (d *Driver) Link(objects [][]byte, args []string) (module []byte, log string, err error) {
	files, names := map[string]string{}, []string{"-x=ir"}
	for i, object := range objects {
		name := fmt.Sprintf("object%d.bc", i)
		files[name], names = string(object), append(names, name)
	}
	return d.run(files, append(names, args...))
}

const outputName = "output"

// run starts clspv in a new private folder that holds files, and returns what it wrote.
func (d *Driver) run(files map[string]string, args []string) (output []byte, log string, err error) {
	dir, err := os.MkdirTemp("", "scoria-clspv-")
	if err != nil {
		return nil, "", fmt.Errorf("cannot make a folder for clspv: %w", err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := writeFiles(dir, files); err != nil {
		return nil, "", fmt.Errorf("cannot write clspv's input: %w", err)
	}
	if log, err = d.execute(dir, append(args, "-o", outputName)); err != nil {
		return nil, log, err
	}
	output, err = readOutput(filepath.Join(dir, outputName))
	return output, log, err
}

func writeFiles(dir string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (d *Driver) execute(dir string, args []string) (log string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), d.Timeout)
	defer cancel()
	var messages logBuffer
	cmd := exec.CommandContext(ctx, d.Path, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &messages, &messages
	cmd.Env = append(os.Environ(), "TMPDIR=.")
	// The executable may be a wrapper, so a time-out ends its whole group.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second

	err = cmd.Run()
	switch {
	case ctx.Err() != nil:
		err = fmt.Errorf("clspv was stopped after the time limit of %v", d.Timeout)
	case errors.Is(err, syscall.ECHILD):
		// The host ignores SIGCHLD, which discards the status. The output tells instead.
		err = nil
	case err != nil:
		err = fmt.Errorf("clspv failed: %w", err)
	}
	return messages.text.String(), err
}

func readOutput(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, errors.New("clspv failed: it wrote no output")
	}
	defer func() { _ = f.Close() }()
	output, err := io.ReadAll(io.LimitReader(f, maxOutput+1))
	if err == nil && (len(output) == 0 || len(output) > maxOutput) {
		err = fmt.Errorf("clspv's output is empty, or over the limit of %d MiB", maxOutput>>20)
	}
	return output, err
}

// logBuffer keeps the first maxLog bytes that are written to it.
type logBuffer struct{ text strings.Builder }

func (b *logBuffer) Write(p []byte) (int, error) {
	b.text.Write(p[:min(len(p), maxLog-b.text.Len())])
	return len(p), nil
}
