package capture

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"sync"
)

// Extension ends the name of a capture's file.
const Extension = ".capture"

// A Folder takes captures up to a total size. It is safe for concurrent use.
type Folder struct {
	dir   string
	limit uint64

	mu   sync.Mutex
	used uint64
}

// OpenFolder makes the folder if need be. The captures that it holds already count against limit.
func OpenFolder(dir string, limit uint64) (*Folder, error) {
	// The host may change its working directory.
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	f := &Folder{dir: dir, limit: limit}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == Extension {
			f.used += fileSize(filepath.Join(dir, entry.Name()))
		}
	}
	return f, nil
}

func fileSize(path string) uint64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return uint64(info.Size())
}

// ErrFull says that a capture would take the folder past its limit.
var ErrFull = errors.New("the folder would pass its limit")

// A File is the place of one capture. It must be closed.
type File struct {
	Path     string
	folder   *Folder
	reserved uint64
}

// Create makes a new file for c, whose blocks are going to hold memory bytes. It never replaces one.
func (f *Folder) Create(c *Capture, memory uint64) (*File, error) {
	const description = 16 << 10 // an estimate, which Close corrects
	size := description + 2*memory
	for _, u := range c.Units {
		size += uint64(len(u.Code))
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.used+size > f.limit {
		return nil, ErrFull
	}
	stem := filepath.Join(f.dir, fmt.Sprintf("%s-%d", safeName(c.Kernel), c.Launch))
	for path, n := stem+Extension, 2; ; path, n = fmt.Sprintf("%s.%d%s", stem, n, Extension), n+1 {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err == nil {
			err = file.Close()
		}
		if err != nil {
			return nil, err
		}
		f.used += size
		return &File{Path: path, folder: f, reserved: size}, nil
	}
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_]`)

func safeName(kernel string) string {
	const longest = 100
	name := unsafeInName.ReplaceAllString(kernel, "_")
	return name[:min(len(name), longest)]
}

// Save replaces the file's content, so that a process that dies meanwhile leaves the earlier one.
func (f *File) Save(c *Capture) error {
	temporary, err := os.CreateTemp(f.folder.dir, ".partial-*"+Extension)
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	if err := errors.Join(c.Encode(temporary), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), f.Path)
}

// Close gives back the room that the file does not need, and removes it if nothing was saved.
func (f *File) Close() {
	size := fileSize(f.Path)
	if size == 0 {
		_ = os.Remove(f.Path) // an empty file does no harm
	}
	f.folder.mu.Lock()
	defer f.folder.mu.Unlock()
	f.folder.used += size - f.reserved
}
