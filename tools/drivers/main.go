// Drivers has Mesa's GPU drivers compile kernels with no GPU, and compares what they make with a record.
// `make test-drivers` unpacks the drivers and runs it; docs/drivers.md has the method.
//
// Usage: drivers [FLAGS] [FILE.cl...]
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
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"scoria/internal/cache"
)

var (
	folder      = flag.String("folder", "build/drivers", "where the roots and the workers are, and results are remembered")
	records     = flag.String("records", "tools/drivers/records", "the folder of the records")
	packages    = flag.String("packages", "build/drivers/applications", "the root in which darktable, CLBlast and hashcat are")
	suite       = flag.String("suite", "sid", "Debian's suite from which the drivers come: sid or trixie")
	gpuNames    = flag.String("gpus", "", "the drivers to use, with commas between (default: all)")
	corpusNames = flag.String("corpora", "", "the corpora to compile, with commas between (default: all)")
	firstSeed   = flag.Uint64("first", 0, "the seed of the first random kernel")
	seeds       = flag.Uint64("seeds", 200, "the number of random kernels")
	options     = flag.String("options", "", "the build options of the files that are named")
	largest     = flag.Bool("largest", false, "also compile every kernel for the largest group that it may have")
	update      = flag.Bool("update", false, "write the figures to the records, and accept rises")
	verbose     = flag.Bool("v", false, "print every kernel's statistics")
	patience    = flag.Duration("patience", 20*time.Minute, "how long a driver may take over one kernel")
	workers     = flag.Int("j", runtime.NumCPU(), "the number of compilers to run at once")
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

func run(ctx context.Context) error {
	if suites[*suite] == nil {
		return fmt.Errorf("the suite %q is not sid or trixie", *suite)
	}
	chosenGPUs, err := choose(suites[*suite], *gpuNames, func(g *gpu) string { return g.name })
	if err != nil {
		return err
	}
	chosenCorpora, err := choose(corpora, *corpusNames, func(c corpus) string { return c.name })
	if err != nil {
		return err
	}
	if flag.NArg() > 0 {
		if *update {
			return errors.New("the records do not take named files")
		}
		chosenCorpora = []corpus{userFiles(flag.Args())}
	}
	results, err := cache.Open(filepath.Join(*folder, "results"), cache.DefaultLimit)
	if err != nil {
		return err
	}
	s := session{slots: make(chan struct{}, max(*workers, 1)), results: results}
	for _, c := range chosenCorpora {
		if err := s.load(c); err != nil {
			return fmt.Errorf("the corpus %s: %w", c.name, err)
		}
	}
	return errors.Join(inParallel(chosenGPUs, func(g *gpu) error {
		if err := s.check(ctx, g); err != nil {
			return fmt.Errorf("%s: %w", g.name, err)
		}
		return nil
	})...)
}

// choose returns the items that a list names, or all for an empty list.
func choose[T any](all []T, list string, nameOf func(T) string) (chosen []T, err error) {
	if list == "" {
		return all, nil
	}
	names := make([]string, len(all))
	for i, item := range all {
		names[i] = nameOf(item)
	}
	for name := range strings.SplitSeq(list, ",") {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, fmt.Errorf("%q is not one of %s", name, strings.Join(names, ", "))
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func inParallel[T, R any](items []T, do func(T) R) []R {
	results := make([]R, len(items))
	var running sync.WaitGroup
	for i, item := range items {
		running.Go(func() { results[i] = do(item) })
	}
	running.Wait()
	return results
}
