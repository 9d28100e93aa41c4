package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"scoria/compiler/pipeline"
	"scoria/internal/capture"
	"scoria/internal/settings"
	"scoria/tools/cl"
	"scoria/tools/doctor"
	"scoria/tools/icd"
	"scoria/tools/replay"
)

func init() {
	register(newReplayCommand)
	register(newRerunCommand)
}

const compileEarly = "compile-early"

// A replayer runs one capture in child processes.
type replayer struct {
	file, library, device       string
	compiler, profile, features string
	options                     replay.OptionChange
	show                        int
	timeout                     time.Duration
}

func newReplayCommand() *cobra.Command {
	var r replayer
	var asJSON, bisect bool
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Run a captured launch again, and show where its result differs",
		Long: `Run a launch that SCORIA_CAPTURE saved, in a child process, and show the first values
that differ from the captured result. The replay has the settings of the flags and of
the environment, not those of the capture. It has the captured build options, except
those that the device refuses.

The exit status is 1 if the replay differs or fails.`,
		Example: `  scoria replay blur-1.capture --profile adreno6xx
  scoria replay blur-1.capture --icd /etc/OpenCL/vendors/pocl.icd
  scoria replay blur-1.capture --drop-option=-cl-fast-relaxed-math
  scoria replay blur-1.capture --bisect`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			r.file = args[0]
			report, err := r.report(cmd.Context(), bisect, cmd.ErrOrStderr())
			switch {
			case err != nil:
			case asJSON:
				err = writeJSON(cmd.OutOrStdout(), report)
			default:
				err = report.WriteText(cmd.OutOrStdout())
			}
			if err == nil && !report.Matches() {
				err = errReported
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&r.library, "icd", "", "another OpenCL driver: its library or .icd file")
	flags.StringVar(&r.device, "device", "0", "the device: an index, or part of its name or its driver's")
	flags.StringVar(&r.compiler, "compiler", "", "as "+settings.Compiler.Name)
	flags.StringVar(&r.profile, "profile", "", "as "+settings.Profile.Name)
	flags.StringVar(&r.features, "features", "", "switches to add to "+settings.Features.Name)
	addOptionFlags(cmd, &r.options)
	flags.IntVar(&r.show, "show", 8, "how many differing values to show for each argument")
	flags.DurationVar(&r.timeout, "timeout", time.Minute, "the time after which a replay has failed")
	flags.BoolVar(&bisect, "bisect", false, "find the features and optional passes that change the result")
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	cmd.MarkFlagsMutuallyExclusive("icd", "bisect")
	return cmd
}

func addOptionFlags(cmd *cobra.Command, change *replay.OptionChange) {
	cmd.Flags().StringVar(&change.Add, "add-options", "", "build `options` to add to the captured ones")
	cmd.Flags().StringArrayVar(&change.Drop, "drop-option", nil, "a captured build `option` to leave out; a final * matches any ending")
}

// report replays the capture. What the first replay prints goes to messages.
func (r *replayer) report(ctx context.Context, bisect bool, messages io.Writer) (*replay.Report, error) {
	c, err := capture.Load(r.file)
	if err != nil {
		return nil, err
	}
	if err := r.configure(); err != nil {
		return nil, err
	}
	index, id, err := r.findDevice(ctx)
	if err != nil {
		return nil, err
	}
	report := &replay.Report{
		Format: replay.FormatVersion, Kernel: c.Kernel, Launch: c.Launch, Compared: c.Finished,
		CapturedOn: c.Device, ReplayedOn: fmt.Sprintf("%s; %s %s", id.Device, id.Platform, id.Driver),
	}
	if report.Result, err = r.try(ctx, index, nil, messages); err != nil || !bisect {
		return report, err
	}
	search := replay.Search{
		Captured: c.Device.Features, Baseline: report.Result,
		Try: func(switches []string) (replay.Result, error) { return r.try(ctx, index, switches, io.Discard) },
	}
	if search.Current, err = switchStates(ctx, index); err != nil {
		return nil, err
	}
	findings, err := search.Bisect()
	report.Findings = append([]replay.Finding{}, findings...)
	return report, err
}

