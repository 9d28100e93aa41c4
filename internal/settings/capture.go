package settings

// The settings that narrow Capture.
var (
	CaptureLaunches = declare("CAPTURE_LAUNCHES",
		"The kernels and launch numbers that "+Capture.Name+" saves, as in blur,scan_*:3-5", "the first launch of each kernel")
	CaptureLimit = declare("CAPTURE_LIMIT",
		"The MiB that the captures in the folder of "+Capture.Name+" may take", "1024")
)
