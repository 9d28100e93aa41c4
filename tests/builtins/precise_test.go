package builtins

import (
	"math"
	"math/big"
)

// wide is a real number with far more digits than a double. Its functions are the
// references for doubles, and come from plain series.
type wide struct{ *big.Float }

const wideBits = 192

func widen(x float64) wide { return wide{big.NewFloat(x).SetPrec(wideBits)} }

func (x wide) plus(y wide) wide  { return wide{new(big.Float).Add(x.Float, y.Float)} }
func (x wide) minus(y wide) wide { return wide{new(big.Float).Sub(x.Float, y.Float)} }
func (x wide) times(y wide) wide { return wide{new(big.Float).Mul(x.Float, y.Float)} }
func (x wide) over(y wide) wide  { return wide{new(big.Float).Quo(x.Float, y.Float)} }
func (x wide) scaled(n int) wide { return wide{new(big.Float).SetMantExp(x.Float, n)} }
func (x wide) negated() wide     { return wide{new(big.Float).Neg(x.Float)} }
func (x wide) sqrt() wide        { return wide{new(big.Float).Sqrt(x.Float)} }

func (x wide) rounded() float64 {
	f, _ := x.Float64()
	return f
}

var (
	one = widen(1)
	// pi has the digits to reduce the greatest double (Machin's formula).
	pi = func() wide {
		unit := wide{big.NewFloat(1).SetPrec(1024 + 2*wideBits)}
		return arcSeries(unit.over(widen(5)), -1).scaled(4).minus(arcSeries(unit.over(widen(239)), -1).scaled(2))
	}()
	ln2  = arcSeries(one.over(widen(3)), 1).scaled(1)
	ln10 = widen(10).log()
)

// series adds terms until they vanish. Term k is the one before it times step and ratio(k).
func series(first, step wide, ratio func(k float64) (n, d float64)) wide {
	sum, term := first, first
	for k := 1.0; term.Sign() != 0 && term.MantExp(nil) > sum.MantExp(nil)-int(sum.Prec()); k++ {
		n, d := ratio(k)
		term = term.times(step).times(widen(n)).over(widen(d))
		sum = sum.plus(term)
	}
	return sum
}

// arcSeries is atanh(x) for the sign 1, and atan(x) for -1.
func arcSeries(x wide, sign float64) wide {
	return series(x, x.times(x), func(k float64) (n, d float64) { return sign * (2*k - 1), 2*k + 1 })
}

// odd extends a function of positive numbers to an odd one.
func odd(f func(wide) wide) func(wide) wide {
	return func(x wide) wide {
		if x.Sign() < 0 {
			return f(x.negated()).negated()
		}
		return f(x)
	}
}

func (x wide) expm1() wide {
	switch size := math.Abs(x.rounded()); {
	case size > 2000: // far beyond the range of double
		return widen(math.Copysign(2000, x.rounded())).expm1()
	case size > 1.0/64:
		m := x.scaled(-1).expm1()
		return m.times(m.plus(widen(2)))
	}
	return series(x, x, func(k float64) (n, d float64) { return 1, k + 1 })
}

func (x wide) exp() wide {
	if x.Sign() < 0 {
		return one.over(x.negated().exp())
	}
	return x.expm1().plus(one)
}

func (x wide) log1p() wide {
	if math.Abs(x.rounded()) > 0.5 {
		return x.plus(one).log()
	}
	return arcSeries(x.over(x.plus(widen(2))), 1).scaled(1)
}

func (x wide) log() wide {
	switch {
	case x.Sign() == 0:
		return widen(math.Inf(-1))
	case x.IsInf():
		return x
	case math.Abs(x.rounded()-1) < 0.5:
		return x.minus(one).log1p()
	}
	e := x.MantExp(nil)
	return ln2.times(widen(float64(e))).plus(x.scaled(-e).minus(one).log1p())
}

// sinPi is sin(pi x).
func (x wide) sinPi() wide {
	n := roundToInteger(x.Float, big.ToNearestEven)
	r := x.minus(wide{new(big.Float).SetInt(n)}).times(pi)
	r.SetPrec(wideBits)
	if n.Bit(0) == 1 && r.Sign() != 0 {
		r = r.negated()
	}
	return series(r, r.times(r), func(k float64) (n, d float64) { return -1, 2 * k * (2*k + 1) })
}

func (x wide) cosPi() wide { return x.plus(wide{big.NewFloat(0.5).SetPrec(pi.Prec())}).sinPi() }
func (x wide) sin() wide   { return x.over(pi).sinPi() }
func (x wide) cos() wide   { return x.over(pi).cosPi() }

func (x wide) hypot(y wide) wide { return x.times(x).plus(y.times(y)).sqrt() }

func (x wide) atan() wide {
	if math.Abs(x.rounded()) > 0.125 {
		return x.over(one.plus(x.hypot(one))).atan().scaled(1)
	}
	return arcSeries(x, -1)
}

// angle is atan2(y, x).
func angle(y, x wide) wide {
	return odd(func(y wide) wide {
		switch x.Sign() {
		case 0:
			return pi.scaled(-1)
		case -1:
			return pi.plus(y.over(x).atan())
		}
		return y.over(x).atan()
	})(y)
}

func (x wide) erf() wide {
	if math.Abs(x.rounded()) > 5 {
		return odd(func(x wide) wide { return one.minus(x.erfc()) })(x)
	}
	sum := series(x, x.times(x), func(k float64) (n, d float64) { return 2, 2*k + 1 })
	return sum.scaled(1).times(x.gaussian())
}

// erfc uses Laplace's continued fraction where 1 - erf(x) cancels.
func (x wide) erfc() wide {
	if x.rounded() <= 5 {
		return one.minus(x.erf())
	}
	rest := x
	for k := 60.0; k > 0; k-- {
		rest = x.plus(widen(k / 2).over(rest))
	}
	return x.gaussian().over(rest)
}

var rootOfPi = pi.sqrt()

func (x wide) gaussian() wide { return x.times(x).negated().exp().over(rootOfPi) }
