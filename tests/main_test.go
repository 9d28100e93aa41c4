// Package tests holds the end-to-end tests, which use the built library as an application does.
package tests

import (
	"testing"

	"scoria/internal/cltest"
)

func TestMain(m *testing.M) { cltest.Main(m) }
