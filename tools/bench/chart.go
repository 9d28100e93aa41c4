package bench

import (
	"bytes"
	"fmt"
	"html"
	"math"
)

// The chart's geometry, in pixels. Its axis is logarithmic, so that half and twice the speed look alike.
const (
	chartWidth  = 820
	labelWidth  = 280
	axisOctaves = 3 // on either side of equal speed
	octaveWidth = 76
	axisCenter  = labelWidth + axisOctaves*octaveWidth + 20
	barHeight   = 14
	rowGap      = 8
	lineHeight  = 20
)

var chartColors = []string{"#2f6fb3", "#d9822b", "#3f9b5b", "#8a5fb8", "#7a828c"}

func chartColor(platform int) string { return chartColors[(platform-1)%len(chartColors)] }

func axisX(ratio float64) float64 {
	return axisCenter + octaveWidth*min(max(math.Log2(ratio), -axisOctaves), axisOctaves)
}

// Chart draws the ratios as an SVG bar chart, with whiskers at the quartiles.
func (r *Report) Chart() []byte {
	var body bytes.Buffer
	text := func(x float64, y int, attributes, content string) {
		fmt.Fprintf(&body, "<text x=\"%.0f\" y=\"%d\" %s>%s</text>\n", x, y, attributes, html.EscapeString(content))
	}
	y := lineHeight + 4
	text(12, y, `font-weight="bold"`, fmt.Sprintf("Speed of %s on %s", r.Platforms[0].Name, r.Platforms[0].Device))
	for i := 1; i < len(r.Platforms); i++ {
		y += lineHeight
		fmt.Fprintf(&body, "<rect x=\"12\" y=\"%d\" width=\"11\" height=\"11\" fill=\"%s\"/>\n", y-10, chartColor(i))
		text(29, y, "", fmt.Sprintf("relative to %s (%s)", r.Platforms[i].Name, r.Platforms[i].Device))
	}
	top := y + lineHeight
	y = top + rowGap
	for _, result := range r.Rows {
		text(labelWidth, y+barHeight-3, `text-anchor="end"`, result.Title)
		first := y
		for i, cell := range result.Cells {
			if cell.Ratio != nil {
				drawBar(&body, y, *cell.Ratio, chartColor(i))
				text(max(axisX(cell.Ratio.High), axisCenter)+6, y+barHeight-3, `font-size="11"`, short(cell.Ratio.Median))
				y += barHeight
			}
		}
		y = max(y, first+barHeight) + rowGap
	}
	for octave := -axisOctaves; octave <= axisOctaves; octave++ {
		ratio, opacity := math.Exp2(float64(octave)), 0.12
		if octave == 0 {
			opacity = 0.7
		}
		fmt.Fprintf(&body, "<path d=\"M%.0f %dV%d\" stroke=\"black\" opacity=\"%g\"/>\n", axisX(ratio), top, y, opacity)
		text(axisX(ratio), y+16, `text-anchor="middle"`, fmt.Sprintf("%g×", ratio))
	}
	text(axisCenter, y+16+lineHeight, `text-anchor="middle"`, "← slower · faster →")
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="13">
<rect width="100%%" height="100%%" fill="white"/>
%s</svg>
`, chartWidth, y+2*lineHeight+8, &body)
}

func drawBar(svg *bytes.Buffer, y int, ratio Spread, color string) {
	x := axisX(ratio.Median)
	fmt.Fprintf(svg, "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n",
		min(x, axisCenter), y+1, max(math.Abs(x-axisCenter), 1), barHeight-2, color)
	fmt.Fprintf(svg, "<path d=\"M%.1f %dH%.1f\" stroke=\"black\"/>\n", axisX(ratio.Low), y+barHeight/2, axisX(ratio.High))
}
