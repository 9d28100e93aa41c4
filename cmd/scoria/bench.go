package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"scoria/tools/bench"
	"scoria/tools/icd"
)

func init() {
	register(newBenchCommand)
	register(newMeasureCommand)
}

type benchOptions struct {
	bench.Options
	drivers     []string
	size, chart string
	json, list  bool
	timeout     time.Duration
}

// A contestant is a column of the report.
type contestant struct {
	identity
	subject string // the flag that tells a child process what to measure
}

func newBenchCommand() *cobra.Command {
	var o benchOptions
	cmd := &cobra.Command{
		Use:   "bench [flags] [ROW...]",
		Short: "Measure Scoria beside the other OpenCL platforms",
		Long: `Measure start-up, builds, launches, transfers and kernels on the first device of
Scoria and of every other installed platform, through the system's loader.
Bare Vulkan stands beside them, as the floor for start-up, launches and four kernels.

The platforms take turns row by row, each measurement in a process of its own.
Every result is checked; the exit status is 1 if one is wrong or a driver fails.`,
		Example: `  scoria bench
  scoria bench 'launch-*' kernel-sgemm
  scoria bench --icd new/libscoria.so --icd old/libscoria.so --chart change.svg`,
		RunE: o.run,
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&o.drivers, "icd", nil, "measure only these drivers, each a library or an .icd `file`; the first is compared with the rest")
	flags.StringVar(&o.size, "size", "auto", "large, for GPUs; small, for CPUs and phones; or auto, by the first device's type")
	flags.IntVar(&o.Rounds, "rounds", 7, "the number of samples of each figure")
	flags.DurationVar(&o.timeout, "timeout", 2*time.Minute, "the time limit of one measurement")
	flags.StringVar(&o.chart, "chart", "", "draw the ratios in this SVG `file`")
	flags.BoolVar(&o.json, "json", false, "print JSON, with all samples")
	flags.BoolVar(&o.list, "list", false, "print the rows, and measure nothing")
	return cmd
}

func (o *benchOptions) run(cmd *cobra.Command, patterns []string) error {
	rows, err := bench.Rows(patterns)
	if err != nil {
		return err
	}
	if !slices.Contains([]string{"auto", "small", "large"}, o.size) || o.Rounds < 1 {
		return errors.New("--size must be auto, small or large, and --rounds must be positive")
	}
	if o.list {
		return o.listRows(cmd.OutOrStdout(), rows)
	}
	contestants, err := o.contestants(cmd)
	if err != nil {
		return err
	}
	o.Small = o.size == "small" || o.size == "auto" && contestants[0].CPU
	report, err := o.measureAll(cmd, rows, contestants)
	if err != nil {
		return err
	}
	if o.json {
		err = writeJSON(cmd.OutOrStdout(), report)
	} else {
		err = report.WriteTable(cmd.OutOrStdout())
	}
	if err == nil && o.chart != "" {
		err = os.WriteFile(o.chart, report.Chart(), 0o644)
	}
	if err == nil && report.Failed() {
		err = errReported
	}
	return err
}

func (o *benchOptions) listRows(w io.Writer, rows []bench.Row) error {
	if o.json {
		return writeJSON(w, rows)
	}
	for _, row := range rows {
		fmt.Fprintf(w, "%-20s %s, %s\n", row.Name, row.Title, row.Unit)
	}
	return nil
}

func newContestant(ctx context.Context, driver string) (contestant, error) {
	library, err := icd.Resolve(driver)
	if err != nil {
		return contestant{}, err
	}
	devices, err := identify(ctx, library)
	if err != nil {
		return contestant{}, err
	}
	return contestant{devices[0], "--library=" + library}, nil
}

// contestants returns the drivers that were asked for, or else Scoria and whichever others work.
func (o *benchOptions) contestants(cmd *cobra.Command) ([]contestant, error) {
	required, optional := o.drivers, []string(nil)
	if len(required) == 0 {
		required, optional = []string{""}, icd.Registered()
	}
	var all []contestant
	for _, driver := range required {
		c, err := newContestant(cmd.Context(), driver)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(all, func(other contestant) bool { return other.Platform == c.Platform }) {
			c.Platform += " #" + strconv.Itoa(len(all)+1)
		}
		all = append(all, c)
	}
	for _, driver := range optional {
		if c, err := newContestant(cmd.Context(), driver); err != nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "Leaving out", err)
		} else if c.Platform != platformName() {
			all = append(all, c)
		}
	}
	if first := all[0]; first.Platform == platformName() {
		all = append(all, contestant{identity{Platform: "Bare Vulkan", Device: first.Device}, "--vulkan=" + first.Device})
	}
	return all, nil
}

func (o *benchOptions) measureAll(cmd *cobra.Command, rows []bench.Row, contestants []contestant) (*bench.Report, error) {
	ctx, stop := interruptible(cmd)
	defer stop()
	// The throw-away kernels stay out of the user's caches.
	caches, err := os.MkdirTemp("", "scoria-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(caches)
	env := []string{"XDG_CACHE_HOME=" + caches, "CUDA_CACHE_PATH=" + filepath.Join(caches, "cuda")}

	var results []bench.Result
	for i, row := range rows {
		fmt.Fprintf(cmd.ErrOrStderr(), "[%d/%d] %s\n", i+1, len(rows), row.Name)
		result := bench.Result{Row: row}
		for _, c := range contestants {
			cell, err := o.measure(ctx, env, row, c.subject)
			if err != nil {
				return nil, err
			}
			result.Cells = append(result.Cells, cell)
		}
		results = append(results, result)
	}
	var platforms []bench.Platform
	for _, c := range contestants {
		platforms = append(platforms, bench.Platform{Name: c.Platform, Device: c.Device, Driver: c.Driver})
	}
	return bench.NewReport(platforms, results, o.Small), nil
}

// measure starts child processes until it has all of a cell's samples: one process, unless each gives only one.
func (o *benchOptions) measure(ctx context.Context, env []string, row bench.Row, subject string) (bench.Cell, error) {
	var samples []float64
	for {
		output, outcome, err := runSelf(ctx, o.timeout, env, "measure",
			"--rounds="+strconv.Itoa(o.Rounds), "--small="+strconv.FormatBool(o.Small), subject, row.Name)
		if err != nil {
			return bench.Cell{}, err
		}
		cells := answers[bench.Cell](output)
		if !outcome.OK() || len(cells) != 1 {
			return bench.Cell{Error: childFailure(outcome)}, nil
		}
		cell := cells[0]
		if len(cell.Samples) == 0 {
			return cell, nil
		}
		if samples = append(samples, cell.Samples...); len(samples) >= o.Rounds {
			cell.Samples = samples
			return cell, nil
		}
	}
}

func newMeasureCommand() *cobra.Command {
	var options bench.Options
	var library, device string
	cmd := &cobra.Command{
		Use:    "measure ROW",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			rows, err := bench.Rows(args)
			if err != nil {
				return err
			}
			if device != "" {
				return answer(cmd, bench.MeasureFloor(rows[0], options, device))
			}
			return answer(cmd, bench.Measure(rows[0], options, func() error { return useDriver(library) }))
		},
	}
	cmd.Flags().StringVar(&library, "library", "", "the OpenCL driver")
	cmd.Flags().StringVar(&device, "vulkan", "", "the device on which to use bare Vulkan instead")
	cmd.Flags().IntVar(&options.Rounds, "rounds", 1, "the number of samples")
	cmd.Flags().BoolVar(&options.Small, "small", false, "use the small sizes")
	return cmd
}
