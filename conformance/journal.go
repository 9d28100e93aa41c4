package conformance

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

const journalName = "journal.jsonl"

// A Journal keeps each result on disk as it arrives, so that a run can be resumed however it ended.
// The file is a header and the results, one JSON value to a line. It exists while a run is unfinished.
type Journal struct {
	file    *os.File
	header  journalHeader
	results map[string]Result
}

type journalHeader struct {
	Format  int       `json:"format"`
	Setup   Setup     `json:"setup"`
	Started time.Time `json:"started"`
}

// OpenJournal resumes the unfinished run in dir, or starts a new one if there is none or restart is set.
func OpenJournal(dir string, setup Setup, restart bool) (*Journal, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(dir, journalName), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	j := &Journal{file: file, results: map[string]Result{}}
	if err := j.start(setup, restart); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", dir, err), file.Close())
	}
	return j, nil
}

func (j *Journal) start(setup Setup, restart bool) error {
	if err := syscall.Flock(int(j.file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return errors.New("another run is using this folder")
	}
	data, err := io.ReadAll(j.file)
	if err != nil {
		return err
	}
	// A kill may have cut the last line short.
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	if restart || bytes.Count(data, []byte("\n")) < 2 {
		j.header = journalHeader{FormatVersion, setup, time.Now().UTC().Truncate(time.Second)}
		return errors.Join(j.file.Truncate(0), json.NewEncoder(j.file).Encode(j.header))
	}
	if err := j.load(data); err != nil {
		return fmt.Errorf("cannot resume from %s; --restart discards it: %w", journalName, err)
	}
	if j.header.Format != FormatVersion || j.header.Setup != setup {
		return errors.New("an unfinished run of another driver, build or device is here; discard it with --restart, or choose another --out")
	}
	return j.file.Truncate(int64(len(data)))
}

func (j *Journal) load(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if err := decoder.Decode(&j.header); err != nil {
		return err
	}
	for decoder.More() {
		var result Result
		if err := decoder.Decode(&result); err != nil {
			return err
		}
		j.results[result.ID()] = result
	}
	return nil
}

// lookup returns a test's result, unless it came from another command, as with other options.
func (j *Journal) lookup(id, command string) (Result, bool) {
	result, ok := j.results[id]
	return result, ok && result.Command == command
}

func (j *Journal) record(result Result) error {
	j.results[result.ID()] = result
	return json.NewEncoder(j.file).Encode(result)
}

// Finish removes the journal, once the complete results are saved elsewhere.
func (j *Journal) Finish() error { return os.Remove(j.file.Name()) }

// Close releases the folder.
func (j *Journal) Close() error { return j.file.Close() }
