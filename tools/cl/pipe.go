package cl

// CreatePipe creates a pipe that holds so many packets of a size.
func (c Context) CreatePipe(packetSize, capacity int) (Mem, error) {
	return Create[Mem]("clCreatePipe", uintptr(c), 0, uintptr(packetSize), uintptr(capacity), 0)
}
