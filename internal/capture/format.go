package capture

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
)

// docs/debugging.md describes this format. Every later release must read it.
const (
	magic      = "\x7fScoCap\x00"
	version    = 1
	headerSize = len(magic) + 4
	lengthSize = 8
)

var le = binary.LittleEndian

// payloads returns the bytes that follow the description, in the order of the file.
func (c *Capture) payloads() (list []*[]byte) {
	for i := range c.Units {
		list = append(list, &c.Units[i].Code)
	}
	for i := range c.Blocks {
		list = append(list, &c.Blocks[i].Before, &c.Blocks[i].After)
	}
	return list
}

// Encode writes the capture.
func (c *Capture) Encode(w io.Writer) error {
	description, err := json.Marshal(c)
	if err != nil {
		return err
	}
	sum := sha256.New()
	// The buffer keeps the first error for Flush.
	out := bufio.NewWriter(io.MultiWriter(w, sum))
	_, _ = out.Write(le.AppendUint32([]byte(magic), version))
	for _, section := range append([]*[]byte{&description}, c.payloads()...) {
		_, _ = out.Write(le.AppendUint64(nil, uint64(len(*section))))
		_, _ = out.Write(*section)
	}
	if err := out.Flush(); err != nil {
		return err
	}
	_, err = w.Write(sum.Sum(nil))
	return err
}

// Decode reads a capture, which goes on to refer to data.
func Decode(data []byte) (*Capture, error) {
	if len(data) < headerSize+sha256.Size || !bytes.HasPrefix(data, []byte(magic)) {
		return nil, errors.New("the file is not a capture")
	}
	if v := le.Uint32(data[len(magic):]); v != version {
		return nil, fmt.Errorf("the capture has format version %d, and this release reads version %d", v, version)
	}
	end := len(data) - sha256.Size
	if sha256.Sum256(data[:end]) != [sha256.Size]byte(data[end:]) {
		return nil, errors.New("the capture is damaged: its checksum is wrong")
	}
	c, err := decodeSections(data[headerSize:end])
	if err != nil {
		return nil, fmt.Errorf("the capture is invalid: %w", err)
	}
	return c, nil
}

// formerPasses has the present names of the passes that captures may know by others.
var formerPasses = map[string]string{"pass-cursors": "pass-strength-reduction", "pass-idle-stores": "pass-redundant-stores"}

func (d *Device) renamePasses() {
	for former, present := range formerPasses {
		if on, ok := d.Features[former]; ok {
			delete(d.Features, former)
			d.Features[present] = on
		}
	}
}

func decodeSections(data []byte) (*Capture, error) {
	description, data, err := cutSection(data)
	if err != nil {
		return nil, err
	}
	c := new(Capture)
	if err := json.Unmarshal(description, c); err != nil {
		return nil, err
	}
	c.Device.renamePasses()
	for _, payload := range c.payloads() {
		if *payload, data, err = cutSection(data); err != nil {
			return nil, err
		}
	}
	return c, c.check()
}

// cutSection returns the first section, or nil if it is empty, and the rest.
func cutSection(data []byte) (section, rest []byte, err error) {
	if len(data) < lengthSize || le.Uint64(data) > uint64(len(data)-lengthSize) {
		return nil, nil, errors.New("a section is truncated")
	}
	size, data := le.Uint64(data), data[lengthSize:]
	if size == 0 {
		return nil, data, nil
	}
	return data[:size:size], data[size:], nil
}

// Load reads a capture from a file.
func Load(path string) (*Capture, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	c, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}
