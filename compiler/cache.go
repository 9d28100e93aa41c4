package compiler

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"scoria/compiler/layout"
	"scoria/internal/cache"
)

// caching reports whether the disk cache is in use. Dumping needs every stage to run.
func (c *Compiler) caching() bool {
	return c.config.Cache != nil && c.config.DumpDir == "" && buildIdentity() != nil
}

func (c *Compiler) findIdentity() cache.Key {
	return cache.KeyOf(buildIdentity(), fmt.Appendf(nil, "%q %t %#v %#v", c.config.SourceName, c.config.Check, c.config.Extensions, c.target))
}

// shelves has one for each type of result.
type shelves struct {
	sources     shelf[compiledSource]
	summaries   shelf[summary]
	usages      shelf[layout.Usage]
	kernels     shelf[layout.Kernel]
	plans       shelf[Plan]
	clspvOutput shelf[clspvOutput]
}

// Most of the time for a small entry goes to opening it and to setting up its decoder.
const (
	smallEntry    = 32 << 10
	recentEntries = 16
)

// A shelf is the part of the cache for one type. It keeps the small values that were loaded last, which nobody may change.
type shelf[T any] struct {
	mu     sync.Mutex
	recent []loaded[T]
}

type loaded[T any] struct {
	key   cache.Key
	value *T
}

// entry is a place in the cache. The zero value holds nothing.
type entry[T any] struct {
	shelf *shelf[T]
	cache *cache.Cache
	key   cache.Key
}

// entry returns the place for a result that depends on parts, the target and this build of the compiler.
func (s *shelf[T]) entry(c *Compiler, parts ...[]byte) entry[T] {
	if !c.caching() {
		return entry[T]{}
	}
	identity := c.identity()
	return entry[T]{s, c.config.Cache, cache.KeyOf(append([][]byte{identity[:], []byte(reflect.TypeFor[T]().Name())}, parts...)...)}
}

func (s *shelf[T]) find(key cache.Key) *T {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.recent, func(l loaded[T]) bool { return l.key == key }); i >= 0 {
		return s.recent[i].value
	}
	return nil
}

// keep replaces what the shelf has for a key. A nil value is a miss.
func (s *shelf[T]) keep(key cache.Key, value *T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.recent = slices.DeleteFunc(s.recent, func(l loaded[T]) bool { return l.key == key }); value != nil {
		s.recent = slices.Insert(s.recent[:min(len(s.recent), recentEntries-1)], 0, loaded[T]{key, value})
	}
}

// load returns nil for a miss.
func (e entry[T]) load() *T {
	if e.shelf == nil {
		return nil
	}
	if value := e.shelf.find(e.key); value != nil {
		return value
	}
	value := new(T)
	data, ok := e.cache.Get(e.key)
	if !ok || gob.NewDecoder(bytes.NewReader(data)).Decode(value) != nil {
		return nil
	}
	if len(data) <= smallEntry {
		e.shelf.keep(e.key, value)
	}
	return value
}

func (e entry[T]) save(value *T) {
	var data bytes.Buffer
	if e.shelf != nil && gob.NewEncoder(&data).Encode(value) == nil {
		e.cache.Put(e.key, data.Bytes())
		e.shelf.keep(e.key, nil)
	}
}
