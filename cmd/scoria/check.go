package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"scoria/internal/checklog"
	"scoria/internal/settings"
)

func init() { register(newCheckCommand) }

const (
	foundStatus      = 1
	incompleteStatus = 2
	// signalledStatus is added to the number of the signal that ended a program, as shells do.
	signalledStatus = 128

	checkPollInterval = 100 * time.Millisecond
)

type checkOptions struct {
	direct, json bool
	output       string
}

// checkReport is the result of a run.
type checkReport struct {
	checklog.Summary
	// ProgramStatus is the program's exit status.
	ProgramStatus int `json:"program_status"`
}

func newCheckCommand() *cobra.Command {
	var o checkOptions
	cmd := &cobra.Command{
		Use:   "check [flags] -- PROGRAM [ARGUMENT...]",
		Short: "Run a program with kernels that check themselves for bugs",
		Long: `Run a program as 'scoria run' does, with kernels that check themselves on the
real device. They report:

  accesses outside global, constant, local and private memory, and outside images
  data races in local and global memory
  reads of local memory that was never set
  barriers that not all work-items reach

Each place is reported once, on standard error, whichever thread or process meets it.

The exit status is 1 if there is a finding. Otherwise it is the program's own, or
2 if that is 0 but a kernel went unchecked or none ran.`,
		Example: `  scoria check -- python3 script.py
  scoria check --json --output findings.json -- ./tests`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return o.check(args) },
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().BoolVar(&o.direct, "direct", false, "stand in for libOpenCL.so even if there is a loader")
	cmd.Flags().BoolVar(&o.json, "json", false, "print the report as JSON; without --output, the program's own output goes to standard error")
	cmd.Flags().StringVarP(&o.output, "output", "o", "", "write the report to this `file`")
	return cmd
}

func (o *checkOptions) check(args []string) error {
	path, err := exec.LookPath(args[0])
	if err != nil {
		return err
	}
	if err := makeOnlyPlatform(o.direct); err != nil {
		return err
	}
	program := &exec.Cmd{Path: path, Args: args, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	out := os.Stderr
	switch {
	case o.output != "":
		if out, err = os.Create(o.output); err != nil {
			return err
		}
		defer func() { _ = out.Close() }()
	case o.json:
		out, program.Stdout = os.Stdout, os.Stderr
	}
	report, err := runChecked(program, func(f *checklog.Finding) {
		if !o.json {
			fmt.Fprintln(out, f)
		}
	})
	if err != nil {
		return err
	}
	if o.json {
		err = writeJSON(out, report)
	} else {
		_, err = io.WriteString(out, report.conclusion())
	}
	if status := report.status(); err == nil && status != 0 {
		return exitError(status)
	}
	return err
}

// runChecked runs a program to its end, and shows each finding as it comes.
func runChecked(program *exec.Cmd, show func(*checklog.Finding)) (*checkReport, error) {
	file, err := os.CreateTemp("", "scoria-check-")
	if err != nil {
		return nil, err
	}
	defer func() { _, _ = file.Close(), os.Remove(file.Name()) }()
	// The program may change its working directory, and TMPDIR may be relative.
	path, err := filepath.Abs(file.Name())
	if err != nil {
		return nil, err
	}
	program.Env = append(os.Environ(), settings.Check.Name+"="+path)

	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)
	if err := program.Start(); err != nil {
		return nil, err
	}
	ended := make(chan error, 1)
	go func() { ended <- program.Wait() }()

	reader, ticks := checklog.NewReader(file), time.Tick(checkPollInterval)
	var ending error
	for running := true; running; {
		select {
		case ending = <-ended:
			running = false
		case s := <-signals:
			// A terminal sends the other two to the program as well.
			if s == syscall.SIGTERM || s == syscall.SIGHUP {
				_ = program.Process.Signal(s) // It may just have ended.
			}
		case <-ticks:
		}
		// An error of reading comes again in the last round, if it lasts.
		var found []*checklog.Finding
		found, err = reader.Poll()
		for _, f := range found {
			show(f)
		}
	}
	if program.ProcessState == nil || err != nil {
		return nil, errors.Join(err, ending)
	}
	return &checkReport{reader.Summary(), shellStatus(program.ProcessState)}, nil
}

func shellStatus(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return signalledStatus + int(status.Signal())
	}
	return state.ExitCode()
}

func (r *checkReport) status() int {
	switch {
	case len(r.Findings) > 0:
		return foundStatus
	case r.ProgramStatus != 0:
		return r.ProgramStatus
	case len(r.Checked) == 0 || len(r.Unchecked) > 0 || r.Damaged > 0:
		return incompleteStatus
	}
	return 0
}

// conclusion returns what follows the findings: the notes, and last the count.
func (r *checkReport) conclusion() string {
	var text strings.Builder
	say := func(line string) { text.WriteString("scoria check: " + line + "\n") }
	for _, note := range r.Notes {
		say(note.String())
	}
	if len(r.Unchecked) > 0 {
		say("no checked launch of these kernels ended: " + strings.Join(r.Unchecked, ", "))
	}
	if r.Damaged > 0 {
		say("some reports were damaged; is the temporary folder full?")
	}
	if r.ProgramStatus != 0 {
		say(fmt.Sprintf("the program ended with status %d", r.ProgramStatus))
	}
	if len(r.Checked)+len(r.Unchecked) == 0 {
		say("no kernel ran on Scoria. If the program wants a GPU and the device is none, set " + settings.DeviceType.Name + "=gpu")
	}
	say(fmt.Sprintf("%s checked, %s%s", checklog.Count(len(r.Checked), "kernel"), checklog.Count(len(r.Findings), "finding"), r.byKind()))
	return text.String()
}

func (r *checkReport) byKind() string {
	counts := map[checklog.Kind]int{}
	for _, f := range r.Findings {
		counts[f.Kind]++
	}
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[kind], kind))
	}
	if parts == nil {
		return ""
	}
	return ": " + strings.Join(parts, ", ")
}
