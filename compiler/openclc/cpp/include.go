package cpp

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/token"
)

type openFile struct {
	*source.File
	lexer        token.Lexer
	conditionals []conditional
	// nextDir is the include directory at which #include_next begins.
	nextDir int
}

func (p *Preprocessor) open(name string, text *source.Text, includedAt source.Pos) {
	p.log.Check(includedAt, &source.SourceSize, p.log.Map.Size()+len(text.Clean))
	f := p.log.Map.AddFile(name, text, includedAt)
	p.file = &openFile{File: f, lexer: token.NewLexer(text.Clean, f.Base, p.table, p.log)}
}

// closeFile goes back to the including file, if there is one.
func (p *Preprocessor) closeFile() bool {
	for _, c := range p.file.conditionals {
		p.log.Errorf(c.pos, "unterminated conditional directive")
	}
	p.file.conditionals = nil
	n := len(p.includers)
	if n > 0 {
		p.file, p.includers = p.includers[n-1], p.includers[:n-1]
	}
	return n > 0
}

func (p *Preprocessor) include(directive token.Token) {
	pos := p.file.lexer.Pos()
	pos.Offset++
	name, angled := p.file.lexer.HeaderName()
	if angled {
		p.endDirective(directive.Text())
	} else {
		operands := p.appendExpanded(nil, p.line())
		if len(operands) > 1 && operands[0].Kind == token.StringLit {
			p.log.Warnf(operands[1].Pos, "extra-tokens", "extra tokens at end of #include directive")
			operands = operands[:1]
		}
		if name, angled = splitHeaderName(p.spell(operands, token.Token.Text)); name == "" {
			p.log.Errorf(directive.Pos, `expected "FILENAME" or <FILENAME>`)
			return
		}
	}
	p.includes++
	p.log.Check(pos, &source.IncludeCount, p.includes)
	p.log.Check(pos, &source.IncludeDepth, len(p.includers)+1)
	h, err := p.find(name, angled, directive.Text() == "include_next")
	if errors.Is(err, fs.ErrNotExist) {
		p.log.Fatalf(pos, "'%s' file not found", name)
	} else if err != nil {
		p.log.Fatalf(pos, "cannot read '%s': %v", name, err)
	}
	if len(p.once) > 0 && p.once[p.identity(h.path)] {
		return
	}
	if directive.Text() == "import" {
		p.once[p.identity(h.path)] = true
	}
	p.includers = append(p.includers, p.file)
	p.open(h.path, h.text, pos)
	p.file.nextDir = h.nextDir
}

// splitHeaderName takes "name" or <name> apart. The name is empty for anything else.
func splitHeaderName(s string) (name string, angled bool) {
	if last := len(s) - 1; last > 0 && (s[0] == '"' && s[last] == '"' || s[0] == '<' && s[last] == '>') {
		return s[1:last], s[0] == '<'
	}
	return "", false
}

func (p *Preprocessor) hasInclude(operand string, next bool) bool {
	name, angled := splitHeaderName(operand)
	p.includes++
	p.log.Check(p.file.lexer.Pos(), &source.IncludeCount, p.includes)
	_, err := p.find(name, angled, next)
	return name != "" && err == nil
}

// identity is the same for all paths to one file.
func (p *Preprocessor) identity(path string) string {
	if _, embedded := p.cfg.Headers[path]; embedded {
		return path
	}
	return resolve(path)
}

// resolve returns a file's absolute path without symbolic links, as far as it can.
func resolve(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

type header struct {
	path    string
	text    *source.Text
	nextDir int
}

// find looks among the embedded headers, beside the including file, in the
// include directories and last in the working directory.
func (p *Preprocessor) find(name string, angled, next bool) (header, error) {
	beside := filepath.Join(filepath.Dir(p.file.Name), name)
	var candidates []header
	if !next {
		for _, path := range []string{beside, name, filepath.Clean(name)} {
			if _, ok := p.cfg.Headers[path]; ok {
				candidates = append(candidates, header{path: path})
			}
		}
	}
	if !filepath.IsAbs(name) {
		if !angled && !next {
			candidates = append(candidates, header{path: beside})
		}
		for i, dir := range p.cfg.IncludeDirs {
			if !next || i >= p.file.nextDir {
				candidates = append(candidates, header{path: filepath.Join(dir, name), nextDir: i + 1})
			}
		}
	}
	for _, h := range append(candidates, header{path: name}) {
		var err error
		if h.text, err = p.load(h.path); !errors.Is(err, fs.ErrNotExist) {
			return h, err
		}
	}
	return header{}, fs.ErrNotExist
}

func (p *Preprocessor) load(path string) (*source.Text, error) {
	if text := p.texts[path]; text != nil {
		return text, nil
	}
	content, embedded := p.cfg.Headers[path]
	if !embedded {
		var err error
		content, err = readFile(path)
		p.cfg.Dependencies.addFile(path, content, err)
		if err != nil {
			return nil, err
		}
	}
	p.loaded += len(content)
	p.log.Check(p.file.lexer.Pos(), &source.SourceSize, p.loaded)
	p.texts[path] = source.NewText(content)
	return p.texts[path], nil
}

// readFile reads no more than it takes to exceed the size limit, and only
// from regular files: a device or a pipe might never end.
func readFile(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, syscall.ENOTDIR), err == nil && info.IsDir():
		return "", fs.ErrNotExist
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errors.New("not a regular file")
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	content := make([]byte, min(info.Size(), int64(source.SourceSize.Max)+1))
	_, err = io.ReadFull(f, content)
	return string(content), err
}
