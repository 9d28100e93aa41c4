// Package openclc is the OpenCL C front end. It accepts what clang accepts in
// real programs, reports faults as clang does, and gives an ir.Module.
//
// A source passes through the subpackages in this order: cpp preprocesses,
// syntax parses, and check makes the typed tree, one declaration at a time.
// irgen turns a function's tree into IR only when its body is asked for.
package openclc

import (
	"errors"
	"fmt"
	"io"

	"scoria/compiler/ir"
	"scoria/compiler/openclc/check"
	"scoria/compiler/openclc/cpp"
	"scoria/compiler/openclc/irgen"
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/tree"
)

// ErrFailed says that the source has errors, which the build log describes. It comes wrapped with the first of them.
var ErrFailed = errors.New("the OpenCL C source has errors")

// Compile checks src and returns it as a module that is yet to be linked. The
// log has the warnings, and the errors if err is ErrFailed. name is the
// source's name in the log and in __FILE__.
func Compile(name, src string, cfg *Config) (module *ir.Module, log string, err error) {
	var unit *tree.Unit
	var positions *source.Map
	log, err = run(name, src, cfg, cfg.Preprocessed, func(p *cpp.Preprocessor, log *source.Log) {
		language := cfg.language()
		p.OnEnable = language.Enable
		parser := syntax.NewParser(p.Next, language.IsTypeName, log)
		unit, positions = check.Check(parser.Declarations, language, log), log.Map
	})
	if err != nil {
		return nil, log, err
	}
	if cfg.NoPositions {
		positions = nil
	}
	return irgen.Module(unit, positions, cfg.floatFlags()), log, nil
}

// run lets consume read the tokens of src, and returns the build log.
func run(name, src string, cfg *Config, output io.Writer, consume func(*cpp.Preprocessor, *source.Log)) (string, error) {
	log := &source.Log{Map: &source.Map{}, NoWarnings: cfg.NoWarnings, WarningsAsErrors: cfg.WarningsAsErrors}
	var p *cpp.Preprocessor
	ok := log.Run(func() {
		p = cpp.New(cpp.Input{Name: name, Text: src}, cpp.Config{
			Extensions: cfg.Extensions,
			Prelude:    cfg.prelude(), IncludeDirs: cfg.IncludeDirs, Headers: cfg.Headers, Output: output,
			HasBuiltin: cfg.language().HasBuiltin, HasAttribute: check.HasAttribute, Dependencies: cfg.Dependencies,
		}, token.NewTable(), log)
		consume(p, log)
	})
	if !ok {
		return log.String(), fmt.Errorf("%w: %s", ErrFailed, log.FirstError())
	}
	return log.String(), p.Flush()
}
