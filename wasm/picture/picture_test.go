package picture

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/umbel/umbel/core/command"
)

func draw(t *testing.T, script, key string, sources ...string) (Picture, *command.Session) {
	t.Helper()
	s := command.NewSession(1 << 26)
	for line := range strings.SplitSeq(script, ";") {
		if reply := s.Exec(line); reply.Code != "" {
			t.Fatal(line, reply)
		}
	}
	return Draw(s.Names(), s.Get, sources, key), s
}

// sketch writes a row as its title and a letter for the origin of each bit.
func sketch(r Row) string {
	text := r.Name + "=" + r.Formula + " "
	for _, c := range r.Columns {
		text += string(".abc*?"[slices.Index(c[:], 1)+1])
	}
	return text
}

func TestBitsAreTracedToTheirSources(t *testing.T) {
	p, _ := draw(t, "INIT a 16 2; INIT b 16 2; ADD a red; ADD a green; ADD b green; ADD b blue;"+
		"UNION u a b; INIT z 16 2; ADD z red; ADD z amber; INIT wide 17 2", "red")
	want := []string{
		"a= a....a.......aa.",
		"b= b..b.......b..b.",
		"u=a OR b *..b.a.....b.a*.",
		"=a AND b *.............*.",
		"wide= .................",
		"z= .....a..?.?..a..",
	}
	var got []string
	for _, r := range p.Rows {
		got = append(got, sketch(r))
	}
	if !slices.Equal(got, want) {
		t.Error(strings.Join(got, "\n"))
	}
	if !slices.Equal(p.Rows[1].Probes, []Probe{{13, 13, false}, {5, 5, false}}) || !p.Rows[2].Probes[0].Set {
		t.Error(p.Rows[1].Probes, p.Rows[2].Probes)
	}
}

func TestDensityMapsAgreeWithTheCore(t *testing.T) {
	for create, scale := range map[string]string{"INIT %s 1001 3": "ranges", "RESERVE %s 9000 1%": "parts", "RESERVE %s 9000 1e-6": "ranges"} {
		p, s := draw(t, strings.Replace(create, "%s", "a", 1)+";"+strings.Replace(create, "%s", "b", 1)+
			"; FILL a k 1 200; FILL b k 101 400; UNION u a b; INTERSECT i a b", "k150")
		for _, r := range p.Rows {
			_, edges := cut(r.Stats.Params)
			var set float64
			for i, c := range r.Columns {
				for _, share := range c {
					set += share * float64(edges[i+1]-edges[i])
				}
			}
			if r.Scale != scale || r.Stats != s.Get(r.Name).Stats() || math.Round(set) != float64(r.Stats.SetBits) {
				t.Errorf("%s, %s: %s columns hold %v bits of %+v", create, r.Name, r.Scale, set, r.Stats)
			}
			for _, probe := range r.Probes {
				if !probe.Set || probe.Position < edges[probe.Column] || probe.Position >= edges[probe.Column+1] {
					t.Errorf("%s, %s: %+v", create, r.Name, probe)
				}
			}
		}
		if got, want := p.Overlap.Overlap.String(), s.Exec("OVERLAP a b").Text; len(p.Rows) != 4 || got != want {
			t.Errorf("%s: %d rows and an overlap of %s, want %s", create, len(p.Rows), got, want)
		}
	}
}

func TestSourcesThatDifferAreNotCombined(t *testing.T) {
	p, _ := draw(t, "INIT a 16 2; INIT b 16 2; INIT c 99 2", "", "c", "gone", "c")
	if p.Mismatch != "m differs: c has 99, a has 16" || len(p.Rows) != 3 || p.Overlap != nil {
		t.Errorf("%+v", p)
	}
}
