package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"scoria/internal/cl"
	"scoria/internal/icd"
)

func init() { register(newRunCommand) }

func newRunCommand() *cobra.Command {
	var direct bool
	cmd := &cobra.Command{
		Use:   "run [flags] -- PROGRAM [ARGUMENT...]",
		Short: "Run a program with Scoria as its only OpenCL platform",
		Long: `Run a program with Scoria as its only OpenCL platform. Nothing needs to be
installed or registered. Where the system has no OpenCL loader, Scoria stands in for it.

The program replaces this process, so its exit status and signals are its own.`,
		Example: `  scoria run -- clinfo
  SCORIA_LOG=error scoria run -- python3 script.py`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			library, err := icd.Scoria()
			if err != nil {
				return err
			}
			program, err := exec.LookPath(args[0])
			if err != nil {
				return err
			}
			env := icd.Only(library)
			if direct || cl.Load(cl.SystemLoader) != nil {
				env = append(env, searchFirst(filepath.Join(filepath.Dir(library), icd.DropInFolder)))
			}
			if err := icd.Setenv(env); err != nil {
				return err
			}
			return &os.PathError{Op: "run", Path: program, Err: syscall.Exec(program, args, os.Environ())}
		},
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().BoolVar(&direct, "direct", false, "stand in for libOpenCL.so even if there is a loader")
	return cmd
}

// searchFirst returns the variable that puts dir at the front of the library path.
func searchFirst(dir string) string {
	// An empty entry would mean the working directory.
	if rest := os.Getenv("LD_LIBRARY_PATH"); rest != "" {
		dir += ":" + rest
	}
	return "LD_LIBRARY_PATH=" + dir
}
