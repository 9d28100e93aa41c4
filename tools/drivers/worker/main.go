// The worker of the drivers tool is the process in which a driver is loaded, and may crash. It holds
// no compiler, so that only the driver's own work is slowed where it has to be emulated.
//
// With no argument it prints a job.Device as JSON. With a file of jobs it does them in order.
package main

import (
	"encoding/gob"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"time"

	"scoria/backend"
	"scoria/backend/vk"
	"scoria/tools/drivers/job"
)

var patience = flag.Duration("patience", time.Hour, "how long one pipeline may take")

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func run(path string) error {
	adapters, err := vk.Adapters(nil)
	if len(adapters) == 0 {
		return fmt.Errorf("the driver has no device: %w", err)
	}
	device, err := adapters[0].Open()
	if err != nil {
		return err
	}
	out := json.NewEncoder(os.Stdout)
	if path == "" {
		info := adapters[0].Info()
		return out.Encode(job.Device{Name: info.Name + ", " + info.DriverInfo, Target: info.Target})
	}
	jobs, err := readJobs(path)
	if err != nil {
		return err
	}
	for _, j := range jobs {
		watchdog := time.AfterFunc(*patience, func() { log.Fatalf("still compiling after %v", *patience) })
		start := time.Now()
		var result job.Result
		if result.Statistics, err = compile(device, j); err != nil {
			result.Failure = err.Error()
		}
		watchdog.Stop()
		result.Elapsed = time.Since(start)
		if err := out.Encode(result); err != nil {
			return err
		}
	}
	return nil
}

func readJobs(path string) (jobs []job.Job, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	err = gob.NewDecoder(file).Decode(&jobs)
	return jobs, errors.Join(err, file.Close())
}

func compile(device backend.Device, j job.Job) (map[string]float64, error) {
	kernel, err := device.NewKernel(j.Name, j.Code)
	if err != nil {
		return nil, err
	}
	defer kernel.Release()
	oneGroup := backend.NDRange{Dims: 3, Global: j.Local, Local: j.Local}
	return vk.Statistics(&backend.Launch{Kernel: kernel, Args: j.Args, Range: oneGroup})
}
