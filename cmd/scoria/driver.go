package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"scoria/internal/settings"
	"scoria/tools/child"
	"scoria/tools/cl"
	"scoria/tools/icd"
)

// platformName returns what Scoria's platform is called.
func platformName() string { return cmp.Or(settings.PlatformName.Get(), "Scoria") }

// useDriver makes this process see only library: through the loader, or directly if there is none.
func useDriver(library string) error {
	if err := icd.Setenv(icd.Only(library)); err != nil {
		return err
	}
	if openLoader() {
		return nil
	}
	return cl.Load(library)
}

// openLoader reports whether the system has a loader. What Android has by that name is a vendor's driver.
func openLoader() bool { return runtime.GOOS != "android" && cl.Load(cl.SystemLoader) == nil }

// openDriver is useDriver, and returns the platform with its one or more devices.
func openDriver(library string) (cl.Platform, []cl.Device, error) {
	if err := useDriver(library); err != nil {
		return 0, nil, err
	}
	return cl.FirstPlatform()
}

// interruptible returns a context that ends on Ctrl-C or a request to terminate, for commands that clean up.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// runSelf runs this tool in a child process, where a driver can crash without taking the report with it.
func runSelf(ctx context.Context, limit time.Duration, env []string, args ...string) ([]byte, child.Outcome, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, child.Outcome{}, err
	}
	var output bytes.Buffer
	outcome, err := child.Run(ctx, child.Spec{Args: append([]string{self}, args...), Env: env, Stdout: &output, Timeout: limit})
	return output.Bytes(), outcome, err
}

// answerMark begins each line of a child's output that is meant for its parent, since drivers print too.
const answerMark = "scoria-answer: "

// answer sends a value to the parent process.
func answer[T any](cmd *cobra.Command, value T) error {
	data, err := json.Marshal(value)
	if err == nil {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "\n%s%s\n", answerMark, data)
	}
	return err
}

// answers returns the values that a child sent.
func answers[T any](output []byte) []T {
	var values []T
	for line := range bytes.Lines(output) {
		var value T
		if data, ok := bytes.CutPrefix(line, []byte(answerMark)); ok && json.Unmarshal(data, &value) == nil {
			values = append(values, value)
		}
	}
	return values
}

// childFailure says in a line why a child gave no answer.
func childFailure(outcome child.Outcome) string {
	first, _, _ := strings.Cut(strings.TrimSpace(outcome.Log), "\n")
	if message, ok := strings.CutPrefix(first, "scoria: "); ok && outcome.Code == 1 {
		return message
	}
	return strings.TrimSuffix(outcome.Reason+": "+first, ": ")
}

// ask runs a hidden command that gives one or more answers. A child that gives none is a failure,
// as is one that dies after answering.
func ask[T any](ctx context.Context, args ...string) ([]T, error) {
	return askWithin[T](ctx, usualPatience, args...)
}

const usualPatience = time.Minute

func askWithin[T any](ctx context.Context, patience time.Duration, args ...string) ([]T, error) {
	output, outcome, err := runSelf(ctx, patience, nil, args...)
	if err != nil {
		return nil, err
	}
	if values := answers[T](output); outcome.OK() && len(values) > 0 {
		return values, nil
	}
	return nil, errors.New(childFailure(outcome))
}

// An identity names a device.
type identity struct {
	Platform string `json:"platform"`
	Device   string `json:"device"`
	Driver   string `json:"driver"`
	CPU      bool   `json:"cpu"`
	// Extensions is a list with spaces between the names.
	Extensions string `json:"extensions"`
}

// identify returns the devices of a driver, of which there is at least one.
func identify(ctx context.Context, library string) ([]identity, error) {
	devices, err := ask[identity](ctx, "identify", library)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", library, err)
	}
	return devices, nil
}

func init() { register(newIdentifyCommand) }

func newIdentifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "identify LIBRARY",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			platform, devices, err := openDriver(args[0])
			if err != nil {
				return err
			}
			for _, device := range devices {
				id, err := identityOf(platform, device)
				if err != nil {
					return err
				}
				if err := answer(cmd, id); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

func identityOf(platform cl.Platform, device cl.Device) (id identity, err error) {
	if id.Platform, err = cl.InfoString(platform, cl.PLATFORM_NAME); err != nil {
		return id, err
	}
	if id.Device, err = cl.InfoString(device, cl.DEVICE_NAME); err != nil {
		return id, err
	}
	kind, err := cl.Info[uint64](device, cl.DEVICE_TYPE)
	if err != nil {
		return id, err
	}
	if id.Extensions, err = cl.InfoString(device, cl.DEVICE_EXTENSIONS); err != nil {
		return id, err
	}
	id.CPU = kind&cl.DEVICE_TYPE_CPU != 0
	id.Driver, err = cl.InfoString(device, cl.DRIVER_VERSION)
	return id, err
}
