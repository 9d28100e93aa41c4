package syntax

import (
	"math/bits"
	"slices"
	"strconv"

	"scoria/compiler/openclc/token"
)

// pragma parses one of the pragmas that the preprocessor hands on. It gives a
// statement, a hint for the next loop, or neither.
func (p *Parser) pragma() (s Stmt, hint *UnrollHint) {
	at := Node{p.next().Pos}
	name := p.next().Text()
	if name != "unroll" && name != "nounroll" && name != "pack" {
		name = p.next().Text()
	}
	switch name {
	case "unroll":
		hint = &UnrollHint{}
		if p.tok.Kind != token.PragmaEnd {
			p.try(func() { hint.Count = p.conditional() })
		}
		p.pragmaWords()
	case "nounroll":
		hint = &UnrollHint{Never: true}
		p.pragmaWords()
	case "loop":
		hint = p.loopPragma()
	case "pack":
		p.packPragma(at, p.pragmaWords())
	default:
		s = p.contractPragma(at, p.pragmaWords())
	}
	return s, hint
}

// pragmaWords returns the rest of a pragma without its punctuation.
func (p *Parser) pragmaWords() []string {
	var words []string
	for p.tok.Kind != token.EOF && !p.accept(token.PragmaEnd) {
		if t := p.next(); t.Sym != nil {
			words = append(words, t.Text())
		}
	}
	return words
}

// loopPragma parses the options of "#pragma clang loop", of which only unrolling matters.
func (p *Parser) loopPragma() *UnrollHint {
	var hint *UnrollHint
	p.try(func() {
		for p.tok.Kind == token.Ident {
			option, value := p.next().Text(), p.condition()
			if name, ok := value.(*Name); ok && option == "unroll" {
				hint = &UnrollHint{Never: name.String() == "disable"}
			} else if option == "unroll_count" {
				hint = &UnrollHint{Count: value}
			}
		}
	})
	p.pragmaWords()
	return hint
}

func (p *Parser) contractPragma(at Node, words []string) Stmt {
	if i := slices.Index(words, "contract"); i >= 0 {
		words = words[i+1:]
	} else if len(words) > 1 {
		return nil // Another option of "#pragma clang fp".
	}
	if len(words) > 0 {
		switch words[0] {
		case "ON", "on", "fast":
			return &Contract{Node: at, On: true}
		case "OFF", "off":
			return &Contract{Node: at}
		case "DEFAULT":
			return &Contract{Node: at, Default: true}
		}
	}
	p.log.Warnf(at.At, "unknown-pragmas", "expected 'ON' or 'OFF' or 'DEFAULT' in pragma")
	return nil
}

func (p *Parser) packPragma(at Node, words []string) {
	if len(words) == 0 {
		p.pack = 0
	}
	for _, word := range words {
		n, err := strconv.ParseUint(word, 0, 8)
		switch last := len(p.packs) - 1; {
		case word == "push":
			p.packs = append(p.packs, p.pack)
		case word == "pop" && last >= 0:
			p.pack, p.packs = p.packs[last], p.packs[:last]
		case err == nil && bits.OnesCount64(n) <= 1 && n <= 16:
			p.pack = int(n)
		case err == nil:
			p.log.Warnf(at.At, "ignored-pragmas", "expected #pragma pack parameter to be '1', '2', '4', '8', or '16'")
		}
	}
}
