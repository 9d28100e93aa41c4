package main

import (
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"scoria/tools/icd"
)

func init() { register(newRunCommand) }

func newRunCommand() *cobra.Command {
	var direct bool
	cmd := &cobra.Command{
		Use:   "run [flags] -- PROGRAM [ARGUMENT...]",
		Short: "Run a program with Scoria as its only OpenCL platform",
		Long: `Run a program with Scoria as its only OpenCL platform. Nothing needs to be
installed or registered. Where the system has no OpenCL loader, Scoria stands in for it.
On musl, which cannot open the library at run time, it is preloaded.

The program replaces this process, so its exit status and signals are its own.`,
		Example: `  scoria run -- clinfo
  SCORIA_LOG=error scoria run -- python3 script.py`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := makeOnlyPlatform(direct); err != nil {
				return err
			}
			program, err := exec.LookPath(args[0])
			if err != nil {
				return err
			}
			return &os.PathError{Op: "run", Path: program, Err: syscall.Exec(program, args, os.Environ())}
		},
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().BoolVar(&direct, "direct", false, "stand in for libOpenCL.so even if there is a loader")
	return cmd
}

// makeOnlyPlatform sets the variables that show Scoria, and nothing else, to the programs that this process starts.
func makeOnlyPlatform(direct bool) error {
	library, err := icd.Scoria()
	if err != nil {
		return err
	}
	env := append(icd.Only(library), standIn(library, direct)...)
	if builtForMusl(library) {
		if strings.ContainsAny(library, " :") {
			return fmt.Errorf("musl must preload %q, and cannot if its path has a space or a colon", library)
		}
		env = append(env, prepend("LD_PRELOAD", library))
	}
	return icd.Setenv(env)
}

// standIn returns the variables that make programs take library for the loader, if that is wanted or there is none.
func standIn(library string, wanted bool) []string {
	if dir := icd.DropIn(library); dir != "" && (wanted || !openLoader()) {
		return []string{prepend("LD_LIBRARY_PATH", dir)}
	}
	return nil
}

// prepend returns a variable with a path added at the front of its list.
func prepend(name, path string) string {
	// An empty entry would mean the working directory.
	if rest := os.Getenv(name); rest != "" {
		path += ":" + rest
	}
	return name + "=" + path
}

// builtForMusl goes by the name of the C library, which is libc.so.6 for glibc. Android's is named as musl's is.
func builtForMusl(library string) bool {
	if runtime.GOOS == "android" {
		return false
	}
	file, err := elf.Open(library)
	if err != nil {
		return false // The program will say what is wrong with the file.
	}
	defer func() { _ = file.Close() }()
	needed, _ := file.ImportedLibraries()
	return slices.ContainsFunc(needed, func(name string) bool { return name == "libc.so" || strings.HasPrefix(name, "libc.musl-") })
}
