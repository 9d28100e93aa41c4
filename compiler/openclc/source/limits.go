package source

// Limit is a bound on what one translation unit may ask of the compiler. Go
// cannot recover from a stack overflow or from running out of memory, so
// everything that recurses or grows has one.
type Limit struct {
	Name string
	Max  int
}

// The limits.
var (
	SourceSize      = Limit{"source size in bytes", 64 << 20}
	IncludeDepth    = Limit{"#include depth", 200}
	IncludeCount    = Limit{"number of #include directives", 100_000}
	MacroNesting    = Limit{"macro argument nesting", 1024}
	MacroLength     = Limit{"tokens in one macro expansion", 2 << 20}
	MacroWork       = Limit{"total macro expansion in tokens", 32 << 20}
	Tokens          = Limit{"tokens after preprocessing", 6 << 20}
	ExpandedSize    = Limit{"bytes after preprocessing", 64 << 20}
	Nesting         = Limit{"nesting of expressions, statements and declarations", 10_000}
	CheckWork       = Limit{"steps of type checking", 256 << 20}
	TypeDepth       = Limit{"nesting of types", 256}
	Parameters      = Limit{"parameters of a function or macro", 4096}
	Overloads       = Limit{"overloads of one name", 4096}
	Initializers    = Limit{"initialised elements", 8 << 20}
	ObjectSize      = Limit{"size of an object in bytes", 1<<31 - 1}
	InitializerSize = Limit{"total size of initialised objects in bytes", 256 << 20}
)

// Check stops the compilation if n is beyond the limit.
func (l *Log) Check(pos Pos, limit *Limit, n int) {
	if n > limit.Max {
		l.exceeded(pos, limit)
	}
}

func (l *Log) exceeded(pos Pos, limit *Limit) {
	l.Fatalf(pos, "limit exceeded: %s (at most %d)", limit.Name, limit.Max)
}
