// Package soak holds the long runs, which look for leaks and for costs that grow too fast.
package soak

import (
	"testing"

	"scoria/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
