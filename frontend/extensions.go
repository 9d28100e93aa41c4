package frontend

import (
	"slices"
	"strings"

	"scoria/backend"
	"scoria/compiler"
)

var version1 = compiler.Version{Major: 1}

// Extension is a row of the table of extensions, from which devices take their
// lists and the manual its page.
type Extension struct {
	// Names has one name, or several that the same goes for, separated by spaces.
	Names string
	// Needs says what a device must have, or "" if every device has the extension.
	Needs string
	// Absent says why no device has the extension, or is "" if some do.
	Absent string

	// present is nil for an extension of the language, which the compiler decides on.
	present func(*Device) bool
	version compiler.Version
}

func everywhere(*Device) bool { return true }

func importsMemory(kind backend.HandleKind) func(*Device) bool {
	return func(d *Device) bool { return slices.Contains(d.Limits.MemoryImports, kind) }
}

var runtimeExtensions = []Extension{
	{
		Names: "cl_khr_icd cl_khr_create_command_queue cl_khr_extended_versioning cl_khr_device_uuid " +
			"cl_khr_suggested_local_work_size cl_khr_semaphore cl_ext_migrate_memobject " +
			"cl_arm_printf cl_APPLE_SetMemObjectDestructor",
		present: everywhere, version: version1,
	},
	{Names: "cl_khr_command_buffer", present: everywhere, version: compiler.Version{Minor: 9, Patch: 8}},
	{
		Names: "cl_khr_pci_bus_info", Needs: "`VK_EXT_pci_bus_info`", version: version1,
		present: func(d *Device) bool { return d.Limits.PCI != nil },
	},
	{
		Names: "cl_khr_image2d_from_buffer", Needs: "images", version: version1,
		present: func(d *Device) bool { return d.Limits.Images.PitchAlignment > 0 },
	},
	{
		Names: "cl_ext_buffer_device_address", Needs: "`bufferDeviceAddress` and the built-in compiler",
		present: (*Device).hasAddresses, version: compiler.Version{Major: 1, Patch: 2},
	},
	{
		Names: "cl_arm_import_memory cl_arm_import_memory_host", Needs: "`VK_EXT_external_memory_host`", version: version1,
		present: func(d *Device) bool { return d.Limits.ImportsHostMemory },
	},
	{
		Names: "cl_arm_import_memory_dma_buf", version: version1,
		Needs:   "`VK_EXT_external_memory_host` and `VK_EXT_external_memory_dma_buf`",
		present: func(d *Device) bool { return d.Limits.ImportsHostMemory && importsMemory(backend.DMABuf)(d) },
	},
	{
		Names: "cl_khr_external_memory", Needs: "`VK_KHR_external_memory_fd`", version: compiler.Version{Major: 1, Patch: 1},
		present: func(d *Device) bool { return len(d.Limits.MemoryImports) > 0 },
	},
	{
		Names: "cl_khr_external_memory_opaque_fd", Needs: "`VK_KHR_external_memory_fd`",
		present: importsMemory(backend.OpaqueFD), version: version1,
	},
	{
		Names: "cl_khr_external_memory_dma_buf", Needs: "`VK_EXT_external_memory_dma_buf`",
		present: importsMemory(backend.DMABuf), version: version1,
	},
	{
		Names: "cl_khr_external_semaphore", Needs: "`VK_KHR_external_semaphore_fd`", version: compiler.Version{Major: 1, Patch: 1},
		present: func(d *Device) bool {
			return d.sharesSemaphores(backend.OpaqueFD) || d.sharesSemaphores(backend.SyncFD)
		},
	},
	{
		Names: "cl_khr_external_semaphore_opaque_fd", Needs: "`VK_KHR_external_semaphore_fd` with opaque descriptors",
		present: func(d *Device) bool { return d.sharesSemaphores(backend.OpaqueFD) }, version: version1,
	},
	{
		Names: "cl_khr_external_semaphore_sync_fd", Needs: "`VK_KHR_external_semaphore_fd` with sync files",
		present: func(d *Device) bool { return d.sharesSemaphores(backend.SyncFD) }, version: version1,
	},
}

// findExtensions joins the compiler's extensions and the runtime's.
func (d *Device) findExtensions() []compiler.Named {
	list := slices.Clone(d.compiler.Capabilities().Extensions)
	for _, row := range runtimeExtensions {
		for name := range strings.FieldsSeq(row.Names) {
			if row.present(d) && !d.compiles(name) {
				list = append(list, compiler.Named{Name: name, Version: row.version})
			}
		}
	}
	slices.SortFunc(list, func(a, b compiler.Named) int { return strings.Compare(a.Name, b.Name) })
	return list
}
