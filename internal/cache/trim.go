package cache

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
)

// shards is the number of folders that share the limit equally, one for each
// first hexadecimal digit of a key. A write then scans only a part of the cache.
const shards = 16

// blockSize is the least that a file costs on disk.
const blockSize = 4096

// trim removes the least recently used files of a shard that is over its share.
// Files that killed writers left behind grow old and go the same way.
func (c *Cache) trim(shard string, added int64) {
	share := c.limit / shards
	if !scanIsDue(added, share) {
		return
	}
	files, total := scan(shard)
	if total <= share {
		return
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, f := range files[:len(files)-1] {
		if total <= share*3/4 {
			break
		}
		// Another process may have removed it already.
		_ = os.Remove(filepath.Join(shard, f.Name()))
		total -= cost(f.Size())
	}
}

// scanIsDue spreads the cost of scanning: a write causes a scan with a
// probability in proportion to its size, so that short-lived processes share
// the work without sharing a counter.
func scanIsDue(added, share int64) bool {
	return rand.Int64N(share/32+1) <= cost(added)
}

func cost(size int64) int64 { return max(size, blockSize) }

func scan(shard string) (files []fs.FileInfo, total int64) {
	entries, _ := os.ReadDir(shard) // what could be read is enough
	for _, e := range entries {
		if info, err := e.Info(); err == nil && info.Mode().IsRegular() {
			files = append(files, info)
			total += cost(info.Size())
		}
	}
	return files, total
}
