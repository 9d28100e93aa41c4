//go:build library

package main

// Package entry names variables of the runtime, which the linker allows only with the library's flags.

// #include "shell.h"
import "C"

import _ "scoria/icd_export/entry" // The library's constructor.

// The linker lets package entry name a variable of C only if Go code does too.
var _ = &C.scoria_go
