package compiler

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"scoria/compiler/builtins"
	"scoria/compiler/openclc"
)

// flag is a set of the options that take no value.
type flag uint32

const (
	singlePrecisionConstant flag = 1 << iota
	denormsAreZero
	correctlyRounded
	madEnable
	unsafeMath
	finiteMath
	relaxedMath
	uniformGroups
	nonUniformGroups
	sourceLines
	noWarnings
	warningsAsErrors
	createLibrary
	enableLinkOptions
)

// stage is a set of the steps that take options.
type stage uint8

const (
	compiling stage = 1 << iota
	linking
)

// switches has the options without a value. Those without a flag grant or ask
// for something that makes no difference here.
var switches = map[string]struct {
	sets   flag
	stages stage
}{
	"-cl-single-precision-constant":          {singlePrecisionConstant, compiling},
	"-cl-denorms-are-zero":                   {denormsAreZero, compiling | linking},
	"-cl-fp32-correctly-rounded-divide-sqrt": {correctlyRounded, compiling},
	"-cl-opt-disable":                        {0, compiling},
	"-cl-strict-aliasing":                    {0, compiling},
	"-cl-uniform-work-group-size":            {uniformGroups, compiling},
	"-cl-arm-non-uniform-work-group-size":    {nonUniformGroups, compiling},
	"-cl-no-subgroup-ifp":                    {0, compiling | linking},
	"-cl-mad-enable":                         {madEnable, compiling},
	"-cl-no-signed-zeros":                    {0, compiling | linking},
	"-cl-no-signed-zeroes":                   {0, compiling | linking}, // the spelling of OpenCL 1.2's linker
	"-cl-unsafe-math-optimizations":          {unsafeMath | madEnable, compiling | linking},
	"-cl-finite-math-only":                   {finiteMath, compiling | linking},
	"-cl-fast-relaxed-math":                  {relaxedMath | unsafeMath | madEnable | finiteMath, compiling | linking},
	"-cl-kernel-arg-info":                    {0, compiling},
	"-g":                                     {sourceLines, compiling},
	"-w":                                     {noWarnings, compiling},
	"-Werror":                                {warningsAsErrors, compiling},
	"-create-library":                        {createLibrary, linking},
	"-enable-link-options":                   {enableLinkOptions, linking},
}

var standards = map[string]openclc.Version{
	"CL1.0": openclc.CL10, "CL1.1": openclc.CL11, "CL1.2": openclc.CL12,
	"CL2.0": openclc.CL20, "CL3.0": openclc.CL30, "CL3.1": openclc.CL31,
}

var (
	// vendorOption matches the tuning options that applications add when they recognise a vendor.
	vendorOption = regexp.MustCompile(`^-((cl-)?(nv|intel|qcom|img|arm)-.+|ze-opt-.+|O[0-5]|f(no-)?bin-.+|fkernel-.+|save-temps.*|W[a-z-]{3,}(=.+)?)$`)
	macroName    = regexp.MustCompile(`^[\pL_$][\pL\pN_$]*(\([^()]*\))?`)
)

// vendorValues are the vendor options whose value may be the next word.
var vendorValues = []string{"-cl-nv-maxrregcount", "-cl-nv-opt-level", "-cl-nv-arch", "-cl-nv-cstd"}

// options is a parsed option string.
type options struct {
	flags       flag
	version     openclc.Version
	macros      []openclc.Macro
	includeDirs []string
	// kept has the options that still matter once the source is preprocessed.
	kept []string
	// notes is the start of the log.
	notes string
}

func (o *options) has(f flag) bool { return o.flags&f != 0 }

// stored returns the part of o that a unit keeps.
func (o *options) stored() *options {
	return &options{flags: o.flags, version: o.version, kept: o.kept}
}

// text returns the options that a unit keeps, as a binary spells them.
func (o *options) text() string { return strings.Join(o.kept, " ") }

func (o *options) library() builtins.Options {
	return builtins.Options{
		UnsafeMath: o.has(unsafeMath), FiniteMath: o.has(finiteMath),
		DenormsAreZero: o.has(denormsAreZero), CorrectlyRoundedDivideSqrt: o.has(correctlyRounded),
		GenericAddressSpace: o.version >= openclc.CL20,
	}
}

