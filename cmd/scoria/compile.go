package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"scoria/backend"
	"scoria/backend/vk"
	"scoria/compiler"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

func init() { register(newCompileCommand) }

// compileFlags are the flags of scoria compile.
type compileFlags struct {
	output, emit, compiler, kernel string
	figures                        bool
}

// A compilation is a program that has been built for a device.
type compilation struct {
	*compileFlags
	cmd     *cobra.Command
	path    string
	adapter backend.Adapter
	program *compiler.Program
}

// A lowered is a kernel in its usual variant.
type lowered struct {
	*layout.Signature
	code *layout.Kernel
}

// emitters has what --emit can write.
var emitters = map[string]func(*compilation) error{
	"binary":       (*compilation).emitBinary,
	"preprocessed": func(c *compilation) error { return c.emitText(c.program.Preprocessed) },
	"ir":           func(c *compilation) error { return c.emitText(c.program.IR) },
	"spirv":        func(c *compilation) error { return c.emitEach(".spvasm", disassemble) },
	"spv":          func(c *compilation) error { return c.emitEach(binaryModule, moduleOf) },
	"statistics":   func(c *compilation) error { return c.emitFromDriver(".txt", listStatistics) },
	"assembly":     func(c *compilation) error { return c.emitFromDriver(".s", listAssembly) },
}

var backends = map[string]compiler.Backend{"builtin": compiler.Builtin, "clspv": compiler.Clspv}

func newCompileCommand() *cobra.Command {
	var flags compileFlags
	cmd := &cobra.Command{
		Use:   "compile FILE [-o OUT] [-- OPTIONS]",
		Short: "Compile a program ahead of time, or show a stage of its compilation",
		Long: `Compile OpenCL C or OpenCL SPIR-V for the first device, lower and validate every kernel,
and write a binary for clCreateProgramWithBinary. Then print each kernel's instructions,
registers and spills, if the Vulkan driver tells them. OPTIONS are those of clBuildProgram.
SCORIA_DEVICE, SCORIA_PROFILE and SCORIA_FEATURES choose the device.

--emit writes something else in place of the binary:
  preprocessed, ir  the program after the preprocessor, and before any pass
  spirv, spv        each kernel's Vulkan module, as text for spirv-as or in binary
  statistics        all that the Vulkan driver tells of each kernel
  assembly          the Vulkan driver's code for each kernel
With the last four, an OUT that is a folder or ends in / gets a file for each kernel.`,
		Example: `  scoria compile blur.cl -o blur.bin -- -DRADIUS=5 -cl-fast-relaxed-math
  scoria compile blur.cl --emit spirv --kernel blur_rows -- -g
  scoria compile blur.cl --emit spv -o modules/
  SCORIA_PROFILE=adreno6xx scoria compile blur.cl`,
		Args: func(cmd *cobra.Command, args []string) error {
			if n := cmd.ArgsLenAtDash(); n != 1 && (n >= 0 || len(args) != 1) {
				return errors.New("compile takes one file; build options go after --")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0], args[1:]) },
	}
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "write to this `file` or folder, or - for standard output (default: FILE.bin for a binary, else -)")
	cmd.Flags().StringVar(&flags.emit, "emit", "binary", "what to write: "+strings.Join(keysOf(emitters), ", "))
	cmd.Flags().StringVar(&flags.kernel, "kernel", "", "lower and show only the kernel of this `name`")
	cmd.Flags().BoolVar(&flags.figures, "figures", true, "after writing a binary, have the Vulkan driver compile each kernel for its figures")
	cmd.Flags().StringVar(&flags.compiler, "compiler", "", "builtin or clspv (default: SCORIA_COMPILER)")
	completeFlag(cmd, "emit", keysOf(emitters))
	completeFlag(cmd, "compiler", keysOf(backends))
	return cmd
}

func keysOf[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// completeFlag has shells offer a flag's values.
func completeFlag(cmd *cobra.Command, flag string, values []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

func (f *compileFlags) run(cmd *cobra.Command, path string, options []string) (err error) {
	emit := emitters[f.emit]
	if emit == nil {
		return fmt.Errorf("--emit %q is not one of %s", f.emit, strings.Join(keysOf(emitters), ", "))
	}
	input, err := readProgram(path)
	if err != nil {
		return err
	}
	config, err := f.config(path)
	if err != nil {
		return err
	}
	c := &compilation{compileFlags: f, cmd: cmd, path: path}
	if c.adapter, err = firstAdapter(); err != nil {
		return err
	}
	var log string
	c.program, log, err = compiler.New(c.adapter.Info().Target, config).Build(input, quoteOptions(append(options, "-I", filepath.Dir(path))))
	if fmt.Fprint(cmd.ErrOrStderr(), log); err != nil {
		return errReported
	}
	return emit(c)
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

func (f *compileFlags) config(path string) (compiler.Config, error) {
	config := compiler.ConfigFromSettings()
	config.Check, config.SourceName = true, path
	if f.compiler != "" {
		var ok bool
		if config.Backend, ok = backends[f.compiler]; !ok {
			return config, fmt.Errorf("--compiler %q is not builtin or clspv", f.compiler)
		}
	}
	return config, nil
}

func firstAdapter() (backend.Adapter, error) {
	options := vk.OptionsFromSettings()
	options.Statistics = true
	adapters, err := options.Adapters()
	if len(adapters) == 0 {
		return nil, fmt.Errorf("there is no device to compile for: %w", err)
	}
	return adapters[0], nil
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

// lower lowers the chosen kernels, and reports all that fail. An image whose format the device must be told has four floats.
func (c *compilation) lower() (kernels []lowered, err error) {
	const rgba32Float = 1 // as SPIR-V's ImageFormat numbers it
	var names []string
	for _, s := range c.program.Kernels() {
		if names = append(names, s.Name); c.kernel != "" && s.Name != c.kernel {
			continue
		}
		formats := c.adapter.Info().Target.ImageFormats(s, func(int) byte { return rgba32Float })
		code, failure := c.program.Lower(s.Name, layout.Variant{ImageFormats: formats})
		kernels, err = append(kernels, lowered{s, code}), errors.Join(err, failure)
	}
	if c.kernel != "" && kernels == nil {
		return nil, fmt.Errorf("the program has no kernel %q, but %q", c.kernel, names)
	}
	return kernels, err
}
