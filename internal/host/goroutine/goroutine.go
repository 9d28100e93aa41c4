// Package goroutine tells goroutines apart. It is a package of its own because one that uses cgo can have no assembly.
package goroutine

// Current returns a number that no other running goroutine has, and that is not 0.
func Current() uintptr
