package settings

// Verify makes the compiler check its own work.
var Verify = declare("VERIFY",
	"Check the IR after every compiler pass, and every shader with SPIRV-Tools", "off", "off", "on")
