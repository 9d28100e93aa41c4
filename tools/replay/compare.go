package replay

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash"
	"hash/fnv"

	"scoria/internal/capture"
)

// A Result is what became of one replay.
type Result struct {
	// Failure says why the launch did not run to its end, if it did not.
	Failure     string       `json:"failure,omitempty"`
	Differences []Difference `json:"differences,omitempty"`
	// Digest is the same for replays that differ from the capture in the same way.
	Digest string `json:"digest,omitempty"`
	// Refusals are the captured build options that the replay did without.
	Refusals []Refusal `json:"refused_options,omitempty"`
}

// Matches reports whether the replay ran, and left what the captured launch did.
func (r Result) Matches() bool { return r.Failure == "" && len(r.Differences) == 0 }

func (r Result) sameAs(other Result) bool {
	return (r.Failure == "") == (other.Failure == "") && r.Digest == other.Digest
}

// A Difference is the memory of an argument that is not as captured.
type Difference struct {
	Arg      int    `json:"argument"`
	Name     string `json:"name,omitempty"`
	TypeName string `json:"type,omitempty"`
	// Count of the Total values differ. Each lane of a vector is a value.
	Count int     `json:"count"`
	Total int     `json:"total"`
	First []Value `json:"first"`
}

// A Value is one that differs.
type Value struct {
	// At is an index, a pixel or a byte, as in "[3].s1", "(2, 0, 0).s3" or "byte 12".
	At       string `json:"at"`
	Before   string `json:"before"`
	Captured string `json:"captured"`
	Replayed string `json:"replayed"`
	ULPs     uint64 `json:"ulps,omitempty"`
}

// Compare finds where the blocks that Run returned are not as captured, and keeps up to show values of each
// argument. All NaNs are equal, and the padding of three-element vectors is left out.
func Compare(c *capture.Capture, results [][]byte, show int) (r Result) {
	if !c.Finished {
		return r
	}
	digest := fnv.New128a()
	for i := range c.Args {
		a := &c.Args[i]
		if a.Kind != capture.Pointer && a.Kind != capture.Image {
			continue
		}
		d := Difference{Arg: i, Name: a.Name, TypeName: a.TypeName}
		newView(a, &c.Blocks[a.Block], results[a.Block]).compare(&d, show, digest)
		if d.Count > 0 {
			r.Differences = append(r.Differences, d)
			r.Digest = fmt.Sprintf("%x", digest.Sum(nil))
		}
	}
	return r
}

// A view is the memory of an argument.
type view struct {
	element
	image                      *capture.ImageDesc
	before, captured, replayed []byte
	// pointer is the offset that the argument points at.
	pointer int
}

func newView(a *capture.Arg, b *capture.Block, result []byte) *view {
	if b.Image != nil {
		return &view{pixel(b), b.Image, b.Before, b.Result(), result, 0}
	}
	start, end := a.Origin, a.Origin+a.Size
	v := &view{pointee(a.TypeName, int(a.Size)), nil, b.Before[start:end], b.Result()[start:end], result[start:end], int(a.Offset)}
	if v.pointer%(v.size*v.stride) != 0 {
		v.element = element{words(int(a.Size)), 1, 1}
	}
	return v
}

func (v *view) compare(d *Difference, show int, digest hash.Hash) {
	if bytes.Equal(v.captured, v.replayed) {
		return
	}
	var record []byte
	for i := range len(v.captured) / v.size {
		if i%v.stride >= v.lanes {
			continue
		}
		d.Total++
		at := i * v.size
		want, got := v.load(v.captured[at:]), v.load(v.replayed[at:])
		if want == got || v.isNaN(want) && v.isNaN(got) {
			continue
		}
		if d.Count++; d.Count <= show {
			d.First = append(d.First, Value{v.place(i), v.format(v.load(v.before[at:])), v.format(want), v.format(got), v.ulps(want, got)})
		}
		record = binary.AppendUvarint(binary.AppendUvarint(record[:0], uint64(i)), got)
		digest.Write(record)
	}
}

// place names the ith scalar.
func (v *view) place(i int) string {
	lane := ""
	if v.lanes > 1 {
		lane = fmt.Sprintf(".s%x", i%v.stride)
	}
	switch index := i / v.stride; {
	case v.image != nil:
		width, height := int(v.image.Region[0]), int(v.image.Region[1])
		return fmt.Sprintf("(%d, %d, %d)%s", index%width, index/width%height, index/width/height, lane)
	case v.class == opaque:
		return fmt.Sprint("byte ", i*v.size-v.pointer)
	default:
		return fmt.Sprintf("[%d]%s", index-v.pointer/(v.size*v.stride), lane)
	}
}
