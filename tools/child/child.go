// Package child runs a program that may crash, hang, swell or flood its output, and says which it did.
package child

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A Spec says what to run, and within which limits. A zero limit is no limit.
type Spec struct {
	Args    []string
	Dir     string
	Env     []string  // added to this process's environment
	Stdout  io.Writer // if nil, standard output joins standard error in the log
	Timeout time.Duration
	Memory  int64 // resident bytes of the process and its descendants
}

// An Ending is the way in which a process ended.
type Ending int

// The endings.
const (
	Exited Ending = iota
	Signaled
	TimedOut
	OutOfMemory
)

// An Outcome is what became of a process.
type Outcome struct {
	Ending  Ending
	Code    int    // the exit status, if it Exited
	Reason  string // the ending as a phrase
	Log     string // the beginning and the end of the output
	Elapsed time.Duration
	CPU     time.Duration // of all threads, which says more than Elapsed on a busy machine
}

// OK reports whether the process exited with status 0.
func (o Outcome) OK() bool { return o.Ending == Exited && o.Code == 0 }

var (
	errTime   = errors.New("time limit")
	errMemory = errors.New("memory limit")
)

// Run runs a process to its end, then kills what it left running.
// It returns an error only if the process could not start, or if ctx ended first.
func Run(ctx context.Context, spec Spec) (Outcome, error) {
	limited, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var log clippedLog
	cmd := exec.CommandContext(limited, spec.Args[0], spec.Args[1:]...)
	cmd.Dir, cmd.Env = spec.Dir, append(os.Environ(), spec.Env...)
	cmd.Stdout, cmd.Stderr = &log, &log
	if spec.Stdout != nil {
		cmd.Stdout = spec.Stdout
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	cmd.WaitDelay = time.Second // for a descendant that left the group with the pipe open

	start := time.Now()
	if err := cmd.Start(); err != nil {
		return Outcome{}, err
	}
	if spec.Timeout > 0 {
		defer time.AfterFunc(spec.Timeout, func() { stop(errTime) }).Stop()
	}
	if spec.Memory > 0 {
		go watchMemory(limited, cmd.Process.Pid, spec.Memory, func() { stop(errMemory) })
	}
	killGroupAtExit(cmd.Process.Pid)
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return Outcome{}, err
	}
	if ctx.Err() != nil {
		return Outcome{}, context.Cause(ctx)
	}
	outcome := spec.classify(cmd.ProcessState.Sys().(syscall.WaitStatus), context.Cause(limited))
	outcome.Log, outcome.Elapsed = log.String(), time.Since(start)
	outcome.CPU = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return outcome, nil
}

// killGroupAtExit waits for pid without reaping it, so that the group's id cannot have been reused.
func killGroupAtExit(pid int) {
	var info unix.Siginfo
	err := error(unix.EINTR)
	for errors.Is(err, unix.EINTR) {
		err = unix.Waitid(unix.P_PID, pid, &info, unix.WEXITED|unix.WNOWAIT, nil)
	}
	if err == nil {
		_ = unix.Kill(-pid, unix.SIGKILL) // fails only if the group is empty
	}
}

func (spec Spec) classify(status syscall.WaitStatus, cause error) Outcome {
	switch {
	case status.Exited():
		return Outcome{Ending: Exited, Code: status.ExitStatus(), Reason: fmt.Sprintf("exit status %d", status.ExitStatus())}
	case errors.Is(cause, errTime):
		return Outcome{Ending: TimedOut, Reason: fmt.Sprintf("still running after %v", spec.Timeout)}
	case errors.Is(cause, errMemory):
		return Outcome{Ending: OutOfMemory, Reason: fmt.Sprintf("used more than %d MiB of memory", spec.Memory>>20)}
	}
	return Outcome{Ending: Signaled, Reason: "killed by " + unix.SignalName(status.Signal())}
}
