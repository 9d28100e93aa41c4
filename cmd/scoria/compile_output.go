package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"scoria/backend/vk"
	"scoria/compiler/spirv/spv"
	"scoria/compiler/spirv/tools"
)

const binaryModule = ".spv"

func (c *compilation) emitBinary() error {
	kernels, err := c.lower()
	if err != nil {
		return err
	}
	if err := c.write(cmp.Or(c.output, c.path+".bin"), string(c.program.Binary())); err != nil {
		return err
	}
	if !c.figures || len(kernels) == 0 || !vk.GivesStatistics(c.adapter) {
		return nil
	}
	if c.output == "-" {
		return c.printFigures(c.cmd.ErrOrStderr(), kernels)
	}
	return c.printFigures(c.cmd.OutOrStdout(), kernels)
}

func (c *compilation) emitText(stage func() (string, error)) error {
	text, err := stage()
	if err != nil {
		return err
	}
	return c.write(c.output, text)
}

// emitEach writes a form of each kernel: to files with an extension if the output is a folder, and else one after another.
func (c *compilation) emitEach(extension string, form func(lowered) (string, error)) error {
	kernels, err := c.lower()
	if err != nil {
		return err
	}
	isModule := strings.HasPrefix(extension, binaryModule)
	if isModule && !isFolder(c.output) {
		kernels = slices.CompactFunc(kernels, shareAModule)
	}
	contents := make([]string, len(kernels))
	for i, k := range kernels {
		if contents[i], err = form(k); err != nil {
			return fmt.Errorf("kernel %q: %w", k.Name, err)
		}
	}
	if isFolder(c.output) {
		return c.writeEach(kernels, extension, contents)
	}
	if isModule && len(kernels) > 1 {
		several := fmt.Sprintf("each of the %d kernels is a module of its own; choose one with --kernel, or give -o FOLDER/", len(kernels))
		if extension == binaryModule {
			return errors.New(several)
		}
		fmt.Fprintln(c.cmd.ErrOrStderr(), "scoria: for spirv-as,", several)
	}
	return c.write(c.output, strings.Join(contents, "\n"))
}

// shareAModule is true of clspv's kernels.
func shareAModule(a, b lowered) bool {
	return a.code.Entry != b.code.Entry && slices.Equal(a.code.SPIRV, b.code.SPIRV)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return strings.HasSuffix(path, "/") || err == nil && info.IsDir() && path != "-"
}

func (c *compilation) writeEach(kernels []lowered, extension string, contents []string) error {
	if err := os.MkdirAll(c.output, 0o777); err != nil {
		return err
	}
	for i, k := range kernels {
		// A kernel from SPIR-V may have any name, of any length.
		const longest = 200
		name := url.PathEscape(k.Name)
		if len(name) > longest {
			name = fmt.Sprintf("%s-%d", name[:longest], i)
		}
		if err := c.write(filepath.Join(c.output, name+extension), contents[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c *compilation) write(output, content string) error {
	if output == "" || output == "-" {
		_, err := io.WriteString(c.cmd.OutOrStdout(), content)
		return err
	}
	if isSameFile(output, c.path) {
		return fmt.Errorf("the output would overwrite %s", c.path)
	}
	return os.WriteFile(output, []byte(content), 0o666)
}

func moduleOf(k lowered) (string, error) { return string(spv.Bytes(k.code.SPIRV)), nil }

// disassemble names the module's version as spirv-as must be told it, since that would write the latest.
func disassemble(k lowered) (string, error) {
	text, err := tools.Disassemble(k.code.SPIRV)
	version := k.code.SPIRV[spv.HeaderVersion]
	return fmt.Sprintf("; Kernel %q\n; Assemble it with spirv-as --target-env spv%d.%d\n%s", k.Name, byte(version>>16), byte(version>>8), text), err
}
