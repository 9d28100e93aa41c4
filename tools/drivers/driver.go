package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"scoria/backend"
	"scoria/backend/vk"
	"scoria/internal/cache"
	"scoria/internal/settings"
	"scoria/tools/child"
	"scoria/tools/drivers/job"
)

// workerMemory is the most that a driver may use to compile a kernel.
const workerMemory = 6 << 30

// A driver makes pipelines for a gpu, in worker processes.
type driver struct {
	*gpu
	info   job.Device
	worker child.Spec
	folder string
	// results keeps what is known already. identity is all that a result depends on besides its job.
	results  *cache.Cache
	identity []byte
}

// The emulated Arm processor is one without pointer authentication, which Debian's code uses in every call and qemu does slowly.
var architectures = map[string]struct{ machine, linker, processor string }{
	"amd64": {"x86_64", "ld-linux-x86-64.so.2", "max"},
	"arm64": {"aarch64", "ld-linux-aarch64.so.1", "cortex-a72"},
}

// startDriver finds a gpu's driver in a folder that `make test-drivers` has filled, and asks it about its device.
func startDriver(ctx context.Context, g *gpu, folder, suite string, results *cache.Cache) (*driver, error) {
	program := filepath.Join(folder, "worker-"+g.architecture)
	executable, err := os.ReadFile(program)
	if err != nil {
		return nil, err
	}
	d := &driver{gpu: g, folder: folder, results: results}
	if d.worker, err = g.workerSpec(program, filepath.Join(folder, suite+"-"+g.architecture)); err != nil {
		return nil, err
	}
	description, outcome, err := d.runWorker(ctx)
	if err != nil {
		return nil, err
	}
	if !outcome.OK() {
		return nil, fmt.Errorf("the driver did not start: %s\n%s", outcome.Reason, outcome.Log)
	}
	d.identity = fmt.Appendf(nil, "%x %s", sha256.Sum256(executable), description)
	return d, json.Unmarshal(description, &d.info)
}

// workerSpec runs the worker under the root's own dynamic linker, since the root's C library is newer than the system's.
func (g *gpu) workerSpec(program, root string) (child.Spec, error) {
	manifests, _ := filepath.Glob(filepath.Join(root, "usr/share/vulkan/icd.d", g.icd+"_icd*.json"))
	if len(manifests) == 0 {
		return child.Spec{}, fmt.Errorf("%s has no such driver", root)
	}
	a := architectures[g.architecture]
	libraries := filepath.Join(root, "usr/lib", a.machine+"-linux-gnu")
	shim := filepath.Join(libraries, "lib"+g.shim+"_noop_drm_shim.so")
	args := []string{filepath.Join(libraries, a.linker), "--inhibit-cache", "--library-path", libraries, "--preload", shim, program}
	if g.architecture != runtime.GOARCH {
		args = slices.Insert(args, 0, "qemu-"+a.machine+"-static", "-cpu", a.processor)
	}
	env := []string{
		"VK_DRIVER_FILES=" + manifests[0], "VK_LOADER_LAYERS_DISABLE=~implicit~", "MESA_SHADER_CACHE_DISABLE=true",
		settings.Features.Name + "=" + g.features(), settings.Device.Name + "=",
	}
	// The user may choose another of the shim's devices.
	for _, assignment := range g.env {
		name, usual, _ := strings.Cut(assignment, "=")
		env = append(env, name+"="+cmp.Or(os.Getenv(name), usual))
	}
	return child.Spec{Args: args, Env: env, Memory: workerMemory}, nil
}

// features stands in for the probes, which read nothing back from a shim and so would find every fault.
func (g *gpu) features() string {
	switches := []string{"+" + vk.StatisticsFeature}
	for _, f := range vk.Features() {
		if f.Group == backend.Workaround && len(f.Probes) > 0 {
			switches = append(switches, "-"+f.Name)
		}
	}
	return strings.Join(append(switches, g.assumed, settings.Features.Get()), ",")
}

func (d *driver) runWorker(ctx context.Context, args ...string) ([]byte, child.Outcome, error) {
	var output bytes.Buffer
	spec := d.worker
	spec.Args, spec.Stdout = slices.Concat(spec.Args, args), &output
	outcome, err := child.Run(ctx, spec)
	return output.Bytes(), outcome, err
}

// compile returns a result for each job. Successes are remembered, so a later run does only what has changed.
func (d *driver) compile(ctx context.Context, jobs []job.Job) ([]job.Result, error) {
	results := make([]job.Result, len(jobs))
	keys := make([]cache.Key, len(jobs))
	var unknown []int
	var todo []job.Job
	for i, j := range jobs {
		keys[i] = cache.KeyOf(d.identity, toJSON(j))
		if known, ok := d.results.Get(keys[i]); !ok || json.Unmarshal(known, &results[i]) != nil {
			unknown, todo = append(unknown, i), append(todo, j)
		}
	}
	for len(todo) > 0 {
		done, err := d.compileUntilCrash(ctx, todo)
		for n, result := range done {
			results[unknown[n]] = result
			if result.Failure == "" {
				d.results.Put(keys[unknown[n]], toJSON(result))
			}
		}
		if err != nil {
			return nil, err
		}
		unknown, todo = unknown[len(done):], todo[len(done):]
	}
	return results, nil
}

func toJSON[T job.Job | job.Result](value T) []byte {
	text, _ := json.Marshal(value) // both are plain data
	return text
}

// compileUntilCrash gives jobs to one worker. If that ends early, the last result says how.
// After an interruption it returns what was done, with the error.
func (d *driver) compileUntilCrash(ctx context.Context, jobs []job.Job) ([]job.Result, error) {
	path, err := d.writeJobs(jobs)
	if err != nil {
		return nil, err
	}
	defer os.Remove(path)
	output, outcome, err := d.runWorker(ctx, "-patience", patience.String(), path)
	var results []job.Result
	for line := range bytes.Lines(output) {
		var result job.Result
		if err := json.Unmarshal(line, &result); err != nil {
			return nil, fmt.Errorf("the worker printed %q: %w", line, err)
		}
		results = append(results, result)
	}
	if err != nil || len(results) == len(jobs) {
		return results, err
	}
	kept, err := d.writeJobs(jobs[len(results):][:1])
	command := strings.Join(slices.Concat(d.worker.Env, d.worker.Args, []string{kept}), " ")
	return append(results, job.Result{Failure: describeCrash(outcome) + "\n    to repeat it: " + command}), err
}

func (d *driver) writeJobs(jobs []job.Job) (path string, err error) {
	file, err := os.CreateTemp(d.folder, "jobs-")
	if err != nil {
		return "", err
	}
	return file.Name(), errors.Join(gob.NewEncoder(file).Encode(jobs), file.Close())
}

// describeCrash leaves out the stacks that Go prints after a signal, which end where the driver begins.
func describeCrash(o child.Outcome) string {
	said, _, _ := strings.Cut(o.Log, "\nPC=")
	return fmt.Sprintf("the driver ended the process (%s): %q", o.Reason, strings.TrimSpace(said))
}
