package check

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"scoria/compiler/ir"
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// A gnuFunc checks a call of one of the __builtin_ functions of GCC and clang.
type gnuFunc func(c *checker, e *syntax.Call) tree.Expr

// fixed makes a gnuFunc of a function of n valid arguments.
func fixed(n int, build func(c *checker, args []tree.Expr, pos source.Pos) tree.Expr) gnuFunc {
	return func(c *checker, e *syntax.Call) tree.Expr {
		return c.withArguments(e, n, func(args []tree.Expr) tree.Expr { return build(c, args, e.At) })
	}
}

// gnuFuncs has no __builtin_ on its names. init fills these, since the functions lead back to them.
var gnuFuncs, gnuSyncFuncs map[string]gnuFunc

func init() {
	gnuSyncFuncs = syncFuncs()
	gnuFuncs = map[string]gnuFunc{
		"expect": fixed(2, expect), "expect_with_probability": fixed(3, expect), "unpredictable": fixed(1, expect),
		"unreachable": fixed(0, unreachable), "trap": fixed(0, trap), "debugtrap": fixed(0, trap),
		"assume": assume, "prefetch": prefetch,
		"assume_aligned": assumeAligned, "constant_p": constantP, "choose_expr": chooseExpr, "shufflevector": shuffleVector,
		"memcpy": fixed(3, memcpy), "memcpy_inline": fixed(3, memcpy), "memmove": fixed(3, memmove), "memset": fixed(3, memset),
		"load_half": loadHalf(doubleType), "load_halff": loadHalf(floatType), "store_half": storeHalf(doubleType), "store_halff": storeHalf(floatType),
		"isinf_sign": fixed(1, infinitySign), "fpclassify": fixed(6, classify), "infl": infinity(doubleType), "huge_vall": infinity(doubleType),
		"nanl": nan(doubleType),
		"inff": infinity(floatType), "huge_valf": infinity(floatType),
		"inf": infinity(doubleType), "huge_val": infinity(doubleType),
		"nanf": nan(floatType), "nan": nan(doubleType),
		"abs": viaLibrary("abs", intType, intType), "labs": viaLibrary("abs", longType, longType),
		"llabs": viaLibrary("abs", longType, longType),
	}
	addGenericFuncs(gnuFuncs)
	addComplexFuncs(gnuFuncs)
	for suffix, k := range map[string]types.Kind{"s": types.UShort, "": types.UInt, "l": types.ULong, "ll": types.ULong} {
		for _, name := range []string{"clz", "ctz", "popcount"} {
			gnuFuncs[name+suffix] = viaLibrary(name, types.Basic(k), intType)
		}
		gnuFuncs["ffs"+suffix], gnuFuncs["parity"+suffix] = firstSet(types.Basic(k)), parity(types.Basic(k))
		gnuFuncs["clrsb"+suffix] = redundantSigns(types.Basic(k))
	}
	for _, k := range types.SignedKinds {
		t := types.Basic(k.Unsigned())
		width := strconv.Itoa(8 * t.Size())
		gnuFuncs["rotateleft"+width], gnuFuncs["rotateright"+width] = rotation(t, token.Shl, token.Shr), rotation(t, token.Shr, token.Shl)
		gnuFuncs["bswap"+width], gnuFuncs["bitreverse"+width] = reversal(t, 8), reversal(t, 1)
	}
	for name, op := range map[string]token.Kind{"add": token.Add, "sub": token.Sub, "mul": token.Mul} {
		gnuFuncs[name+"_overflow"] = overflow(op, nil)
		for suffix, k := range map[string]types.Kind{"": types.Int, "l": types.Long, "ll": types.Long} {
			gnuFuncs["s"+name+suffix+"_overflow"] = overflow(op, types.Basic(k))
			gnuFuncs["u"+name+suffix+"_overflow"] = overflow(op, types.Basic(k.Unsigned()))
		}
	}
}

// gnuOperators are the __builtin_ names that the parser handles.
var gnuOperators = []string{"offsetof", "astype", "convertvector", "types_compatible_p"}

// HasBuiltin answers __has_builtin.
func (l *Language) HasBuiltin(name string) bool {
	if gnuSyncFuncs[name] != nil {
		return true
	}
	name, ok := strings.CutPrefix(name, "__builtin_")
	function, _ := l.mathBuiltin(name)
	return ok && (gnuFuncs[name] != nil || slices.Contains(gnuOperators, name) || function != "")
}

func (c *checker) gnuBuiltin(name string, e *syntax.Call) tree.Expr {
	if f := gnuFuncs[name]; f != nil {
		return f(c, e)
	}
	function, t := c.mathBuiltin(name)
	if function == "" {
		return c.errorf(e.At, "use of unknown builtin '__builtin_%s'", name)
	}
	args := c.arguments(e)
	for i, x := range args {
		exponent := i == 1 && (function == "ldexp" || function == "pown")
		if t != nil && x.Type().IsArithmetic() && !exponent {
			args[i] = convert(x, t)
		}
	}
	return c.callNamed(function, nil, args, e.At)
}

// mathBuiltin returns the library's name for a function of C's <math.h>, and
// the type of its arguments, which is nil if any will do.
func (l *Language) mathBuiltin(name string) (function string, t *types.Type) {
	if l.Library == nil {
		return "", nil
	}
	for _, spelling := range []string{name, strings.TrimSuffix(name, "f"), strings.TrimSuffix(name, "l")} {
		switch function = cmp.Or(mathAliases[spelling], spelling); {
		case len(l.Library.Overloads(function)) == 0:
		case strings.HasPrefix(function, "is") || function == "signbit":
			return function, nil
		case l.Double && spelling+"f" != name:
			return function, doubleType
		default:
			return function, floatType
		}
	}
	return "", nil
}

