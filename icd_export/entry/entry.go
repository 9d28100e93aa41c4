// Package entry stands in for Go's constructor, so that loading the library starts nothing.
// It is a package of its own because one that uses cgo can have no assembly.
package entry

// Load is the library's constructor, by the linker's flag -E. It only points C's
// scoria_go at the addresses that go_runtime.c needs to start Go later.
func Load()
