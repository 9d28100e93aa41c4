package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPagesAreCurrent(t *testing.T) {
	for _, name := range pages {
		want, err := render(name)
		require.NoError(t, err)
		got, err := os.ReadFile(folder + name)
		require.NoError(t, err)
		require.Equal(t, string(want), string(got), "run go generate ./tools/docgen")
	}
}
