// Package api tests the entry points and their error clauses, through the built library.
package api

import (
	"testing"

	"scoria/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
