package cpp

import (
	"path"
	"strconv"
	"strings"
	"time"

	"scoria/compiler/openclc/token"
)

// features are the names that __has_feature and __has_extension know.
var features = map[string]bool{
	"c_alignas": true, "c_alignof": true, "c_generic_selections": true, "c_static_assert": true,
	"attribute_overloadable": true, "attribute_ext_vector_type": true,
}

func (p *Preprocessor) defineBuiltins() {
	define := func(name string, value func(*Preprocessor, token.Token) token.Token) {
		sym := p.table.Intern(name)
		p.macros.Set(sym, &macro{name: token.Token{Sym: sym}, builtin: value})
	}
	number := func(name string, value func(token.Token) int) {
		define(name, func(p *Preprocessor, t token.Token) token.Token {
			return p.makeToken(token.Number, strconv.Itoa(value(t)), t)
		})
	}
	text := func(name string, value func(token.Token) string) {
		define(name, func(p *Preprocessor, t token.Token) token.Token {
			return p.makeToken(token.StringLit, token.Quote(value(t)), t)
		})
	}
	query := func(name string, answer func(string) bool) {
		number(name, func(t token.Token) int {
			operand := p.queryOperand(t)
			return int(truth(operand != nil && answer(p.spell(operand, token.Token.Text))).bits)
		})
	}
	number("__LINE__", func(t token.Token) int { return p.log.Map.Position(t.Pos).Line })
	number("__INCLUDE_LEVEL__", func(token.Token) int { return len(p.includers) })
	number("__COUNTER__", func(token.Token) int {
		p.counter++
		return p.counter - 1
	})
	text("__FILE__", func(t token.Token) string { return p.log.Map.Position(t.Pos).File })
	text("__FILE_NAME__", func(t token.Token) string { return path.Base(p.log.Map.Position(t.Pos).File) })
	text("__BASE_FILE__", func(token.Token) string { return p.main })
	now := time.Now()
	clock := func(name, layout string) {
		text(name, func(token.Token) string {
			p.cfg.Dependencies.addClock()
			return now.Format(layout)
		})
	}
	clock("__DATE__", "Jan _2 2006")
	clock("__TIME__", time.TimeOnly)

	hasFeature := func(name string) bool { return features[strings.Trim(name, "_")] }
	query("__has_feature", hasFeature)
	query("__has_extension", hasFeature)
	query("__has_builtin", p.cfg.HasBuiltin)
	query("__has_attribute", p.cfg.HasAttribute)
	query("__is_identifier", func(name string) bool { return p.table.Intern(name).Keyword == token.Ident })
	query("__has_include", func(name string) bool { return p.hasInclude(name, false) })
	query("__has_include_next", func(name string) bool { return p.hasInclude(name, true) })
	for _, name := range []string{"__has_c_attribute", "__has_declspec_attribute", "__has_warning"} {
		query(name, func(string) bool { return false })
	}
}

// queryOperand reads the parenthesised operand of __has_feature and its kin.
func (p *Preprocessor) queryOperand(name token.Token) []token.Token {
	m := &macro{name: name, params: []*token.Symbol{name.Sym}, variadic: true}
	if t := p.raw(); t.Kind != token.LParen {
		p.log.Errorf(name.Pos, "missing '(' after '%s'", name.Text())
		p.unread(t)
		return nil
	}
	var args arguments
	if !p.readArguments(m, name, &args) {
		return nil
	}
	if len(args.written) == 0 {
		p.log.Errorf(name.Pos, "'%s' needs an operand", name.Text())
		return nil
	}
	if strings.HasPrefix(name.Text(), "__has_include") && args.written[0].Kind == token.Ident {
		return p.expandedArgument(&args, 0)
	}
	return args.written
}
