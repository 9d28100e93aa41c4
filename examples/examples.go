// Package examples gives the tests the text of the example programs.
package examples

import _ "embed" // for the sources

// Matmul is the program that `make demo` runs.
//
//go:embed matmul/matmul.c
var Matmul string