// mathAliases are the functions that OpenCL C has under another name.
var mathAliases = map[string]string{"nearbyint": "rint", "scalbn": "ldexp", "powi": "pown"}

// afterEffects evaluates operands whose values are of no use, and then gives result.
func afterEffects(operands []tree.Expr, result tree.Expr) tree.Expr {
	out := &tree.Sequence{Typed: typed(result.Type(), result.Pos()), Result: result}
	for _, x := range operands {
		if _, constant := x.(*tree.Const); !constant {
			out.Before = append(out.Before, &tree.Eval{X: x})
		}
	}
	if out.Before == nil {
		return result
	}
	return out
}

func expect(c *checker, args []tree.Expr, _ source.Pos) tree.Expr {
	return afterEffects(args[1:], asValue(c.assignable(args[0], longType, passing), longType))
}

func prefetch(c *checker, e *syntax.Call) tree.Expr {
	return afterEffects(c.arguments(e), nothing(e.At))
}

func assume(c *checker, e *syntax.Call) tree.Expr {
	defer c.discard(c.mark())
	return c.withArguments(e, 1, func([]tree.Expr) tree.Expr { return nothing(e.At) })
}

// unreachable lets the function carry on, which is one of the things that may happen.
func unreachable(c *checker, _ []tree.Expr, pos source.Pos) tree.Expr {
	if c.body != nil {
		c.body.reachable = false
	}
	return nothing(pos)
}

func trap(c *checker, _ []tree.Expr, pos source.Pos) tree.Expr {
	return &tree.Sequence{Typed: typed(voidType, pos), Before: []tree.Stmt{&tree.Trap{At: pos}}, Result: unreachable(c, nil, pos)}
}

func assumeAligned(c *checker, e *syntax.Call) tree.Expr {
	args := c.arguments(e)
	if len(args) < 2 || args[0].Type().Kind != types.Pointer {
		return c.errorf(e.At, "__builtin_assume_aligned needs a pointer and an alignment")
	}
	t := c.pointerTo(types.Qualified{Type: voidType, Qualifiers: types.Qualifiers{Space: args[0].Type().Target.Space}})
	return afterEffects(args[1:], c.cast(args[0], t, e.At))
}

func constantP(c *checker, e *syntax.Call) tree.Expr {
	defer c.discard(c.mark())
	return c.withArguments(e, 1, func(args []tree.Expr) tree.Expr {
		_, constant := args[0].(*tree.Const)
		return boolean(constant, e.At)
	})
}

func chooseExpr(c *checker, e *syntax.Call) tree.Expr {
	if len(e.Args) != 3 {
		return c.errorf(e.At, "__builtin_choose_expr needs three arguments")
	}
	n, _ := c.integerConstant(e.Args[0])
	c.unevaluated(e.Args[1+bit(n != 0)])
	return c.expr(e.Args[1+bit(n == 0)])
}

// orFloat returns t if the device has it, and otherwise float.
func (l *Language) orFloat(t *types.Type) *types.Type {
	if t.Kind == types.Double && !l.Double {
		return floatType
	}
	return t
}

func infinity(t *types.Type) gnuFunc {
	return fixed(0, func(c *checker, _ []tree.Expr, pos source.Pos) tree.Expr {
		return floating(c.orFloat(t), math.Inf(1), pos)
	})
}

// nan makes a quiet NaN, whose payload is the number in a string.
func nan(t *types.Type) gnuFunc {
	return func(c *checker, e *syntax.Call) tree.Expr {
		var text *syntax.String
		if len(e.Args) == 1 {
			text, _ = unparen(e.Args[0]).(*syntax.String)
		}
		if text == nil {
			return c.errorf(e.At, "the payload of a NaN must be one string literal")
		}
		payload, err := strconv.ParseUint(cmp.Or(text.Value, "0"), 0, 64)
		if err != nil {
			return c.errorf(e.At, "the payload of a NaN must be a number")
		}
		result := c.orFloat(t)
		signless := payload & (1<<(8*result.Size()-1) - 1)
		return &tree.Const{Typed: typed(result, e.At), Bits: ir.FloatBits(result.IR(), quietNaN()) | signless}
	}
}

func shuffleVector(c *checker, e *syntax.Call) tree.Expr {
	args := c.arguments(e)
	if len(args) < 4 || args[0].Type().Kind != types.Vector || !types.Identical(args[0].Type(), args[1].Type()) {
		return c.errorf(e.At, "__builtin_shufflevector needs two vectors of one type, and indices")
	}
	from := args[0].Type()
	t := types.VectorOf(from.Elem.Kind, len(args)-2)
	if t == nil {
		return c.errorf(e.At, "there is no vector of %d '%s'", len(args)-2, from.Elem)
	}
	x, wrapX := share(args[0])
	y, wrapY := share(args[1])
	out := &tree.Concat{Typed: typed(t, e.At)}
	for _, index := range args[2:] {
		k, ok := index.(*tree.Const)
		if !ok || !k.T.IsInteger() || int64(k.Bits) < -1 || int64(k.Bits) >= int64(2*from.Len) {
			return c.errorf(index.Pos(), "index for __builtin_shufflevector must be a constant within the two vectors")
		}
		lane := max(int(k.Bits), 0)
		out.Parts = append(out.Parts, swizzle([]tree.Expr{x, y}[lane/from.Len], []uint8{uint8(lane % from.Len)}, e.At))
	}
	return wrapX(wrapY(foldConcat(out)))
}
