package openclc

import (
	"strings"

	"scoria/compiler/openclc/cpp"
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/token"
)

// Preprocess returns what Config.Preprocessed would receive, for any text, even if it is no program.
func Preprocess(name, src string, cfg *Config) (text, log string, err error) {
	var out strings.Builder
	log, err = run(name, src, cfg, &out, func(p *cpp.Preprocessor, _ *source.Log) {
		for t := p.Next(); t.Kind != token.EOF; {
			t = p.Next()
		}
	})
	if err != nil {
		return "", log, err
	}
	return out.String(), log, nil
}
