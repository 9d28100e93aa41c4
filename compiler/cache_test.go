package compiler

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/internal/cache"
)

func TestAShelfKeepsTheLastSmallValues(t *testing.T) {
	dir := t.TempDir()
	store, err := cache.Open(dir, cache.DefaultLimit)
	require.NoError(t, err)
	c := New(testTarget, Config{Cache: store})
	var s shelf[string]
	at := func(i int) entry[string] { return s.entry(c, fmt.Append(nil, i)) }
	put := func(i int, text string) {
		at(i).save(&text)
		require.Equal(t, &text, at(i).load())
	}
	for i := range recentEntries + 1 {
		put(i, "old")
	}
	put(1, "new")
	put(-1, strings.Repeat("x", smallEntry))

	require.NoError(t, os.RemoveAll(dir))
	assert.Equal(t, new("new"), at(1).load())
	assert.Equal(t, new("old"), at(2).load())
	assert.Nil(t, at(0).load(), "the oldest")
	assert.Nil(t, at(-1).load(), "a large one")
}
