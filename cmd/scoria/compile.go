package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"scoria/backend/vk"
	"scoria/compiler"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
	"scoria/compiler/spirv/tools"
)

func init() { register(newCompileCommand) }

// compileFlags are the flags of scoria compile.
type compileFlags struct{ output, emit, compiler string }

// emitters has what --emit can write, given a program and its lowered kernels.
var emitters = map[string]func(*compiler.Program, []*layout.Kernel) (string, error){
	"binary":       func(p *compiler.Program, _ []*layout.Kernel) (string, error) { return string(p.Binary()), nil },
	"preprocessed": func(p *compiler.Program, _ []*layout.Kernel) (string, error) { return p.Preprocessed() },
	"ir":           func(p *compiler.Program, _ []*layout.Kernel) (string, error) { return p.IR() },
	"spirv":        disassemble,
}

var backends = map[string]compiler.Backend{"builtin": compiler.Builtin, "clspv": compiler.Clspv}

func newCompileCommand() *cobra.Command {
	var flags compileFlags
	cmd := &cobra.Command{
		Use:   "compile FILE [-o OUT] [-- OPTIONS]",
		Short: "Compile a program ahead of time, or show a stage of its compilation",
		Long: `Compile OpenCL C or OpenCL SPIR-V for the first device, lower and validate every kernel,
and write a binary for clCreateProgramWithBinary. OPTIONS are those of clBuildProgram.
SCORIA_DEVICE, SCORIA_PROFILE and SCORIA_FEATURES choose the device.`,
		Example: `  scoria compile blur.cl -o blur.bin -- -DRADIUS=5 -cl-fast-relaxed-math
  scoria compile blur.cl --emit spirv
  SCORIA_PROFILE=adreno6xx scoria compile blur.cl`,
		Args: func(cmd *cobra.Command, args []string) error {
			if n := cmd.ArgsLenAtDash(); n != 1 && (n >= 0 || len(args) != 1) {
				return errors.New("compile takes one file; build options go after --")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0], args[1:]) },
	}
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "write to this `file`, or - for standard output (default: FILE.bin for a binary, else -)")
	cmd.Flags().StringVar(&flags.emit, "emit", "binary", "what to write: binary, preprocessed, ir or spirv")
	cmd.Flags().StringVar(&flags.compiler, "compiler", "", "builtin or clspv (default: SCORIA_COMPILER)")
	return cmd
}

func (f *compileFlags) run(cmd *cobra.Command, path string, options []string) error {
	emit := emitters[f.emit]
	if emit == nil {
		return fmt.Errorf("--emit %q is not one of binary, preprocessed, ir and spirv", f.emit)
	}
	input, err := readProgram(path)
	if err != nil {
		return err
	}
	c, err := f.newCompiler(path)
	if err != nil {
		return err
	}
	program, log, err := c.Build(input, quoteOptions(append(options, "-I", filepath.Dir(path))))
	if fmt.Fprint(cmd.ErrOrStderr(), log); err != nil {
		return errReported
	}
	var kernels []*layout.Kernel
	if f.emit == "binary" || f.emit == "spirv" {
		if kernels, err = lowerAll(program); err != nil {
			return err
		}
	}
	text, err := emit(program, kernels)
	if err != nil {
		return err
	}
	return f.write(cmd.OutOrStdout(), path, text)
}

func readProgram(path string) (compiler.Input, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if spv.IsModule(data) {
		return compiler.ParseIL(data)
	}
	return compiler.Source(data), nil
}

func (f *compileFlags) newCompiler(path string) (*compiler.Compiler, error) {
	config := compiler.ConfigFromSettings()
	config.Check, config.SourceName = true, path
	if f.compiler != "" {
		var ok bool
		if config.Backend, ok = backends[f.compiler]; !ok {
			return nil, fmt.Errorf("--compiler %q is not builtin or clspv", f.compiler)
		}
	}
	adapters, err := vk.Adapters(nil)
	if len(adapters) == 0 {
		return nil, fmt.Errorf("there is no device to compile for: %w", err)
	}
	return compiler.New(adapters[0].Info().Target, config), nil
}

// quoteOptions joins words into an option string that splits into the same words.
func quoteOptions(words []string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = `"` + escape.Replace(word) + `"`
	}
	return strings.Join(quoted, " ")
}

// lowerAll lowers every kernel, and reports all that fail.
func lowerAll(program *compiler.Program) (kernels []*layout.Kernel, err error) {
	for _, signature := range program.Kernels() {
		kernel, failure := program.Lower(signature.Name, layout.Variant{})
		kernels, err = append(kernels, kernel), errors.Join(err, failure)
	}
	return kernels, err
}

func disassemble(program *compiler.Program, kernels []*layout.Kernel) (string, error) {
	var out strings.Builder
	for i, kernel := range kernels {
		// clspv's kernels share one module.
		if i > 0 && kernel.Entry != kernels[0].Entry && slices.Equal(kernel.SPIRV, kernels[0].SPIRV) {
			continue
		}
		text, err := tools.Disassemble(kernel.SPIRV)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&out, "; Kernel %q\n%s\n", program.Kernels()[i].Name, text)
	}
	return out.String(), nil
}

func (f *compileFlags) write(stdout io.Writer, input, text string) error {
	output := f.output
	if output == "" && f.emit == "binary" {
		output = input + ".bin"
	}
	if output == "" || output == "-" {
		_, err := io.WriteString(stdout, text)
		return err
	}
	if before, err := os.Stat(output); err == nil {
		if source, err := os.Stat(input); err == nil && os.SameFile(before, source) {
			return fmt.Errorf("the output would overwrite %s", input)
		}
	}
	return os.WriteFile(output, []byte(text), 0o666)
}
