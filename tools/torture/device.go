package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"scoria/tools/child"
	"scoria/tools/cl"
	"scoria/tools/icd"
)

const memoryLimit = 2 << 30

// The statuses that runtime/torture-start.h writes.
const (
	statusPassed = 1
	statusFailed = 2
)

// An outcome is what became of a program on the device.
type outcome struct {
	// Refusal is the first error of the build, and Failure any other trouble.
	Refusal, Failure string
	Status, Checksum uint32
}

const refusedPrefix = "refused: "

// problem returns "" if the program passed.
func (o *outcome) problem(checksum uint32) string {
	switch {
	case o.Refusal != "":
		return refusedPrefix + o.Refusal
	case o.Status == statusFailed:
		return "wrong: the program's own check failed"
	case o.Status != statusPassed, o.Checksum != checksum && o.Failure != "":
		return "did not finish: " + o.Failure
	case o.Checksum != checksum:
		return fmt.Sprintf("wrong: the checksum is %#x, and the host's %#x", o.Checksum, checksum)
	}
	return ""
}

// runOnDevice starts a worker, and another after each program that ends one.
func runOnDevice(ctx context.Context, programs []*program) (outcomes []outcome, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	report := filepath.Join(*folder, "worker.json")
	for len(outcomes) < len(programs) {
		args := []string{self, "-worker", report, "-folder", *folder, "-patience", patience.String()}
		for _, p := range programs[len(outcomes):] {
			args = append(args, p.file())
		}
		if err := os.RemoveAll(report); err != nil {
			return nil, err
		}
		env := append(icd.Only(*library), "SCORIA_CACHE_DIR=off", "MESA_SHADER_CACHE_DISABLE=true")
		ended, err := child.Run(ctx, child.Spec{Args: args, Env: env, Memory: memoryLimit})
		if err != nil {
			return nil, err
		}
		lines, err := os.ReadFile(report)
		if err != nil {
			return nil, fmt.Errorf("the worker did not start: %s\n%s", ended.Reason, ended.Log)
		}
		for line := range bytes.Lines(lines) {
			var o outcome
			if err := json.Unmarshal(line, &o); err != nil {
				return nil, err
			}
			outcomes = append(outcomes, o)
		}
		if len(outcomes) < len(programs) {
			outcomes = append(outcomes, outcome{Failure: ended.Reason + ": " + lastLine(ended.Log)})
		}
	}
	return outcomes, nil
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// work is the worker. It makes its report only once it has a device.
func work(report string, files []string) error {
	_, devices, err := cl.FirstPlatform()
	if err != nil {
		return err
	}
	device := devices[0]
	context, err := cl.CreateContext([]cl.Device{device})
	if err != nil {
		return err
	}
	out, err := os.Create(report)
	if err != nil {
		return err
	}
	for _, file := range files {
		watchdog := time.AfterFunc(*patience, func() { log.Fatalf("still running after %v", *patience) })
		var o outcome
		if err := o.run(context, device, file); err != nil {
			o.Failure = lastLine(err.Error())
		}
		watchdog.Stop()
		if err := json.NewEncoder(out).Encode(o); err != nil {
			return err
		}
	}
	return out.Close()
}

var firstError = regexp.MustCompile(`error: (.*)`)

func (o *outcome) run(context cl.Context, device cl.Device, file string) error {
	program, err := context.CreateProgram(`#include "` + file + `"`)
	if err != nil {
		return err
	}
	defer func() { _ = program.Release() }()
	if err := program.Build(`-cl-std=CL3.0 -w -I "` + runtimeFolder() + `"`); err != nil {
		if m := firstError.FindStringSubmatch(err.Error()); m != nil {
			o.Refusal = m[1]
		}
		return err
	}
	kernel, err := program.CreateKernel("torture")
	if err != nil {
		return err
	}
	defer func() { _ = kernel.Release() }()
	var words [2]uint32
	result, err := context.CreateBuffer(cl.MEM_COPY_HOST_PTR, len(cl.Bytes(words[:])), cl.Bytes(words[:]))
	if err != nil {
		return err
	}
	defer func() { _ = result.Release() }()
	if err := kernel.SetArgs(result); err != nil {
		return err
	}
	// exit and abort end in a trap, which fails the launch. The status says more.
	launchErr := onQueue(context, device, func(q cl.Queue) error { return q.Launch(kernel, cl.Global(1)) })
	if err := onQueue(context, device, func(q cl.Queue) error { return q.ReadBuffer(result, 0, cl.Bytes(words[:])) }); err != nil {
		return err
	}
	o.Status, o.Checksum = words[0], words[1]
	return launchErr
}

func onQueue(context cl.Context, device cl.Device, enqueue func(cl.Queue) error) error {
	queue, err := context.CreateQueue(device, 0)
	if err != nil {
		return err
	}
	defer func() { _ = queue.Release() }()
	if err := enqueue(queue); err != nil {
		return err
	}
	return queue.Finish()
}
