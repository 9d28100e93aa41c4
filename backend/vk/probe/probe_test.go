package probe

import (
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
	"scoria/compiler/spirv/tools"
)

// run returns the lanes of a probe as a device would leave them that computes each by f.
func run(p *Probe, f func(all []Lane, i int) uint64) []Lane {
	given, lanes := p.Lanes(), p.Lanes()
	for i := range lanes {
		lanes[i].Result, lanes[i].Ran = f(given, i), uint64(i+1)
	}
	return lanes
}

func named(t *testing.T, name string) *Probe {
	p, err := Find(name)
	require.NoError(t, err)
	return p
}

func TestEveryProbeCanPassAndFail(t *testing.T) {
	for _, p := range All {
		if p.input == nil {
			continue
		}
		lanes := run(p, p.want)
		assert.Equal(t, Answer{Verdict: Right}, p.Judge(lanes), p.Name)
		lanes[len(lanes)-1].Result ^= 1 << 29
		assert.Equal(t, Wrong, p.Judge(lanes).Verdict, p.Name)
		assert.False(t, p.Judge(p.Lanes()).Verdict.Clear(), "%s has a verdict on a device that runs nothing", p.Name)
	}
}

func TestShadersAreValidAndAssembleAsSPIRVToolsHasThem(t *testing.T) {
	exact := layout.Float{Supported: true, PreserveSignedZeroInfNaN: true, PreserveDenormals: true, RoundToEven: true}
	rich := layout.Capabilities{
		DeviceAddresses: true, Int8: true, Int16: true, Int64: true, Storage8: true, Storage16: true, Images: true, ExplicitLocalLayout: true,
		SubgroupSize: 8, SubgroupOps: ^layout.SubgroupOps(0),
		Float16: exact, Float32: exact, Float64: exact,
	}
	poor := layout.Capabilities{Float32: layout.Float{Supported: true}}
	for _, p := range All {
		for _, device := range []*layout.Capabilities{&rich, &poor} {
			trial, err := p.Prepare(device)
			if err != nil {
				assert.ErrorIs(t, err, ErrNotApplicable)
				assert.True(t, device == &poor || p.shader == nil, p.Name)
				continue
			}
			if trial.assembly == "" {
				continue
			}
			code, err := trial.code()
			require.NoError(t, err, p.Name)
			ours, version := code.SPIRV, code.SPIRV[spv.HeaderVersion]
			assert.NoError(t, tools.Validate(ours, tools.VulkanFor(version)), p.Name)
			if !strings.Contains(trial.assembly, "GroupNonUniform") && !trial.version14 {
				assert.NoError(t, tools.Validate(spv.AsVersion10(ours), tools.Vulkan10), p.Name)
			}
			theirs, err := tools.Assemble(trial.Reproducer("GPU"), version)
			require.NoError(t, err, p.Name)
			assert.Equal(t, theirs[spv.HeaderBound:], ours[spv.HeaderBound:], p.Name)
		}
	}
}

