package profile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"scoria/backend/vk/vulkan"
	"scoria/internal/host"
)

// MaxFileSize is far above the largest reports, which have about 2 MiB in UTF-16.
const MaxFileSize = 16 << 20

func readFile(path string) (*Profile, error) {
	// Opening a pipe could wait for ever, and each process of a program reads the file again.
	info, err := os.Stat(path)
	switch {
	case err != nil:
		// The caller names the file.
		return nil, errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > MaxFileSize:
		return nil, fmt.Errorf("the file has %d bytes, and a report may have at most %d MiB", info.Size(), MaxFileSize>>20)
	}
	data, err := host.ReadFile(path)
	if err != nil {
		return nil, err
	}
	device, err := parse(data)
	if err != nil {
		return nil, err
	}
	return &Profile{Name: printable(filepath.Base(path)), Device: *device}, nil
}

// report is one of the forms of file.
type report interface {
	read(*facts) error
}

func parse(data []byte) (*vulkan.Description, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return nil, err
	}
	object, err := findObject(text)
	if err != nil {
		return nil, err
	}
	r, err := formOf(object)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(object, r)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("the report is damaged: %.80q cannot be a JSON %s", mismatch.Field, mismatch.Value)
	}
	if err != nil {
		return nil, err
	}
	f := newFacts()
	if err := r.read(f); err != nil {
		return nil, err
	}
	return f.describe()
}

// findObject returns the first object that starts a line. Loaders and drivers print warnings before and after it.
func findObject(text []byte) (object json.RawMessage, err error) {
	start := 0
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(bytes.TrimLeft(line, " \t"), []byte("{")) {
			break
		}
		start += len(line)
	}
	err = json.NewDecoder(bytes.NewReader(text[start:])).Decode(&object)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(text[:start+int(syntax.Offset)-1], []byte("\n"))
		return nil, fmt.Errorf("line %d is not valid JSON: %w", line, err)
	}
	switch {
	case errors.Is(err, io.EOF):
		return nil, errors.New("the file has no JSON object; save a report from vulkan.gpuinfo.org as JSON, or run vulkaninfo --json -o FILE")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("the file ends in the middle of its JSON")
	}
	return object, err
}

// formOf returns an empty report of the form that an object has.
func formOf(object json.RawMessage) (report, error) {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(object, &members); err != nil {
		return nil, err
	}
	switch {
	case members["capabilities"] != nil && members["profiles"] != nil:
		return new(profilesReport), nil
	case members["properties"] != nil && members["queues"] != nil:
		return new(capsViewerReport), nil
	case members["VkPhysicalDeviceProperties"] != nil:
		return nil, errors.New("the file is in an old form that leaves out the features of extensions; use vulkaninfo 1.3.211 or later")
	}
	return nil, errors.New("the JSON is neither a report from vulkan.gpuinfo.org nor the output of vulkaninfo --json")
}
