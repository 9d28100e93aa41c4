package capture

import (
	"bytes"
	"crypto/sha256"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// stored returns a capture that the first release wrote. It is never regenerated.
func stored(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/v1.capture")
	require.NoError(t, err)
	return data
}

func decode(t testing.TB, data []byte) *Capture {
	t.Helper()
	c, err := Decode(data)
	require.NoError(t, err)
	return c
}

func encode(t testing.TB, c *Capture) []byte {
	t.Helper()
	var data bytes.Buffer
	require.NoError(t, c.Encode(&data))
	return data.Bytes()
}

func TestVersion1StaysLoadable(t *testing.T) {
	c := decode(t, stored(t))
	assert.Equal(t, "every_kind", c.Kernel)
	assert.True(t, c.Finished)
	assert.Equal(t, Range{Offset: []uint64{2}, Global: []uint64{4}, Local: []uint64{4}}, c.Range)
	assert.Contains(t, string(c.Units[0].Code), "write_imagef")
	var kinds []Kind
	for _, a := range c.Args {
		kinds = append(kinds, a.Kind)
	}
	assert.Equal(t, []Kind{Pointer, Pointer, Value, Local, Null, Image, Sampler, Image}, kinds)
	assert.EqualValues(t, 146, c.Blocks[0].Result()[c.Args[1].Origin])
	assert.Equal(t, 16, c.Blocks[2].PixelSize())
	assert.Equal(t, c, decode(t, encode(t, c)))
}

func TestPassesGetTheirPresentNames(t *testing.T) {
	c := decode(t, stored(t))
	c.Device.Features = map[string]bool{"int8": true, "pass-cursors": false, "pass-idle-stores": false}
	want := map[string]bool{"int8": true, "pass-strength-reduction": false, "pass-redundant-stores": false}
	assert.Equal(t, want, decode(t, encode(t, c)).Device.Features)
}

func TestDamageIsRefused(t *testing.T) {
	intact := stored(t)
	for i := range intact {
		flipped := bytes.Clone(intact)
		flipped[i] ^= 0x10
		for _, damaged := range [][]byte{flipped, intact[:i]} {
			_, err := Decode(damaged)
			require.Error(t, err, "byte %d", i)
		}
	}
	intact[len(magic)] = 2
	_, err := Decode(intact)
	assert.ErrorContains(t, err, "format version 2")
}

var contradictions = map[string]func(*Capture){
	"dimensions":        func(c *Capture) { c.Range.Local = nil },
	"no program":        func(c *Capture) { c.Units = nil },
	`language "ada"`:    func(c *Capture) { c.Units[0].Language = "ada" },
	`kind "pipe"`:       func(c *Capture) { c.Args[0].Kind = "pipe" },
	"no block -1":       func(c *Capture) { c.Args[0].Block = -1 },
	"no block 1":        func(c *Capture) { c.Args[0].Block = 1 },
	"outside its block": func(c *Capture) { c.Args[1].Size = 1<<64 - 8 },
	"block 0 has":       func(c *Capture) { c.Blocks[0].After = []byte{1} },
	"block 1 has":       func(c *Capture) { c.Blocks[1].Image.Region[2] = 0 },
}

func TestContradictionsAreRefused(t *testing.T) {
	for want, edit := range contradictions {
		c := decode(t, stored(t))
		edit(c)
		_, err := Decode(encode(t, c))
		assert.ErrorContains(t, err, want)
	}
}

// The checksum is made right, so that the fuzzer reaches what is behind it.
func FuzzCapture(f *testing.F) {
	add := func(data []byte) { f.Add(data[:len(data)-sha256.Size]) }
	add(stored(f))
	for _, edit := range contradictions {
		c := decode(f, stored(f))
		edit(c)
		add(encode(f, c))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		sum := sha256.Sum256(content)
		c, err := Decode(append(bytes.Clone(content), sum[:]...))
		if err != nil {
			return
		}
		for _, a := range c.Args {
			if a.Kind == Pointer {
				require.LessOrEqual(t, a.Offset, uint64(len(c.Blocks[a.Block].Result()[a.Origin:][:a.Size])))
			}
		}
		written := encode(t, c)
		require.Equal(t, written, encode(t, decode(t, written)))
	})
}

func TestChoice(t *testing.T) {
	for list, want := range map[string][]uint64{
		"": {1}, "*": {1}, "scan": nil, "scan*:3": {3}, "other:1-, scan*:2-3": {2, 3}, "s*:4-,s*": {1, 4, 5},
	} {
		choice, err := ParseChoice(list)
		require.NoError(t, err)
		var got []uint64
		for n := uint64(1); n <= 5; n++ {
			if choice.Includes("scan/up", n) {
				got = append(got, n)
			}
		}
		assert.Equal(t, want, got, list)
	}
	for _, list := range []string{":1", "k:", "k:0", "k:x", "k:3-2", "k:-2", "k:1-x", "k["} {
		_, err := ParseChoice(list)
		assert.ErrorContains(t, err, list)
	}
}

func TestFolderNamesAndLimit(t *testing.T) {
	const limit, memory = 100 << 10, 30 << 10
	dir, c := t.TempDir(), decode(t, stored(t))
	c.Kernel = "../-\x00" + strings.Repeat("k", 300)
	c.Blocks[0] = Block{Before: make([]byte, memory/2)}
	save := func() (string, error) {
		folder, err := OpenFolder(dir, limit)
		require.NoError(t, err)
		file, err := folder.Create(c, memory)
		if err != nil {
			return "", err
		}
		defer file.Close()
		return file.Path, file.Save(c)
	}
	for _, ending := range []string{"-1.capture", "-1.2.capture"} {
		path, err := save()
		require.NoError(t, err)
		assert.Equal(t, filepath.Join(dir, "_____"+strings.Repeat("k", 95)+ending), path)
	}
	_, err := save()
	assert.ErrorIs(t, err, ErrFull)
}
