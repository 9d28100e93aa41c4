#include "textflag.h"
#include "addresses.h"

ADDRESSES(_rt0_arm64_lib)

// A store straight to the symbol would go through R27, which C expects to be kept.
TEXT ·Load(SB), NOSPLIT|NOFRAME, $0-0
	MOVD $addresses<>(SB), R0
	MOVD $scoria_go(SB), R1
	MOVD R0, (R1)
	RET
