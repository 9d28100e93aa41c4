package settings

// Check is how `scoria check` asks for the checks, and hears of what they find.
var Check = declare("CHECK",
	"Check kernels as scoria check does, and report to the log, or as JSON lines to a file: log, or a path", "no checks")
