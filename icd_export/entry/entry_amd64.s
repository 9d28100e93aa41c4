#include "textflag.h"
#include "addresses.h"

ADDRESSES(_rt0_amd64_lib)

TEXT ·Load(SB), NOSPLIT|NOFRAME, $0-0
	LEAQ addresses<>(SB), AX
	MOVQ AX, scoria_go(SB)
	RET
