package fuzz

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"scoria/internal/capture"
	"scoria/tools/replay"
)

// FormatVersion is that of a Finding and of a Report in JSON.
const FormatVersion = 1

// The files of a finding's folder.
const (
	sourceFile  = "kernel.cl"
	findingFile = "finding.json"
	// CaptureFile holds the expected values as its result, and the features under which the launch goes wrong.
	CaptureFile = "finding.capture"
)

// A Finding is a launch that goes wrong.
type Finding struct {
	Format int    `json:"format"`
	Folder string `json:"folder"`
	// Seeds are those of the kernel that was shrunk, and then of those that look alike. A reduced capture has none.
	Seeds   []uint64 `json:"seeds,omitempty"`
	Device  string   `json:"device"`
	Driver  string   `json:"driver"`
	Profile string   `json:"profile,omitempty"`

	Symptom     Symptom             `json:"symptom"`
	Differences []replay.Difference `json:"differences,omitempty"`
	// Log is the start of what the failing process printed.
	Log string `json:"log,omitempty"`

	Culprit  Culprit  `json:"culprit"`
	Evidence []string `json:"evidence"`
	// Remedy is nil if no switch avoids it.
	Remedy *Remedy `json:"avoided_by"`
	// Complete is false if an interruption came before the culprit and the remedy were known.
	Complete bool `json:"complete"`

	Kernel        string        `json:"kernel"`
	Options       string        `json:"options,omitempty"`
	Range         capture.Range `json:"range"`
	Lines         int           `json:"lines"`
	OriginalLines int           `json:"original_lines"`
	Source        string        `json:"source"`
}

func sourceOf(c *capture.Capture) (source []byte) {
	for _, u := range c.Units {
		if u.Language == capture.OpenCLC {
			source = append(source, u.Code...)
		}
	}
	return source
}

// linesOf counts the lines of a launch's OpenCL C, except empty ones and line markers.
func linesOf(c *capture.Capture) (count int) {
	for line := range bytes.Lines(sourceOf(c)) {
		if len(bytes.TrimSpace(line)) > 0 && !bytes.HasPrefix(line, []byte("# ")) && !bytes.HasPrefix(line, []byte("#line")) {
			count++
		}
	}
	return count
}

// newFinding makes a folder whose name begins as asked, and that was not there.
func (s *Session) newFinding(name string, t *trial) (*Finding, error) {
	if err := os.MkdirAll(s.Folder, 0o777); err != nil {
		return nil, err
	}
	f := &Finding{
		Format: FormatVersion, Folder: filepath.Join(s.Folder, name), Device: s.Device.Name, Driver: s.Device.Driver, Profile: s.Device.Profile,
		Culprit: Undecided, Evidence: []string{}, Kernel: t.Kernel, OriginalLines: linesOf(t.Capture),
	}
	for n := 2; ; n++ {
		if err := os.Mkdir(f.Folder, 0o777); !errors.Is(err, fs.ErrExist) {
			return f, err
		}
		f.Folder = filepath.Join(s.Folder, fmt.Sprint(name, "-", n))
	}
}

// record makes a trial the finding's, and writes the folder.
func (s *Session) record(f *Finding, t *trial) error {
	const shownValues, longestLog = 4, 2000
	c := *t.Capture
	c.Device, c.Finished, c.Blocks = s.Device.Device, t.after != nil, slices.Clone(c.Blocks)
	for i := range c.Blocks {
		if c.Blocks[i].After = nil; c.Finished && !bytes.Equal(t.after[i], c.Blocks[i].Before) {
			c.Blocks[i].After = t.after[i]
		}
	}
	f.Symptom, f.Differences, f.Log = t.symptom, nil, t.log[:min(len(t.log), longestLog)]
	if t.symptom.Kind == WrongValues {
		f.Differences = replay.Compare(&c, t.blocks, shownValues).Differences
	}
	f.Options, f.Range, f.Lines, f.Source = c.Units[0].Options, c.Range, linesOf(&c), string(sourceOf(&c))
	return errors.Join(
		writeCapture(filepath.Join(f.Folder, CaptureFile), &c), replaceFile(filepath.Join(f.Folder, sourceFile), []byte(f.Source)), f.save())
}

func (f *Finding) save() error { return writeJSON(filepath.Join(f.Folder, findingFile), f) }
