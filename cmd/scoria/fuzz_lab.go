package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"scoria/internal/settings"
	"scoria/tools/fuzz"
	"scoria/tools/icd"
)

func init() { register(newTrialCommand) }

// labFlags are the flags that scoria fuzz and scoria reduce share.
type labFlags struct {
	output, against                     string
	device, compiler, profile, features string
	noWorkarounds, compileOnly, asJSON  bool
	jobs                                int
	memory                              int64
	timeout, shrinkTime                 time.Duration
}

func (f *labFlags) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&f.output, "output", "o", "findings", "the `folder` in which each finding gets one")
	flags.StringVar(&f.device, "device", "0", "the device: an index, or part of its name or its driver's")
	flags.StringVar(&f.compiler, "compiler", "", "as "+settings.Compiler.Name)
	flags.StringVar(&f.profile, "profile", "", "as "+settings.Profile.Name)
	flags.StringVar(&f.features, "features", "", "switches to add to "+settings.Features.Name)
	flags.BoolVar(&f.noWorkarounds, "no-workarounds", false, "switch Scoria's workarounds off, to test the driver alone")
	flags.BoolVar(&f.compileOnly, "compile-only", false, "have the driver compile each kernel, and run none")
	flags.StringVar(&f.against, "against", "", "also ask this `driver`: an OpenCL library or .icd file, or a Vulkan driver's .json file")
	flags.IntVarP(&f.jobs, "jobs", "j", 0, "how many children run at once (default: half the processors, at most 8)")
	flags.DurationVar(&f.timeout, "timeout", time.Minute, "the time after which a child has hung")
	flags.Int64Var(&f.memory, "memory", 4096, "the most memory that a child may use, in `MiB`")
	flags.DurationVar(&f.shrinkTime, "shrink-time", 5*time.Minute, "how long to shrink a finding; 0 leaves it as it is")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
}

// inSession opens the device for some work, whose context ends on Ctrl-C.
func (f *labFlags) inSession(cmd *cobra.Command, wrapper []string, progress *fuzzProgress, work func(context.Context, *fuzz.Session) error) error {
	ctx, stop := interruptible(cmd)
	defer stop()
	options, err := f.options(ctx, wrapper)
	if err != nil {
		return err
	}
	options.Shrinking = progress.shrinking
	if options.Lab.Dir, err = os.MkdirTemp("", "scoria-fuzz-"); err != nil {
		return err
	}
	defer os.RemoveAll(options.Lab.Dir)
	session, err := fuzz.Open(ctx, options)
	if err != nil {
		return err
	}
	return work(ctx, session)
}

func (f *labFlags) options(ctx context.Context, wrapper []string) (o fuzz.Options, err error) {
	const mostJobs, mostMemory = 8, 1 << 30
	if f.jobs < 0 || f.shrinkTime < 0 || f.timeout <= 0 || f.memory <= 0 || f.memory > mostMemory {
		return o, errors.New("--timeout and --memory must be positive, and --jobs and --shrink-time cannot be negative")
	}
	if err := checkFolder(f.output); err != nil {
		return o, err
	}
	self, err := os.Executable()
	if err != nil {
		return o, err
	}
	o = fuzz.Options{Folder: f.output, Jobs: f.jobs, ShrinkTime: f.shrinkTime}
	o.Lab = &fuzz.Lab{Command: slices.Concat(wrapper, []string{self, "trial"}), Timeout: f.timeout, Memory: f.memory << 20}
	if o.Jobs == 0 {
		o.Jobs = min(max(runtime.NumCPU()/2, 1), mostJobs)
	}
	if o.Setup, err = f.setup(); err != nil || f.against == "" {
		return o, err
	}
	o.Against, err = f.witness(ctx, o.Setup.Library)
	return o, err
}

// checkFolder finds out before a long search that its findings could not be saved.
func checkFolder(path string) error {
	for ; ; path = filepath.Dir(path) {
		if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) || path == filepath.Dir(path) {
			break
		}
	}
	trial, err := os.MkdirTemp(path, ".scoria-")
	if err != nil {
		return fmt.Errorf("findings cannot be saved: %w", err)
	}
	return os.Remove(trial)
}

func (f *labFlags) setup() (s fuzz.Setup, err error) {
	s = fuzz.Setup{Device: f.device, CompileOnly: f.compileOnly}
	if f.noWorkarounds {
		s.Switches = append(s.Switches, "-workarounds")
	}
	for _, item := range settings.Switches(f.features) {
		s.Switches = append(s.Switches, item.Text)
	}
	if f.profile != "" {
		s.Env = append(s.Env, settings.Profile.Name+"="+f.profile)
	}
	if f.compiler != "" {
		if !slices.Contains(settings.Compiler.Choices, f.compiler) {
			return s, fmt.Errorf("--compiler %q is not one of %s", f.compiler, strings.Join(settings.Compiler.Choices, ", "))
		}
		s.Env = append(s.Env, settings.Compiler.Name+"="+f.compiler)
	}
	s.Library, err = icd.Scoria()
	return s, err
}

// witness returns the first device of the driver that --against names.
func (f *labFlags) witness(ctx context.Context, scoria string) (*fuzz.Witness, error) {
	w := &fuzz.Witness{Name: filepath.Base(f.against), Setup: fuzz.Setup{Library: scoria, Device: "0"}}
	if filepath.Ext(f.against) == ".json" {
		_, err := os.Stat(f.against)
		w.Setup.Env = []string{"VK_DRIVER_FILES=" + f.against, "VK_ICD_FILENAMES=" + f.against, settings.Device.Name + "="}
		w.Name = "Scoria on " + w.Name
		return w, err
	}
	library, err := icd.Resolve(f.against)
	if err != nil {
		return nil, err
	}
	devices, err := identify(ctx, library)
	if err != nil {
		return nil, err
	}
	w.Name, w.Setup.Library = devices[0].Platform, library
	return w, nil
}

func newTrialCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "trial FOLDER",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE:   func(cmd *cobra.Command, args []string) error { return fuzz.Serve(cmd.Context(), args[0], openDevice) },
	}
}
