package spv

// What two extensions add that are newer than the grammar from which the rest is generated.
const (
	ExtensionFMA                = "SPV_KHR_fma"
	CapabilityFMAKHR Capability = 6030
	OpFmaKHR         Op         = 4427

	ExtensionFloatControls2                      = "SPV_KHR_float_controls2"
	CapabilityFloatControls2       Capability    = 6029
	ExecutionModeFPFastMathDefault ExecutionMode = 6028

	FPFastMathModeAllowContract  FPFastMathMode = 0x10000
	FPFastMathModeAllowReassoc   FPFastMathMode = 0x20000
	FPFastMathModeAllowTransform FPFastMathMode = 0x40000
)

// What Intel's newer hints add.
const (
	CapabilityCacheControlsINTEL     Capability = 6441
	DecorationCacheControlLoadINTEL  Decoration = 6442
	DecorationCacheControlStoreINTEL Decoration = 6443

	CapabilityFPGAKernelAttributesv2INTEL  Capability    = 6161
	ExecutionModeRegisterMapInterfaceINTEL ExecutionMode = 6160

	CapabilityRegisterLimitsINTEL           Capability    = 6460
	ExecutionModeMaximumRegistersINTEL      ExecutionMode = 6461
	ExecutionModeMaximumRegistersIdINTEL    ExecutionMode = 6462
	ExecutionModeNamedMaximumRegistersINTEL ExecutionMode = 6463
)
