// Package cache is a store of byte strings on disk: bounded in size, private to
// its user, and safe for concurrent goroutines and processes. It never fails.
// A damaged entry or an unwritable folder is a miss.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"scoria/internal/host"
)

// DefaultLimit is a size in bytes that holds the kernels of many large applications.
const DefaultLimit = 1 << 30

// Key names an entry.
type Key [sha256.Size]byte

// KeyOf hashes everything that an entry depends on. The boundaries between parts count.
func KeyOf(parts ...[]byte) Key {
	h := sha256.New()
	for _, p := range parts {
		h.Write(binary.LittleEndian.AppendUint64(nil, uint64(len(p))))
		h.Write(p)
	}
	return Key(h.Sum(nil))
}

// Cache is a folder of entries. A nil *Cache stores nothing.
type Cache struct {
	dir   string
	limit int64
}

// Open returns the cache under dir, which it makes if need be. It returns nil
// and the reason if the folder cannot be used; callers go on with that nil.
func Open(dir string, limit int64) (*Cache, error) {
	// The entries have a folder of their own, since dir may hold other files.
	dir, err := filepath.Abs(filepath.Join(dir, fmt.Sprint("entries-", os.Geteuid())))
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return nil, err
	}
	// Entries become code that runs, so nobody else may be able to plant one.
	owner, ok := info.Sys().(*syscall.Stat_t)
	if !ok || !info.IsDir() || int(owner.Uid) != os.Geteuid() || info.Mode().Perm()&0o077 != 0 {
		return nil, fmt.Errorf("%s is not a folder that is private to this user", dir)
	}
	return &Cache{dir: dir, limit: limit}, nil
}

// An entry's file is the magic with the format's version, the key, a CRC-32 of the value, and the value.
const (
	magic      = "ScCache\x01"
	headerSize = len(magic) + len(Key{}) + 4
)

func header(key Key, value []byte) []byte {
	h := append([]byte(magic), key[:]...)
	return binary.LittleEndian.AppendUint32(h, crc32.ChecksumIEEE(value))
}

func (c *Cache) path(key Key) string {
	name := hex.EncodeToString(key[:])
	return filepath.Join(c.dir, name[:1], name[1:])
}

// Get returns the value of key, if it is there and intact.
func (c *Cache) Get(key Key) ([]byte, bool) {
	if c == nil {
		return nil, false
	}
	path := c.path(key)
	data, err := host.ReadFile(path)
	if err != nil || len(data) < headerSize || !bytes.Equal(data[:headerSize], header(key, data[headerSize:])) {
		return nil, false
	}
	// The time orders eviction; an entry that keeps its old one merely goes sooner.
	_ = os.Chtimes(path, time.Time{}, time.Now())
	return data[headerSize:], true
}

// Put stores a value, if it can. The file appears whole or not at all.
func (c *Cache) Put(key Key, value []byte) {
	if c == nil || int64(headerSize+len(value)) > c.limit/shards {
		return
	}
	path := c.path(key)
	if writeAtomically(path, append(header(key, value), value...)) == nil {
		c.trim(filepath.Dir(path), int64(len(value)))
	}
}

func writeAtomically(path string, data []byte) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	f, err := host.OpenFile(filepath.Join(dir, fmt.Sprint("partial-", rand.Uint64())), syscall.O_WRONLY|syscall.O_CREAT|syscall.O_EXCL)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name())
	}
	return err
}

// Load is Get for the back end's pipeline data: it takes a key of any length, and returns nil for a miss.
func (c *Cache) Load(key string) []byte {
	value, _ := c.Get(KeyOf([]byte(key)))
	return value
}

// Save is the Put that goes with Load.
func (c *Cache) Save(key string, value []byte) { c.Put(KeyOf([]byte(key)), value) }
