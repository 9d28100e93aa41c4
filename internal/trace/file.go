package trace

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
)

// A timeline has an event on each line. The first follows the opening, and each other a separator.
const (
	opening   = "[\n"
	separator = ",\n"

	// firstEvent is the name of each process's first event, by which a timeline is known.
	firstEvent = "scoria_trace"
	signature  = opening + `{"name":"` + firstEvent + `"`
)

var errNotATimeline = errors.New("it is not one of Scoria's timelines, so it is left as it is")

// A file is a timeline that other processes may be adding to.
type file struct {
	*os.File
	// regular is false of a pipe or a terminal, which cannot be read back.
	regular bool
	// end is the length that this process last gave the file.
	end int64
}

func openFile(path string) (*file, error) {
	opened, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	f := &file{File: opened}
	info, err := f.Stat()
	if err == nil && info.Mode().IsRegular() {
		f.regular = true
		err = checkSignature(f)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), f.Close())
	}
	return f, nil
}

// checkSignature passes a timeline, however little of it has been written.
func checkSignature(r io.ReaderAt) error {
	start := make([]byte, len(signature))
	n, err := r.ReadAt(start, 0)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case !strings.HasPrefix(signature, string(start[:n])):
		return errNotATimeline
	}
	return nil
}

// add appends events, each of which follows a separator.
func (f *file) add(events []byte) error {
	if f.regular {
		f.lock(syscall.F_WRLCK)
		defer f.lock(syscall.F_UNLCK)
		if err := f.findEnd(); err != nil {
			return err
		}
	}
	if f.end == 0 {
		events = slices.Concat([]byte(opening), events[len(separator):])
	}
	_, err := f.Write(events)
	if err == nil {
		f.end += int64(len(events))
	}
	return err
}

// lock takes a lock that a forked child does not inherit, as it would one of flock.
// Where a file system has none, appending still keeps events whole.
func (f *file) lock(kind int16) {
	for {
		if err := syscall.FcntlFlock(f.Fd(), syscall.F_SETLKW, &syscall.Flock_t{Type: kind}); !errors.Is(err, syscall.EINTR) {
			return
		}
	}
}

// findEnd cuts off what follows the last whole event: part of one that a killed process was writing, or a closing bracket.
func (f *file) findEnd() error {
	info, err := f.Stat()
	if err != nil || info.Size() == f.end {
		return err
	}
	if f.end, err = endOfEvents(f, info.Size()); err != nil || f.end == info.Size() {
		return err
	}
	return f.Truncate(f.end)
}

// endOfEvents returns where the last whole event ends, or 0 if there is none.
func endOfEvents(r io.ReaderAt, size int64) (int64, error) {
	if err := checkSignature(r); err != nil {
		return 0, err
	}
	for end := size; end > 0; {
		line, err := lineBefore(r, end)
		if err != nil {
			return 0, err
		}
		start := end - int64(len(line))
		if event := bytes.TrimRight(line, ",] \r"); bytes.HasSuffix(event, []byte("}")) && json.Valid(event) {
			return start + int64(len(event)), nil
		}
		end = start - 1
	}
	return 0, nil
}

// lineBefore returns the bytes from the last newline before end, which it leaves out, up to end.
func lineBefore(r io.ReaderAt, end int64) ([]byte, error) {
	for length := int64(512); ; length *= 2 {
		tail := make([]byte, min(length, end))
		if _, err := r.ReadAt(tail, end-int64(len(tail))); err != nil {
			return nil, err
		}
		if newline := bytes.LastIndexByte(tail, '\n'); newline >= 0 || length >= end {
			return tail[newline+1:], nil
		}
	}
}
