package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"scoria/backend/vk/profile"
	"scoria/conformance"
	"scoria/internal/settings"
	"scoria/tools/icd"
)

func init() { register(newConformanceCommand) }

// timeLimits holds each subset's default limit for one test.
var timeLimits = map[string]time.Duration{
	"images": 2 * time.Minute,
	"smoke":  time.Minute,
	"quick":  2 * time.Minute,
	"wimpy":  time.Hour,
	"full":   24 * time.Hour,
}

type conformanceOptions struct {
	reportOptions
	cts, piglitDir, driver, subset, shard string
	exclude                               []string
	piglit, list, restart, quiet          bool
	jobs, memoryMiB                       int
	timeout                               time.Duration
}

func newConformanceCommand() *cobra.Command {
	var o conformanceOptions
	cmd := &cobra.Command{
		Use:   "conformance [flags] [SUITE[/TEST]...]",
		Short: "Run the Khronos CTS or piglit",
		Long: `Run tests of the Khronos OpenCL CTS or of piglit, each in its own process.

Patterns choose among the subset's tests, and may use * and ?. The subsets are:
  images  a sample of the CTS's image suites, in the formats where devices differ
  smoke   a little of everything; about 2 minutes on lavapipe
  quick   most tests, without the slowest; under 20 minutes (the default)
  wimpy   every test, with the CTS's reduced inputs (the default with patterns)
  full    every test at full length

The results go to results.json, results.xml (JUnit) and results.html in the --out
folder. If a run is interrupted, the same command resumes it.

The exit status is 1 if a test fails, crashes or times out; with --expect or
--baseline, only if a test does not pass and was not expected to end as it did.`,
		Example: `  scoria conformance --cts ~/OpenCL-CTS/build --subset smoke
  scoria conformance --cts ~/OpenCL-CTS/build api 'basic/vload*'
  scoria conformance --piglit --baseline before/results.json
  scoria conformance --piglit --icd /etc/OpenCL/vendors/pocl.icd --out pocl`,
		RunE: o.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&o.cts, "cts", "", "run the CTS that is built in this `folder`")
	flags.BoolVar(&o.piglit, "piglit", false, "run piglit's cl profile")
	flags.StringVar(&o.piglitDir, "piglit-dir", conformance.DebianPiglit(), "piglit's `folder`")
	flags.StringVar(&o.driver, "icd", "", "test this driver, a library or an .icd `file`, in place of Scoria")
	flags.StringVar(&o.subset, "subset", "", "the subset's `name`: "+strings.Join(conformance.SubsetNames, ", "))
	flags.StringArrayVar(&o.exclude, "exclude", nil, "leave out the tests that match this `pattern`; may be repeated")
	flags.StringVar(&o.shard, "shard", "1/1", "run part `i/n` of the tests")
	flags.BoolVar(&o.list, "list", false, "print the chosen tests, and run none")
	flags.IntVarP(&o.jobs, "jobs", "j", runtime.NumCPU(), "tests to run at once")
	// The manual is read on other machines than the one that wrote it.
	flags.Lookup("jobs").DefValue = "one for each processor"
	flags.Lookup("piglit-dir").DefValue = "Debian's"
	flags.DurationVar(&o.timeout, "timeout", 0, "the time limit of one test (default 1m to 24h, by subset)")
	flags.IntVar(&o.memoryMiB, "memory", 8192, "the memory limit of one test, in `MiB`; 0 for none")
	flags.BoolVar(&o.restart, "restart", false, "discard an interrupted run")
	flags.BoolVarP(&o.quiet, "quiet", "q", false, "show no progress")
	o.addFlags(cmd, "scoria-results")
	cmd.AddCommand(newReportCommand())
	return cmd
}

func (o *conformanceOptions) run(cmd *cobra.Command, patterns []string) error {
	ctx, stop := interruptible(cmd)
	defer stop()
	if o.jobs < 1 || o.memoryMiB < 0 || o.timeout < 0 {
		return errors.New("--jobs must be positive, and --memory and --timeout must not be negative")
	}
	// A suite needs a libOpenCL.so even to list its tests, which needs no driver.
	library, missing := icd.Resolve(o.driver)
	if missing == nil {
		if err := icd.Setenv(standIn(library, false)); err != nil {
			return err
		}
	}
	tests, err := o.choose(ctx, patterns)
	if err != nil {
		return err
	}
	if o.list {
		return o.listTests(cmd, tests)
	}
	if err := cmp.Or(o.loadExpectations(), missing); err != nil {
		return err
	}
	devices, err := identify(ctx, library)
	if err != nil {
		return err
	}
	tests = conformance.ForDevice(tests, strings.Fields(devices[0].Extensions))
	journal, err := conformance.OpenJournal(o.out, o.setup(library, devices[0]), o.restart)
	if err != nil {
		return err
	}
	defer journal.Close()
	run, err := o.runTests(ctx, cmd, tests, library, journal)
	if err != nil {
		return err
	}
	if err := o.save(run); err != nil {
		return err
	}
	if run.NotRun > 0 {
		defer fmt.Fprintln(cmd.ErrOrStderr(), "The same command resumes this run.")
	} else if err := journal.Finish(); err != nil {
		return err
	}
	return o.print(cmd, run)
}

