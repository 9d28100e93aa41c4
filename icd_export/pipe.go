package main

import (
	"scoria/frontend"
	enum "scoria/packedenums"
	"scoria/validation"
)

func createPipe(c *frontend.Context, flags enum.MemBits, packetSize, capacity uint32, props frontend.Properties) (*frontend.Memory, error) {
	if err := validation.CreatePipe(c, flags, packetSize, capacity, props); err != nil {
		return nil, err
	}
	return frontend.NewPipe(c, flags, packetSize, capacity)
}

func getPipeInfo(m *frontend.Memory, name enum.PipeInfo, out query) error {
	if err := validation.Pipe(m); err != nil {
		return err
	}
	return out.reply(m.PipeInfo(name))
}
