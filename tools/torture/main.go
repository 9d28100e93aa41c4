// Torture runs C programs as kernels: GCC's execution tests, and programs from Csmith. A program counts
// only if clang takes it as OpenCL C, and its build for the host passes. docs/language.md has the method.
//
// Usage: torture [FLAGS] [NAME...]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"scoria/tools/icd"
)

var (
	gccFolder    = flag.String("gcc", "", "the gcc/testsuite folder of GCC's source")
	csmithPrefix = flag.String("csmith", "", "the prefix that has bin/csmith and include/csmith, such as /usr")
	firstSeed    = flag.Int("first", 1, "the seed of Csmith's first program")
	seeds        = flag.Int("seeds", 100, "the number of Csmith's programs")
	clangPath    = flag.String("clang", "clang-15", "the compiler that judges the programs")
	library      = flag.String("library", "build/libscoria.so", "the OpenCL driver")
	folder       = flag.String("folder", "build/torture", "where the wrapped programs and the results go")
	again        = flag.Bool("again", false, "run only what did not pass in the last run")
	patience     = flag.Duration("patience", time.Minute, "how long one program may take")
	workerReport = flag.String("worker", "", "run the named files in this process, and write their outcomes to this file")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) (err error) {
	if *workerReport != "" {
		return work(*workerReport, flag.Args())
	}
	if *folder, err = filepath.Abs(*folder); err != nil {
		return err
	}
	if *library, err = icd.Resolve(*library); err != nil {
		return err
	}
	programs, err := choosePrograms(flag.Args())
	if err != nil {
		return err
	}
	if err := writeRuntime(ctx); err != nil {
		return err
	}
	var t tally
	// A worker takes many programs, since starting Vulkan costs more than most of them.
	const perWorker = 100
	for batch := range slices.Chunk(programs, perWorker) {
		if err := tryBatch(ctx, batch, &t); err != nil {
			return err
		}
	}
	fmt.Println(t.summary())
	if err := os.WriteFile(retryFile(), []byte(strings.Join(t.retry, "\n")), 0o600); err != nil {
		return err
	}
	return t.verdict()
}

func retryFile() string { return filepath.Join(*folder, "again.txt") }

// choosePrograms returns the programs that have those names, or all if there are none.
func choosePrograms(names []string) ([]*program, error) {
	if *again {
		last, err := os.ReadFile(retryFile())
		if err != nil {
			return nil, err
		}
		names = append(names, strings.Fields(string(last))...)
	}
	programs, err := gccPrograms()
	if err != nil {
		return nil, err
	}
	programs = append(programs, csmithPrograms()...)
	if len(names) > 0 || *again {
		programs = slices.DeleteFunc(programs, func(p *program) bool { return !slices.Contains(names, p.name) })
	}
	if len(programs) == 0 {
		return nil, errors.New("there is no program to run: name GCC's tests with -gcc, or Csmith with -csmith")
	}
	return programs, nil
}

func tryBatch(ctx context.Context, batch []*program, t *tally) error {
	for _, p := range batch {
		if err := p.wrap(ctx); err != nil {
			return err
		}
	}
	// A random program has no known result, and may never end, so the host goes first.
	var runnable []*program
	for _, p := range batch {
		if p.random {
			if err := p.runOnHost(ctx); err != nil {
				return err
			}
		}
		if p.unfit {
			t.unfit++
		} else {
			runnable = append(runnable, p)
		}
	}
	outcomes, err := runOnDevice(ctx, runnable)
	if err != nil {
		return err
	}
	for i, p := range runnable {
		problem := outcomes[i].problem(p.checksum)
		if problem != "" && !p.random {
			if err := p.runOnHost(ctx); err != nil {
				return err
			}
		}
		t.add(p, problem)
	}
	return nil
}
