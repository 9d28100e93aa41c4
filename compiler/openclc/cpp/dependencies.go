package cpp

import (
	"crypto/sha256"
	"fmt"
)

// Dependencies is what a run of the preprocessor read, besides its input and its Config.
type Dependencies struct {
	// Files has the state of each path that was looked for, even in vain: a file that appears there hides a later one.
	Files map[string]string
	// Clock says that __DATE__ or __TIME__ was expanded.
	Clock bool
}

// Unchanged reports whether another run would read the same.
func (d *Dependencies) Unchanged() bool {
	for path, state := range d.Files {
		content, err := readFile(path)
		if fileState(path, content, err) != state {
			return false
		}
	}
	return !d.Clock
}

// fileState sums up the result of reading a path. The resolved path matters to #pragma once.
func fileState(path, content string, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%x %s", sha256.Sum256([]byte(content)), resolve(path))
}

// addFile records the result of reading a path. A nil d records nothing.
func (d *Dependencies) addFile(path, content string, err error) {
	if d == nil {
		return
	}
	if d.Files == nil {
		d.Files = map[string]string{}
	}
	d.Files[path] = fileState(path, content, err)
}

func (d *Dependencies) addClock() {
	if d != nil {
		d.Clock = true
	}
}
