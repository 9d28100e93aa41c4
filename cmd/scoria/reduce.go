package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"scoria/internal/capture"
	"scoria/tools/fuzz"
)

func init() { register(newReduceCommand) }

func newReduceCommand() *cobra.Command {
	var shared labFlags
	var reduction fuzz.Reduction
	cmd := &cobra.Command{
		Use:   "reduce {CAPTURE | FINDING} [flags] [-- WRAPPER...]",
		Short: "Shrink a captured launch that goes wrong, and say who is at fault",
		Long: `Shrink a launch that crashes, hangs, fails or gives wrong values: its source, its range
and its buffers. The expected values are an interpreter's, or those of --against. If the
launch goes right with the settings of the flags and of the environment, those of the
capture are tried. The result is a finding, as of scoria fuzz. Ctrl-C keeps the smallest
form so far. WRAPPER is a command that starts each child, such as an emulator.

The exit status is 1 if nothing goes wrong, so that there is nothing to shrink.`,
		Example: `  scoria reduce blur-1.capture
  scoria reduce blur-1.capture --against /etc/OpenCL/vendors/pocl.icd
  scoria reduce findings/crash-17 --shrink-time 1h`,
		Args: func(cmd *cobra.Command, args []string) error {
			if n := cmd.ArgsLenAtDash(); n != 1 && (n >= 0 || len(args) != 1) {
				return errors.New("reduce takes one capture or finding; a wrapper goes after --")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if reduction.MaxSteps <= 0 || !(reduction.Tolerance >= 0) {
				return errors.New("--steps must be positive, and --tolerance cannot be negative")
			}
			path := args[0]
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				path = filepath.Join(path, fuzz.CaptureFile)
			}
			c, err := capture.Load(path)
			if err != nil {
				return err
			}
			progress := newFuzzProgress(cmd.ErrOrStderr(), fuzz.Campaign{})
			reduction.Suspected = func(s fuzz.Symptom) { progress.say(fmt.Sprintf("Kernel %s: %v", c.Kernel, s)) }
			return shared.inSession(cmd, args[1:], progress, func(ctx context.Context, s *fuzz.Session) error {
				finding, err := s.Reduce(ctx, c, reduction)
				progress.clear()
				switch {
				case err != nil:
					return errors.New(fuzz.Printable(err.Error()))
				case shared.asJSON:
					return writeJSON(cmd.OutOrStdout(), finding)
				}
				return finding.WriteText(cmd.OutOrStdout())
			})
		},
	}
	flags := cmd.Flags()
	flags.Int64Var(&reduction.MaxSteps, "steps", 200_000_000, "the most instructions that the interpreter runs for a launch")
	flags.Float64Var(&reduction.Tolerance, "tolerance", 1e-3, "the relative error to allow in floating-point values that OpenCL does not fix")
	flags.BoolVar(&reduction.Unchecked, "unchecked", false, "do without the interpreter, so that even a kernel with undefined behaviour is shrunk")
	shared.declare(cmd)
	return cmd
}
