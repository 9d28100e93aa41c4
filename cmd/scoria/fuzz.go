package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/spf13/cobra"

	"scoria/tools/fuzz"
)

func init() { register(newFuzzCommand) }

func newFuzzCommand() *cobra.Command {
	var shared labFlags
	var campaign fuzz.Campaign
	cmd := &cobra.Command{
		Use:   "fuzz [flags] [-- WRAPPER...]",
		Short: "Look for faults of the driver and of Scoria with random kernels",
		Long: `Run random kernels, each in a child process, and compare their results with an
interpreter's. A kernel that gives wrong values, fails, crashes or hangs is shrunk to
a few lines and saved in a folder of its own, with who is at fault and a switch that
avoids it. Later kernels that look like it are counted with it. Ctrl-C keeps what has
been found. WRAPPER is a command that starts each child, such as an emulator.

The exit status is 1 if there is a finding.`,
		Example: `  scoria fuzz --time 10m
  scoria fuzz --no-workarounds --seed 0 --findings 1
  LD_PRELOAD=libfreedreno_noop_drm_shim.so scoria fuzz --compile-only`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
				return errors.New("fuzz takes no arguments; a wrapper goes after --")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, wrapper []string) error {
			if campaign.Time < 0 || campaign.MaxFindings < 0 {
				return errors.New("--time and --findings cannot be negative")
			}
			if campaign.Count > 0 && !cmd.Flags().Changed("time") {
				campaign.Time = 0
			}
			if !cmd.Flags().Changed("seed") {
				campaign.FirstSeed = rand.Uint64N(1e9)
			}
			progress := newFuzzProgress(cmd.ErrOrStderr(), campaign)
			return shared.inSession(cmd, wrapper, progress, func(ctx context.Context, s *fuzz.Session) error {
				return runCampaign(ctx, cmd, s, campaign, progress, shared.asJSON)
			})
		},
	}
	flags := cmd.Flags()
	flags.DurationVar(&campaign.Time, "time", time.Minute, "how long to look; 0 for no limit, which is the default with --count")
	flags.Uint64Var(&campaign.Count, "count", 0, "how many kernels to try")
	flags.Uint64Var(&campaign.FirstSeed, "seed", 0, "the seed of the first kernel; each next one has the next (default: a random one)")
	flags.IntVar(&campaign.MaxFindings, "findings", 0, "stop after this many findings")
	shared.declare(cmd)
	return cmd
}

func runCampaign(ctx context.Context, cmd *cobra.Command, s *fuzz.Session, c fuzz.Campaign, progress *fuzzProgress, asJSON bool) error {
	progress.say(fmt.Sprintf("Fuzzing %s on %s, from seed %d", s.Device.Name, s.Device.Driver, c.FirstSeed))
	var printing error
	c.Tried = progress.tried
	c.Suspected = func(seed uint64, symptom fuzz.Symptom) { progress.say(fmt.Sprintf("Seed %d: %v", seed, symptom)) }
	c.Found = func(f *fuzz.Finding) {
		if progress.clear(); !asJSON {
			printing = errors.Join(printing, f.WriteText(cmd.OutOrStdout()))
		}
	}
	report, err := s.Fuzz(ctx, c)
	progress.clear()
	switch {
	case err != nil && report.Kernels == 0:
	case asJSON:
		printing = writeJSON(cmd.OutOrStdout(), report)
	default:
		printing = errors.Join(printing, report.WriteSummary(cmd.OutOrStdout()))
	}
	if err = errors.Join(err, printing); err == nil && len(report.Findings) > 0 {
		return errReported
	}
	return err
}
