package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"scoria/internal/cache"
)

// A session is one run of the tool.
type session struct {
	corpora []loadedCorpus
	results *cache.Cache
	// slots has an element for each batch that is being compiled.
	slots chan struct{}
}

type loadedCorpus struct {
	name    string
	batches [][]program
}

func (s *session) load(c corpus) error {
	programs, err := c.load(*packages)
	if err != nil {
		return err
	}
	if len(programs) == 0 {
		return errors.New("it has no program")
	}
	for i := range programs {
		programs[i].name = c.name + "/" + programs[i].name
	}
	s.corpora = append(s.corpora, loadedCorpus{c.name, slices.Collect(slices.Chunk(programs, c.batch))})
	return nil
}

// check takes every corpus through one driver. It goes on after a kernel has failed.
func (s *session) check(ctx context.Context, g *gpu) error {
	d, err := startDriver(ctx, g, *folder, *suite, s.results)
	if err != nil {
		return err
	}
	path := filepath.Join(*records, *suite+"-"+g.name+".txt")
	r, err := readRecord(path)
	if err != nil {
		return err
	}
	device := d.info.Name
	if r.device != device && r.device != "" {
		fmt.Printf("%s: this is %s, and the record is of %s\n", g.name, device, r.device)
	}
	r.device = device
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	outcomes := s.start(ctx, d)
	faults := 0
	for i, c := range s.corpora {
		measurements, err := collect(outcomes[i])
		if err != nil {
			return err
		}
		faults += report(g, c.name, measurements, r)
		if *update {
			r.replace(c.name, measurements)
			if err := r.write(path); err != nil {
				return err
			}
		}
	}
	if faults > 0 {
		return fmt.Errorf("%d kernels failed", faults)
	}
	return nil
}

// An outcome is what became of one batch.
type outcome struct {
	measurements []measurement
	err          error
}

// start measures the batches in order, as slots become free. It returns a channel for each batch of each corpus.
func (s *session) start(ctx context.Context, d *driver) [][]chan outcome {
	outcomes := make([][]chan outcome, len(s.corpora))
	var tasks []func()
	for i, c := range s.corpora {
		for _, batch := range c.batches {
			done := make(chan outcome, 1)
			outcomes[i] = append(outcomes[i], done)
			tasks = append(tasks, func() {
				measurements, err := d.measure(ctx, batch)
				done <- outcome{measurements, err}
				<-s.slots
			})
		}
	}
	go func() {
		for _, task := range tasks {
			s.slots <- struct{}{}
			go task()
		}
	}()
	return outcomes
}

func collect(batches []chan outcome) (measurements []measurement, err error) {
	for _, done := range batches {
		o := <-done
		if o.err != nil {
			return nil, o.err
		}
		measurements = append(measurements, o.measurements...)
	}
	return measurements, nil
}

// report prints how a corpus compares with the record, and returns the number of faults.
func report(g *gpu, corpus string, measurements []measurement, r *record) int {
	c := r.compare(measurements)
	faults := c.failures
	if corpus == "operations" && g.offersFMA {
		faults = append(faults, checkFMA(measurements)...)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%-10s %-10s %v\n", g.name, corpus, c)
	if *verbose {
		for _, m := range measurements {
			fmt.Fprintf(&text, "  %v in %.2f s %v\n", m.row, m.Elapsed.Seconds(), m.Statistics)
		}
	}
	if *update {
		for _, rise := range c.regressions {
			fmt.Fprintf(&text, "  accepted %s\n", rise)
		}
	} else {
		faults = append(faults, c.regressions...)
	}
	for _, fault := range faults {
		fmt.Fprintf(&text, "  FAIL %s\n", fault)
	}
	fmt.Print(text.String())
	return len(faults)
}

// fmaAllowance is the number of instructions by which a kernel of one fma may exceed a kernel of one addition.
const fmaAllowance = 8

func checkFMA(measurements []measurement) (faults []string) {
	const addition, fma = "operations/float/sum", "operations/float/fused"
	instructions := map[string]int{}
	for _, m := range measurements {
		if m.figures != nil {
			instructions[m.name] = m.figures[0]
		}
	}
	if instructions[addition] == 0 || instructions[fma] == 0 {
		return []string{fmt.Sprintf("%s and %s were not both compiled", addition, fma)}
	}
	if excess := instructions[fma] - instructions[addition]; excess > fmaAllowance {
		return []string{fmt.Sprintf("%s: %d instructions more than an addition, where %d are allowed", fma, excess, fmaAllowance)}
	}
	return nil
}
