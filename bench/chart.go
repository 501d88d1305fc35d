package main

import (
	"bytes"
	"fmt"
	"html"
	"math"
)

// The chart paints its own background, so it is legible whichever scheme the page around it has.
const chartStyle = `<style>
svg { font: 12px system-ui, sans-serif; --paper: #fff; --ink: #1f2328; --rule: #d8dee4; --ahead: #0b6bcb; --behind: #c2570c }
@media (prefers-color-scheme: dark) { svg { --paper: #0d1117; --ink: #e6edf3; --rule: #30363d; --ahead: #58a6ff; --behind: #f0883e } }
text { fill: var(--ink) } .title { font-weight: 600 } .paper { fill: var(--paper) }
.rule { stroke: var(--rule) } .even { stroke: var(--ink) } .ahead { fill: var(--ahead) } .behind { fill: var(--behind) }
</style>
`

// chart draws each row's ratio as a bar from 1×, on a logarithmic scale.
func chart(results []result) []byte {
	const (
		width, top, step = 880, 56, 17
		least, most      = 0.25, 128.0
		left, right      = 380.0, width - 56.0
	)
	x := func(ratio float64) float64 {
		return left + (right-left)*math.Log(min(max(ratio, least), most)/least)/math.Log(most/least)
	}

	var bars bytes.Buffer
	y, heading := top, ""
	for _, r := range results {
		title, name := r.split()
		if title != heading {
			heading, y = title, y+step+8
			fmt.Fprintf(&bars, `<text class="title" x="16" y="%d">%s</text>`+"\n", y, html.EscapeString(title))
		}
		y += step
		class, from, to := "ahead", x(1), x(r.ratio())
		if to < from {
			class, from, to = "behind", to, from
		}
		fmt.Fprintf(&bars, `<text x="28" y="%d">%s</text><rect class="%s" x="%.1f" y="%d" width="%.1f" height="11"/><text x="%.1f" y="%[1]d">%[8]s</text>`+"\n",
			y, html.EscapeString(name), class, from, y-10, to-from, to+5, times(r.ratio()))
	}

	var svg bytes.Buffer
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" role="img">`+"\n%s", width, y+20, chartStyle)
	svg.WriteString(`<rect class="paper" width="100%" height="100%"/>` + "\n")
	svg.WriteString(`<text class="title" x="16" y="26" font-size="15">Umbel's speed over the peer's: right of 1× is faster</text>` + "\n")
	for ratio := least; ratio <= most; ratio *= 2 {
		class := "rule"
		if ratio == 1 {
			class = "even"
		}
		fmt.Fprintf(&svg, `<path class="%s" d="M%.1f %dV%d"/><text x="%.1[2]f" y="%[5]d" text-anchor="middle">%s</text>`+"\n",
			class, x(ratio), top+6, y+8, top, times(ratio))
	}
	return append(append(svg.Bytes(), bars.Bytes()...), "</svg>\n"...)
}
