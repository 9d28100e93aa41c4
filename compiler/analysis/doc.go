// Package analysis answers questions about IR: its loops, what is invariant in them, where pointers
// come from, which bits are known, what diverges, and what a kernel does as a whole.
// Nothing here changes what code computes.
package analysis
