// Package picture works out what the playground draws: filters as rows of columns that line
// up, with each set bit traced to the filters it came from.
package picture

import (
	"errors"
	"slices"
	"strconv"

	"github.com/umbel/umbel/core"
)

const (
	maxSources = 3 // each needs a colour
	maxOthers  = 5
)

// A Picture shows its sources, their OR and their AND, and then other filters.
type Picture struct {
	Sources  []string
	Rows     []Row
	Hidden   int              // filters that got no row
	Mismatch string           // why the sources do not combine, if they do not
	Overlap  *core.Comparison // of the sources, if they are two that combine
}

// Draw pictures the filters of the given names, and looks up key in each unless it is empty.
// It takes as sources those that are asked for and exist, and makes up a pair from the first names.
func Draw(names []string, get func(name string) *core.Filter, asked []string, key string) Picture {
	var p Picture
	var sources []*core.Filter
	for i, name := range slices.Concat(asked, names) {
		if len(sources) == maxSources || len(sources) >= 2 && i >= len(asked) {
			break
		}
		if f := get(name); f != nil && !slices.Contains(p.Sources, name) {
			p.Sources, sources = append(p.Sources, name), append(sources, f)
		}
	}
	if len(sources) == 0 {
		return p
	}
	for i, f := range sources {
		own := make([]*core.Filter, i+1) // a source's bits all come from itself
		own[i] = f
		p.Rows = append(p.Rows, newRow(p.Sources[i], "", stored(f), own, key))
	}
	others := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(p.Sources, name) })

	spec, mismatch := merge(p.Sources, sources)
	if p.Mismatch = mismatch; mismatch == "" && len(sources) > 1 {
		for _, operator := range []string{"OR", "AND"} {
			result, name := combined(spec, sources, operator == "AND"), ""
			// A filter that holds this very result shares its row.
			if i := slices.IndexFunc(others, func(name string) bool { return result.equals(get(name)) }); i >= 0 {
				name = others[i]
				others = slices.Delete(others, i, i+1)
			}
			if operator == "AND" && name == "" && len(sources) > 2 {
				continue // many filters are shards, and what they all share is noise
			}
			p.Rows = append(p.Rows, newRow(name, formula(operator, p.Sources), result, sources, key))
		}
		if len(sources) == 2 {
			c := spec.Compare(p.Rows[0].Stats.SetBits, p.Rows[1].Stats.SetBits, p.Rows[2].Stats.SetBits)
			p.Overlap = &c
		}
	}

	p.Hidden = max(len(others)-maxOthers, 0)
	for _, name := range others[:len(others)-p.Hidden] {
		f, origins := get(name), sources
		if mismatch != "" || f.Spec().Params != spec.Params {
			origins = nil
		}
		p.Rows = append(p.Rows, newRow(name, "", stored(f), origins, key))
	}
	return p
}

func formula(operator string, names []string) string {
	if len(names) > 2 {
		return operator + " of " + strconv.Itoa(len(names))
	}
	return names[0] + " " + operator + " " + names[1]
}

func merge(names []string, filters []*core.Filter) (spec core.Spec, mismatch string) {
	spec = filters[0].Spec()
	for i, f := range filters {
		var err error
		spec, err = spec.Merge(f.Spec())
		if differs, ok := errors.AsType[*core.MismatchError](err); ok {
			return spec, differs.Explain(names[0], names[i])
		}
	}
	return spec, ""
}
