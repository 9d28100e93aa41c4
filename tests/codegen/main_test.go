// Package codegen tests what kernels compute, through the built library.
package codegen

import (
	"testing"

	"scoria/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
