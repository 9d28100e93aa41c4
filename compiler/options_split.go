package compiler

import (
	"slices"
	"strings"
	"unicode"
)

// SplitOptions returns each option of a string as it is spelt there, with its quotes and its value. They need not be known ones.
func SplitOptions(text string) (options []string, err error) {
	previous := ""
	for {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
		if text == "" {
			return options, nil
		}
		word, rest, err := cutWord(text)
		if err != nil {
			return nil, err
		}
		spelling := text[:len(text)-len(rest)]
		if isValueOf(previous, word) {
			options[len(options)-1] += " " + spelling
			word = ""
		} else {
			options = append(options, spelling)
		}
		previous, text = word, rest
	}
}

func isValueOf(option, word string) bool {
	return option == "-D" || option == "-U" || option == "-I" || slices.Contains(vendorValues, option) && !strings.HasPrefix(word, "-")
}