func parseOptions(text string, at stage) (*options, error) {
	words, err := splitWords(text)
	o := &options{}
	for err == nil && len(words) > 0 {
		words, err = o.take(words[0], words[1:], at)
	}
	if err == nil && o.has(enableLinkOptions) && !o.has(createLibrary) {
		err = errors.New("-enable-link-options needs -create-library")
	}
	return o, err
}

// take parses the option that starts with word, and returns the words after it.
func (o *options) take(word string, rest []string, at stage) ([]string, error) {
	if s, ok := switches[word]; ok && s.stages&at != 0 {
		o.setSwitch(word)
		return rest, nil
	}
	switch {
	case vendorOption.MatchString(word):
		if slices.Contains(vendorValues, word) && len(rest) > 0 && !strings.HasPrefix(rest[0], "-") {
			rest = rest[1:]
		}
		o.notes += fmt.Sprintf("note: the option %q is for another compiler, and has no effect\n", word)
		return rest, nil
	case at == linking:
		return nil, fmt.Errorf("%q is not an option of the linker", word)
	case isStandard(word):
		return rest, o.setStandard(strings.ToUpper(strings.TrimPrefix(word, "-cl-std=")))
	case len(word) > 2 && word[0] == '-' && strings.IndexByte("DUI", word[1]) >= 0:
		return rest, o.setValue(word[:2], word[2:])
	case word == "-D" || word == "-U" || word == "-I":
		if len(rest) == 0 {
			return nil, fmt.Errorf("%s needs a value", word)
		}
		return rest[1:], o.setValue(word, rest[0])
	}
	return nil, fmt.Errorf("unknown option %q", word)
}

func (o *options) setSwitch(word string) {
	o.flags |= switches[word].sets
	o.kept = append(o.kept, word)
}

func isStandard(word string) bool { return strings.HasPrefix(word, "-cl-std=") }

func (o *options) setStandard(name string) error {
	if strings.HasPrefix(name, "CLC++") {
		return errors.New("to use C++ for OpenCL, compile it to SPIR-V with clang and give that to clCreateProgramWithIL")
	}
	version, ok := standards[name]
	if !ok {
		return fmt.Errorf("%q is not a version of OpenCL C; use CL1.0, CL1.1, CL1.2, CL2.0, CL3.0 or CL3.1", name)
	}
	o.setVersion(version)
	return nil
}

func (o *options) setVersion(v openclc.Version) {
	o.version = v
	// clspv refuses an option that is given twice.
	o.kept = slices.DeleteFunc(o.kept, isStandard)
	o.kept = append(o.kept, fmt.Sprintf("-cl-std=CL%d.%d", v/100, v/10%10))
}

func (o *options) setValue(option, value string) error {
	if option == "-I" {
		o.includeDirs = append(o.includeDirs, value)
		return nil
	}
	head, body, hasBody := strings.Cut(value, "=")
	name := macroName.FindString(head)
	surplus := head[len(name):]
	if name == "" || strings.HasPrefix(surplus, "(") {
		return fmt.Errorf("%s is followed by %q, which is not the name of a macro", option, head)
	}
	if !hasBody {
		body = "1"
	}
	// As in a #define, the body starts where the name ends. Programs make such options of the device's name.
	if surplus != "" {
		body = surplus + " " + body
		o.notes += fmt.Sprintf("note: in %q the name of the macro is %q\n", option+value, name)
	}
	o.macros = append(o.macros, openclc.Macro{Name: name, Value: body, Undefine: option == "-U"})
	return nil
}

// splitWords splits options at white space. Double quotes keep spaces in a word,
// and a backslash escapes a quote, a space or itself. Single quotes count only
// around a whole word or path, since elsewhere they make a character constant.
func splitWords(text string) (words []string, err error) {
	for {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
		if text == "" {
			return words, nil
		}
		var word string
		if word, text, err = cutWord(text); err != nil {
			return nil, err
		}
		words = append(words, word)
	}
}

func cutWord(text string) (word, rest string, err error) {
	var out []byte
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text) && strings.IndexByte(`\" `, text[i+1]) >= 0:
			i++
			out = append(out, text[i])
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			out = append(out, c)
		case c == '"' || c == '\'' && (i == 0 || text[:i] == "-I"):
			quote = c
		case strings.IndexByte(" \t\n\v\f\r", c) >= 0:
			return string(out), text[i:], nil
		default:
			out = append(out, c)
		}
	}
	if quote != 0 {
		return "", "", fmt.Errorf("the quote in %q is not closed", text)
	}
	return string(out), "", nil
}