// configure turns the flags into the environment that children inherit.
func (r *replayer) configure() (err error) {
	if r.library, err = icd.Resolve(r.library); err != nil {
		return err
	}
	// With early compilation, the time that a pipeline takes decides which one a launch gets.
	env := []string{settings.Capture.Name + "=", withSwitches("-"+compileEarly, r.features)}
	for setting, value := range map[*settings.Setting]string{settings.Compiler: r.compiler, settings.Profile: r.profile} {
		if value != "" {
			env = append(env, setting.Name+"="+value)
		}
	}
	if err := icd.Setenv(env); err != nil {
		return err
	}
	_, err = settings.Compiler.Choice()
	return err
}

// withSwitches returns SCORIA_FEATURES with more at its end, where they win.
func withSwitches(switches ...string) string {
	return settings.Features.Name + "=" + strings.Trim(settings.Features.Get()+","+strings.Join(switches, ","), ",")
}

func (r *replayer) findDevice(ctx context.Context) (int, identity, error) {
	devices, err := identify(ctx, r.library)
	if err != nil {
		return 0, identity{}, err
	}
	index, err := strconv.Atoi(r.device)
	if err != nil {
		index = slices.IndexFunc(devices, func(id identity) bool {
			// Under a profile, only the driver's name tells the real devices apart.
			return strings.Contains(strings.ToLower(id.Device+"\n"+id.Driver), strings.ToLower(r.device))
		})
	}
	if index < 0 || index >= len(devices) {
		return 0, identity{}, fmt.Errorf("there is no device %q; 'scoria info' lists them", r.device)
	}
	return index, devices[index], nil
}

// try replays once. A child that crashes or hangs is a result, not an error.
func (r *replayer) try(ctx context.Context, device int, switches []string, messages io.Writer) (replay.Result, error) {
	args := []string{"rerun", "--library", r.library, "--device", strconv.Itoa(device), "--show", strconv.Itoa(r.show), "--add-options", r.options.Add}
	for _, option := range r.options.Drop {
		args = append(args, "--drop-option", option)
	}
	output, outcome, err := runSelf(ctx, r.timeout, []string{withSwitches(switches...)}, append(args, "--", r.file)...)
	if err != nil {
		return replay.Result{}, err
	}
	printed, _, _ := strings.Cut(string(output), "\n"+answerMark)
	fmt.Fprint(messages, printed, outcome.Log)
	if results := answers[replay.Result](output); outcome.OK() && len(results) > 0 {
		return results[len(results)-1], nil
	}
	return replay.Result{Failure: childFailure(outcome)}, nil
}

// switchStates returns whether each feature and optional pass is on.
func switchStates(ctx context.Context, device int) (map[string]bool, error) {
	devices, err := ask[doctor.Device](ctx, "survey")
	if err != nil {
		return nil, err
	}
	if device >= len(devices) {
		return nil, errors.New("the library lists more devices than Vulkan has")
	}
	states := map[string]bool{}
	for _, s := range devices[device].Switches {
		states[s.Name] = s.On
	}
	// It only watches.
	delete(states, "validation")
	delete(states, compileEarly)
	off := map[string]bool{}
	for _, s := range settings.Switches(settings.Features.Get()) {
		off[s.Name] = !s.On
	}
	for _, pass := range pipeline.OptionalPasses() {
		states["pass-"+pass] = !off["pass-"+pass]
	}
	return states, nil
}

func newRerunCommand() *cobra.Command {
	var library string
	var device, show int
	var change replay.OptionChange
	cmd := &cobra.Command{
		Use:    "rerun FILE",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := capture.Load(args[0])
			if err != nil {
				return err
			}
			target, err := openDevice(library, device)
			if err != nil {
				return answer(cmd, replay.Result{Failure: err.Error()})
			}
			results, refusals, err := replay.RunChanged(c, target, change)
			if err != nil {
				return answer(cmd, replay.Result{Failure: err.Error(), Refusals: refusals})
			}
			result := replay.Compare(c, results, show)
			result.Refusals = refusals
			return answer(cmd, result)
		},
	}
	cmd.Flags().StringVar(&library, "library", "", "the OpenCL driver")
	cmd.Flags().IntVar(&device, "device", 0, "the device's index")
	cmd.Flags().IntVar(&show, "show", 0, "how many differing values to send")
	addOptionFlags(cmd, &change)
	return cmd
}

func openDevice(library string, index int) (cl.Device, error) {
	_, devices, err := openDriver(library)
	if err != nil {
		return 0, err
	}
	if index < 0 || index >= len(devices) {
		return 0, fmt.Errorf("there is no device %d", index)
	}
	return devices[index], nil
}
