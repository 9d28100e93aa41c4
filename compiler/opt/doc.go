// Package opt holds the optimisations. Each takes a body, and reports whether it changed it.
// They know nothing of how a kernel gets its inputs, nor of any driver.
package opt
