// Package round aligns sizes and offsets.
package round

// Up returns the least multiple of unit that is at least n.
func Up[T int | uint64](n, unit T) T { return (n + unit - 1) / unit * unit }

// AlignmentAt returns the alignment of an address that is offset bytes past one aligned to align.
func AlignmentAt(align, offset int) int {
	both := align | offset
	return both & -both
}
