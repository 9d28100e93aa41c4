package checklog

import (
	"encoding/json"
	"errors"
	"os"
	"sync"

	"scoria/internal/log"
	"scoria/internal/settings"
)

// toLog is the value of SCORIA_CHECK that names no file.
const toLog = "log"

// process has what this one has said.
var process struct {
	sync.Mutex
	seen   Seen
	warned bool
}

// Tell passes on an entry, unless this process has done so: to the file of SCORIA_CHECK, or failing that to the log.
func Tell(e Entry) {
	process.Lock()
	defer process.Unlock()
	if !process.seen.Add(&e) {
		return
	}
	if path := settings.Check.Get(); path != "" && path != toLog {
		err := appendEntry(path, &e)
		if err == nil {
			return
		}
		if !process.warned {
			log.Noticef("%s: %v", settings.Check.Name, err)
			process.warned = true
		}
	}
	switch {
	case e.Finding != nil:
		log.Noticef("%v", e.Finding)
	case e.Note != nil:
		log.Noticef("%v", e.Note)
	}
}

// appendEntry makes one write, so that the lines of processes do not mix. It keeps no descriptor, which a host might close.
func appendEntry(path string, e *Entry) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}
