package frontend

import (
	"cmp"
	"fmt"

	"scoria/compiler"
	"scoria/internal/settings"
)

// chosenText answers with the user's choice, if there is one. Some programs run only on names that they know.
func chosenText(choice *settings.Setting, truth string) Answer {
	return text(cmp.Or(choice.Get(), truth))
}

// chosenVersion is the numeric version that agrees with the text of the user's choice.
func chosenVersion(choice *settings.Setting, truth compiler.Version) Answer {
	var chosen compiler.Version
	if _, err := fmt.Sscanf(choice.Get(), "OpenCL %d.%d", &chosen.Major, &chosen.Minor); err != nil {
		return u32(truth.Packed())
	}
	return u32(chosen.Packed())
}
