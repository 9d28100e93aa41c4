// Scoria is the command-line tool of the Scoria OpenCL driver.
//
// Each command lives in a file of its own, whose init function passes its constructor to register.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"scoria/internal/version"
)

// errReported ends a command that has already said what went wrong.
var errReported = errors.New("failure")

// exitError is errReported with an exit status of its own.
type exitError int

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

var commands []func() *cobra.Command

// register adds a command to the tool.
func register(newCommand func() *cobra.Command) { commands = append(commands, newCommand) }

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "scoria",
		Short:         "Inspect, test and measure OpenCL on Vulkan",
		Version:       version.Number,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see '%s --help')", err, cmd.CommandPath())
	})
	for _, newCommand := range commands {
		root.AddCommand(newCommand())
	}
	return root
}

// writeJSON prints a report for --json.
func writeJSON[T any](w io.Writer, report T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}

func main() {
	err := newRoot().ExecuteContext(context.Background())
	if err == nil {
		return
	}
	if status, ok := errors.AsType[exitError](err); ok {
		os.Exit(int(status))
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(os.Stderr, "scoria:", err)
	}
	os.Exit(1)
}
