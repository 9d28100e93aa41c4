package compiler

import (
	"bytes"
	"crypto/sha256"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// seal appends the checksum.
func seal(content []byte) []byte {
	sum := sha256.Sum256(content)
	return append(bytes.Clone(content), sum[:]...)
}

func unsealed(binary []byte) []byte { return bytes.Clone(binary[:len(binary)-sha256.Size]) }

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return data
}

func TestBinaryRoundTrip(t *testing.T) {
	p := build(t, newCompiler(), Source("kernel void k(global T *out) { *out = M_PI_F / *out; }"), "-DT=float -cl-mad-enable")
	loaded, err := newCompiler().Load(p.Binary())
	require.NoError(t, err)
	assert.Equal(t, p.Kernels(), loaded.Kernels())
	assert.Equal(t, p.Binary(), loaded.Binary())
	assert.Equal(t, lower(t, p, "k"), lower(t, loaded, "k"))
}

// The fixtures were written by the first release. They are never regenerated.
func TestVersion1StaysLoadable(t *testing.T) {
	c := newCompiler()
	load := func(name string, kind Kind) *Program {
		p, err := c.Load(fixture(t, name))
		require.NoError(t, err, name)
		require.Equal(t, kind, p.Kind())
		return p
	}
	linked, log, err := c.Link([]*Program{load("v1-object.bin", Object), load("v1-library.bin", Library)}, "")
	require.NoError(t, err, log)
	assert.Equal(t, lower(t, load("v1-executable.bin", Executable), "stored"), lower(t, linked, "stored"))
}

func TestDamagedBinaries(t *testing.T) {
	c := newCompiler()
	intact := build(t, c, fill, "").Binary()
	for i := range intact {
		flipped := bytes.Clone(intact)
		flipped[i] ^= 0x10
		for _, damaged := range [][]byte{flipped, intact[:i]} {
			_, err := c.Load(damaged)
			requireCode(t, InvalidBinary, err)
		}
	}
}

func TestBinariesOfLaterReleases(t *testing.T) {
	c := newCompiler()
	binary := build(t, c, fill, "").Binary()

	_, err := c.Load(seal(appendSection(unsealed(binary), tagDiscardable|9, []byte("lowered code"))))
	require.NoError(t, err)
	_, err = c.Load(seal(appendSection(unsealed(binary), 9, nil)))
	assert.ErrorContains(t, err, "later release")

	content := unsealed(binary)
	content[len(binaryMagic)] = 2
	_, err = c.Load(seal(content))
	assert.ErrorContains(t, err, "format version 2")
}

// The checksum is made right, so that the fuzzer reaches what is behind it.
func FuzzBinary(f *testing.F) {
	for _, name := range []string{"v1-object.bin", "v1-library.bin", "v1-executable.bin"} {
		f.Add(unsealed(fixture(f, name)))
	}
	c := newCompiler()
	f.Fuzz(func(t *testing.T, content []byte) {
		if bytes.Contains(content, []byte("include")) {
			t.Skip("it may read any file")
		}
		p, err := c.Load(seal(content))
		if err != nil {
			requireCode(t, InvalidBinary, err)
			require.NotContains(t, err.Error(), "internal compiler error")
			return
		}
		again, err := c.Load(p.Binary())
		require.NoError(t, err)
		assert.Equal(t, p.Binary(), again.Binary())
	})
}
