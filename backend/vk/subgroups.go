package vk

// subgroupRequest is what a pipeline asks of its sub-groups. The zero value leaves them to the driver.
type subgroupRequest struct {
	size uint32
	full bool
}

// subgroups returns as much as Vulkan lets the current region ask for.
func (l *launch) subgroups() (r subgroupRequest) {
	code, d := l.kernel.code, l.kernel.dev
	size := uint64(d.config.SubgroupSize)
	if !code.UsesSubgroups || size == 0 {
		return r
	}
	row := l.region[0].local
	if code.FlatGroups {
		row = l.groupSize()
	}
	r.full = d.config.FullSubgroups && row%size == 0
	if d.config.fixedSubgroups && l.groupSize() <= size*uint64(d.physical.MaxFixedSubgroups) {
		r.size = d.config.SubgroupSize
	}
	return r
}
