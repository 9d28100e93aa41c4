// Package tests holds the end-to-end tests, which use the built library as an application does.
package tests

import (
	"testing"

	"scoria/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
