package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/frontend"
)

func TestHandlesAreReusedLateAndOldestFirst(t *testing.T) {
	var table handleTable
	object := new(frontend.Object)
	var made []uintptr
	for range 2 * quarantine {
		handle, err := table.Open(object)
		require.NoError(t, err)
		require.Same(t, object, table.find(handle))
		table.Close(handle)
		require.Nil(t, table.find(handle))
		made = append(made, handle)
	}
	assert.Equal(t, made[:quarantine-1], made[quarantine+1:])
	assert.EqualValues(t, quarantine+1, table.used)
}
