package checklog

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
)

// Summary is all that the processes of a run have said, each thing once.
type Summary struct {
	Findings []*Finding `json:"findings"`
	Notes    []Note     `json:"notes"`
	// Checked names the kernels of which a checked launch has ended, and Unchecked the others that were enqueued.
	Checked   []string `json:"checked_kernels"`
	Unchecked []string `json:"unchecked_kernels"`
	// Damaged counts the lines that could not be read, as a full disk leaves them.
	Damaged int `json:"damaged_entries,omitempty"`
}

// Reader follows a file that processes are still adding to.
type Reader struct {
	file io.Reader
	// rest is a line that has not yet ended.
	rest    []byte
	seen    Seen
	summary Summary
}

// NewReader starts at the file's present position.
func NewReader(file io.Reader) *Reader {
	return &Reader{file: file, summary: Summary{Findings: []*Finding{}, Notes: []Note{}, Checked: []string{}, Unchecked: []string{}}}
}

// Poll reads what has been added, and returns the new findings.
func (r *Reader) Poll() ([]*Finding, error) {
	added, err := io.ReadAll(r.file)
	r.rest = append(r.rest, added...)
	known := len(r.summary.Findings)
	for {
		line, rest, ended := bytes.Cut(r.rest, []byte("\n"))
		if !ended {
			return r.summary.Findings[known:], err
		}
		r.rest = rest
		r.take(line)
	}
}

func (r *Reader) take(line []byte) {
	var e Entry
	switch s := &r.summary; {
	case json.Unmarshal(line, &e) != nil:
		s.Damaged++
	case !r.seen.Add(&e):
	case e.Finding != nil:
		s.Findings = append(s.Findings, e.Finding)
	case e.Note != nil:
		s.Notes = append(s.Notes, *e.Note)
	case e.Checked != "":
		s.Checked = append(s.Checked, e.Checked)
	case e.Launched != "":
		s.Unchecked = append(s.Unchecked, e.Launched)
	}
}

// Summary returns what has been read, once no process is writing.
func (r *Reader) Summary() Summary {
	s := r.summary
	s.Unchecked = slices.DeleteFunc(slices.Clone(s.Unchecked), func(name string) bool { return r.seen.keys[key{checked: name}] })
	if len(r.rest) > 0 {
		s.Damaged++
	}
	return s
}
