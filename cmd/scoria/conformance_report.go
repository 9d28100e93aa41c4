package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"scoria/conformance"
)

// reportOptions say how to judge a run and where to put it.
type reportOptions struct {
	expect, baseline, out string
	json                  bool
	expectations          *conformance.Expectations
}

func (o *reportOptions) addFlags(cmd *cobra.Command, defaultOut string) {
	flags := cmd.Flags()
	flags.StringVar(&o.expect, "expect", "", "compare with this `file` of expectations")
	flags.StringVar(&o.baseline, "baseline", "", "compare with an earlier run's results.json `file`")
	flags.StringVarP(&o.out, "out", "o", defaultOut, "the `folder` for the result files")
	flags.BoolVar(&o.json, "json", false, "print JSON in place of the summary")
	cmd.MarkFlagsMutuallyExclusive("expect", "baseline")
}

func (o *reportOptions) loadExpectations() (err error) {
	if o.expect != "" {
		o.expectations, err = conformance.ReadExpectations(o.expect)
	}
	if o.baseline != "" {
		var earlier *conformance.Run
		if earlier, err = conformance.ReadRun(o.baseline); err == nil {
			o.expectations = conformance.Baseline(earlier)
		}
	}
	return err
}

// save judges the run, and writes its files if there is a folder for them.
func (o *reportOptions) save(run *conformance.Run) error {
	run.Judge(o.expectations)
	if o.out == "" {
		return nil
	}
	return run.Save(o.out)
}

// print shows the run, and returns an error unless it succeeded.
func (o *reportOptions) print(cmd *cobra.Command, run *conformance.Run) error {
	if o.json {
		if err := run.WriteJSON(cmd.OutOrStdout()); err != nil {
			return err
		}
	} else {
		run.WriteSummary(cmd.OutOrStdout())
		if o.out != "" {
			fmt.Fprintf(cmd.OutOrStdout(), "Logs and commands: %s\n", filepath.Join(o.out, "results.html"))
		}
	}
	if !run.OK() {
		return errReported
	}
	return nil
}

func newReportCommand() *cobra.Command {
	var o reportOptions
	var update bool
	cmd := &cobra.Command{
		Use:   "report RESULTS.json...",
		Short: "Merge, compare or print saved results",
		Example: `  scoria conformance report shard1/results.json shard2/results.json --out merged
  scoria conformance report after/results.json --baseline before/results.json
  scoria conformance report --update all/results.json retried/results.json --out all`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := o.loadExpectations(); err != nil {
				return err
			}
			run, err := conformance.ReadRuns(paths, update)
			if err != nil {
				return err
			}
			if err := o.save(run); err != nil {
				return err
			}
			return o.print(cmd, run)
		},
	}
	cmd.Flags().BoolVar(&update, "update", false, "let later files repeat tests and be of other builds; the latest result counts")
	o.addFlags(cmd, "")
	return cmd
}
