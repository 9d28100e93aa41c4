// Package version holds Scoria's version number, for the library, the tool and the packages.
package version

// Number is the release. The Makefile reads this line, and the library's C code
// reads the variable before Go has started, so it must stay a plain string.
var Number = "0.1.0"
