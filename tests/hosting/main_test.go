// Package hosting tests that real host programs do not notice the library.
package hosting

import (
	"testing"

	"scoria/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
