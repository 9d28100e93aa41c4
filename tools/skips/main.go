// Skips runs `go test -json`, prints what plain `go test` would, and fails if a
// test skips that a list does not expect to. CI runs its tests through it.
// The list goes by configuration, which is SCORIA_PROFILE and SCORIA_FEATURES joined, or "default".
//
// Usage: skips LIST COMMAND [ARGUMENT...]
package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: skips LIST COMMAND [ARGUMENT...]")
	}
	configuration := cmp.Or(os.Getenv("SCORIA_PROFILE")+os.Getenv("SCORIA_FEATURES"), "default")
	if err := run(os.Args[1], configuration, os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func run(listPath, configuration string, command []string) error {
	text, err := os.ReadFile(listPath)
	if err != nil {
		return err
	}
	expected, err := parseList(string(text), configuration)
	if err != nil {
		return fmt.Errorf("%s: %w", listPath, err)
	}

	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stderr = os.Stderr
	events, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	skips, readErr := readEvents(events, os.Stdout)
	// If reading stopped early, the command must not wait for room in the pipe.
	_ = events.Close()
	problems := []error{readErr, cmd.Wait()}

	for _, s := range skips {
		if !expected.covers(s) {
			problems = append(problems, fmt.Errorf("%s does not expect this skip in %q: %s %s\n%s", listPath, configuration, s.pkg, s.test, s.output))
		}
	}
	return errors.Join(problems...)
}
