// Package trace writes the timeline that SCORIA_TRACE asks for, in the JSON
// array form of the Trace Event Format, which Perfetto reads.
//
// That form needs no closing bracket, so the file of a process that crashed is
// readable too, and any number of processes can add to one file.
package trace

import (
	"encoding/json"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"scoria/internal/log"
	"scoria/internal/settings"
)

// formatVersion changes when the meaning of the events does.
const formatVersion = "1"

// flushDelay bounds how much of the timeline a crash loses.
const flushDelay = 100 * time.Millisecond

// flushSize bounds the events that wait in memory.
const flushSize = 64 << 10

// Track is a row of the timeline.
type Track int64

// Span is something that took time. Times are nanoseconds of one clock.
type Span struct {
	Track          Track
	Category, Name string
	Start, End     uint64
	Args           map[string]string
}

type record struct {
	Name     string            `json:"name"`
	Category string            `json:"cat,omitempty"`
	Phase    string            `json:"ph"`
	Time     float64           `json:"ts"`
	Duration float64           `json:"dur"`
	Process  int               `json:"pid"`
	Track    Track             `json:"tid"`
	Args     map[string]string `json:"args,omitempty"`
}

type writer struct {
	mu   sync.Mutex
	file *file
	// waiting has whole events, each after a separator.
	waiting []byte
}

var output = sync.OnceValue(func() *writer {
	path := settings.Trace.Get()
	if path == "" {
		return nil
	}
	file, err := openFile(path)
	if err != nil {
		log.Noticef("%s: %v", settings.Trace.Name, err)
		return nil
	}
	w := &writer{file: file}
	w.write(record{Name: firstEvent, Phase: "M", Args: map[string]string{"version": formatVersion}})
	if program, err := os.Executable(); err == nil {
		w.write(record{Name: "process_name", Phase: "M", Args: map[string]string{"name": filepath.Base(program)}})
	}
	return w
})

// Enabled reports whether a timeline is being written.
func Enabled() bool { return output() != nil }

// Thread returns the track of the calling thread.
func Thread() Track { return Track(syscall.Gettid()) }

var tracks atomic.Int64

// NewTrack adds a row that belongs to no thread.
func NewTrack(name string) Track {
	const pastThreadIDs = 1 << 24
	t := Track(pastThreadIDs + tracks.Add(1))
	output().write(record{Name: "thread_name", Phase: "M", Track: t, Args: map[string]string{"name": name}})
	return t
}

// Add puts a span on the timeline, if there is one.
func Add(s Span) {
	output().write(record{
		Name: s.Name, Category: s.Category, Phase: "X", Track: s.Track, Args: s.Args,
		Time: float64(s.Start) / 1e3, Duration: float64(max(s.End, s.Start)-s.Start) / 1e3,
	})
}

// Flush writes out the spans added so far.
func Flush() { output().flush() }

func (w *writer) flush() {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.flushLocked()
}

func (w *writer) flushLocked() {
	if len(w.waiting) == 0 {
		return
	}
	if err := w.file.add(w.waiting); err != nil {
		log.Warnf("writing the trace: %v", err)
	}
	w.waiting = w.waiting[:0]
}

func (w *writer) write(r record) {
	if w == nil {
		return
	}
	r.Process = os.Getpid()
	text, err := json.Marshal(r)
	if err != nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.waiting) == 0 {
		time.AfterFunc(flushDelay, w.flush)
	}
	w.waiting = append(append(w.waiting, separator...), text...)
	if len(w.waiting) >= flushSize {
		w.flushLocked()
	}
}