func (o *conformanceOptions) choose(ctx context.Context, patterns []string) ([]conformance.Test, error) {
	switch {
	case o.subset != "":
	case len(patterns) > 0:
		o.subset = "wimpy"
	default:
		o.subset = "quick"
	}
	subset, err := conformance.LoadSubset(o.subset)
	if err != nil {
		return nil, err
	}
	tests, err := o.discover(ctx)
	if err != nil {
		return nil, err
	}
	if tests, err = conformance.Filter(subset.Apply(tests), patterns, o.exclude); err != nil {
		return nil, fmt.Errorf("in the %s subset, %w", o.subset, err)
	}
	if tests, err = conformance.Shard(tests, o.shard); err == nil && len(tests) == 0 {
		err = fmt.Errorf("no test of the %s subset is left to run", o.subset)
	}
	return tests, err
}

func (o *conformanceOptions) discover(ctx context.Context) (tests []conformance.Test, err error) {
	if o.cts == "" && !o.piglit {
		return nil, errors.New("say what to run: --cts FOLDER, --piglit or both")
	}
	if o.cts != "" {
		if tests, err = conformance.FindCTS(ctx, o.cts); err != nil {
			return nil, err
		}
	}
	if !o.piglit {
		return tests, nil
	}
	more, err := conformance.FindPiglit(o.piglitDir)
	return append(tests, more...), err
}

func (o *conformanceOptions) listTests(cmd *cobra.Command, tests []conformance.Test) error {
	ids := make([]string, len(tests))
	for i, t := range tests {
		ids[i] = t.ID()
	}
	if o.json {
		return writeJSON(cmd.OutOrStdout(), ids)
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), strings.Join(ids, "\n"))
	return err
}

func (o *conformanceOptions) setup(library string, device identity) conformance.Setup {
	setup := conformance.Setup{
		Platform: device.Platform, Device: device.Device, Driver: device.Driver,
		Settings: conformance.Quote(activeSettings()...),
	}
	// An .icd file may give a bare name, which only the dynamic linker can find.
	if code, err := os.ReadFile(library); err == nil {
		setup.Build = fmt.Sprintf("%.8x", sha256.Sum256(code))
	}
	if file := profileFile(); file != "" {
		// The library has just read the file, so it is a report of a bounded size.
		if report, err := os.ReadFile(file); err == nil {
			setup.Settings += fmt.Sprintf(" (report %.8x)", sha256.Sum256(report))
		}
	}
	if o.cts != "" {
		setup.CTSCommit = conformance.CTSCommit(o.cts)
	}
	return setup
}

// profileFile returns the file that the profile setting names, if any, by a path that holds in each test's own folder.
func profileFile() string {
	name := settings.Profile.Get()
	if name == "" || profile.IsBuiltIn(name) {
		return ""
	}
	path, err := filepath.Abs(name)
	if err != nil {
		return name
	}
	return path
}

// activeSettings returns "NAME=value" for each of the driver's settings that has a value.
func activeSettings() []string {
	var variables []string
	for _, setting := range settings.All() {
		value := setting.Get()
		if setting == settings.Profile {
			value = cmp.Or(profileFile(), value)
		}
		if value != "" {
			variables = append(variables, setting.Name+"="+value)
		}
	}
	return variables
}

func (o *conformanceOptions) runTests(ctx context.Context, cmd *cobra.Command, tests []conformance.Test,
	library string, journal *conformance.Journal,
) (*conformance.Run, error) {
	runner := conformance.Runner{
		Env:     append(icd.Only(library), activeSettings()...),
		Jobs:    o.jobs,
		Timeout: cmp.Or(o.timeout, timeLimits[o.subset]),
		Memory:  int64(o.memoryMiB) << 20,
	}
	if drivers := os.Getenv("VK_DRIVER_FILES"); drivers != "" {
		runner.Env = append(runner.Env, "VK_DRIVER_FILES="+drivers)
	}
	pending := len(runner.Pending(tests, journal))
	if pending < len(tests) {
		fmt.Fprintf(cmd.ErrOrStderr(), "Resuming: %d of %d tests are done.\n", len(tests)-pending, len(tests))
	}
	if !o.quiet && pending > 0 {
		var finish func()
		runner.Progress, finish = newProgress(cmd.ErrOrStderr(), pending)
		defer finish()
	}
	run, err := runner.Run(ctx, tests, journal)
	if err != nil {
		return nil, err
	}
	run.Commands = []string{filepath.Base(os.Args[0]) + " " + conformance.Quote(os.Args[1:]...)}
	return run, nil
}