// The drivers here are nearly right, as real ones are.
func TestProbesCatchNearMisses(t *testing.T) {
	toFloat := func(x float64) float64 { return float64(float32(x)) }
	truncated := func(x float64) float64 { return math.Float64frombits(math.Float64bits(x) &^ (1<<29 - 1)) }
	// nudged stands for an estimate that is refined to 2^-40, and then rounded.
	nudged := func(x float64) float64 { return x * (1 + 0x1p-40) }
	for _, c := range []struct {
		probe, driver string
		format        *format
		compute       func(p, q, s float64, in Inputs) float64
	}{
		{"fma", "rounds the product", floatFormat, func(p, q, s float64, _ Inputs) float64 { return toFloat(p*q) + s }},
		{"fma", "sums in double", floatFormat, func(p, q, s float64, _ Inputs) float64 { return math.FMA(p, q, s) }},
		{"fma-half", "sums in float", halfFormat, func(p, q, s float64, _ Inputs) float64 { return toFloat(p*q + s) }},
		{"rounding", "truncates only products", floatFormat, func(p, q, _ float64, in Inputs) float64 {
			return []float64{p + q, truncated(p * q), float64(in.A)}[in.C]
		}},
		{"division", "refines quotients", floatFormat, func(p, q, _ float64, in Inputs) float64 {
			return []float64{nudged(p / q), math.Sqrt(p)}[in.C]
		}},
		{"division", "refines roots", floatFormat, func(p, q, _ float64, in Inputs) float64 {
			return []float64{p / q, nudged(math.Sqrt(p))}[in.C]
		}},
		{"division", "takes no huge divisor", floatFormat, func(p, q, _ float64, in Inputs) float64 {
			if q > 0x1p126 {
				q = math.Inf(1)
			}
			return []float64{p / q, math.Sqrt(p)}[in.C]
		}},
		{"native", "clamps exp2", floatFormat, func(p, _, _ float64, in Inputs) float64 {
			return min(natives[in.C].exact(p), math.MaxFloat32)
		}},
	} {
		p, f := named(t, c.probe), c.format
		lanes := run(p, each(func(in Inputs) uint64 { return f.bits(c.compute(f.value(in.A), f.value(in.B), f.value(in.C), in)) }))
		assert.Equal(t, Wrong, p.Judge(lanes).Verdict, "a driver that %s", c.driver)
	}
}

func TestFMAMayTruncateOnlyWhereSumsDo(t *testing.T) {
	p := named(t, "fma")
	for flag, verdict := range map[uint64]Verdict{0: Wrong, truncatedFlag: Right} {
		lanes := run(p, each(func(in Inputs) uint64 { return floatFormat.fma(in, big.ToZero) | flag }))
		assert.Equal(t, verdict, p.Judge(lanes).Verdict)
	}
}

func TestHardCasesLieNextToTies(t *testing.T) {
	wide := func(x float64) *big.Float { return big.NewFloat(x).SetPrec(256) }
	for _, f := range []*format{floatFormat, doubleFormat} {
		// distance is from the nearest tie, in units of the last place.
		distance := func(x *big.Float) float64 {
			x.MantExp(x)
			x.SetMantExp(x, f.precision)
			whole, _ := x.Int(nil)
			rest, _ := x.Sub(x, new(big.Float).SetInt(whole)).Sub(x, big.NewFloat(0.5)).Float64()
			return math.Abs(rest)
		}
		for lane := range uint32(1024) {
			p, q := f.hardQuotient(lane)
			assert.Less(t, distance(wide(p).Quo(wide(p), wide(q))), math.Ldexp(4, -f.precision), "%x / %x", p, q)
			x := f.hardRadicand(lane)
			assert.Equal(t, x, f.value(f.bits(x)))
			assert.Less(t, distance(wide(x).Sqrt(wide(x))), math.Ldexp(1, 12-f.precision), "the root of %x", x)
		}
	}
}

func TestAllowedIsWhatJudgeAccepts(t *testing.T) {
	for _, p := range All {
		wanted := p.Wanted()
		for i := 0; i < len(wanted); i += 1 + len(wanted)/64 {
			lane, allowed := wanted[i], p.Allowed(wanted[i])
			tries := []uint64{lane.Result ^ 1<<29, lane.Result ^ 1<<31, 0, 0x7fc00000}
			for step := range uint64(17) {
				tries = append(tries, lane.Result+step-min(8, lane.Result))
			}
			for _, got := range tries {
				if strings.HasSuffix(p.Name, "-half") {
					// The shader sets no other bits.
					got &= 0xffff
				}
				within := slices.ContainsFunc(allowed, func(a Interval) bool { return a.Low <= got && got <= a.High })
				passes := got == lane.Result || p.accepts != nil && p.accepts(lane.Inputs, got)
				require.Equal(t, passes, within, "%s, lane %d: %#x for %#x", p.Name, i, got, lane.Result)
			}
		}
	}
}

func TestLatitudesNameProbes(t *testing.T) {
	for name := range latitudes {
		named(t, name)
	}
}
