package measure_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/umbel/umbel/core"
	"github.com/umbel/umbel/core/measure"
)

var tiny = measure.Scale{Memory: 1 << 20, Filters: []uint64{100, 5000}}

func TestRowsHoldTogether(t *testing.T) {
	kernel, _ := core.Kernel()
	tables := map[string]int{}
	for row, err := range tiny.Rows() {
		if err != nil {
			t.Fatal(err)
		}
		tables[row.Table]++
		if !slices.ContainsFunc(row.Cells, func(c measure.Cell) bool { return c.Column == kernel || c.Column == "batch" }) {
			t.Errorf("%+v leaves out the path in use", row)
		}
		for _, c := range row.Cells {
			want := c.Value / row.Cells[0].Value
			if row.Unit == "ns/key" {
				want = 1 / want
			}
			if !(math.Abs(c.Speedup/want-1) < 1e-9) {
				t.Errorf("%+v: %s should have a speedup of %v", row, c.Column, want)
			}
		}
	}
	if len(tables) != 3 || tables["16 KiB"] != 5 || tables["1 MiB"] != 5 {
		t.Errorf("rows in each table: %v", tables)
	}
}

func TestFilterTooLargeIsAnError(t *testing.T) {
	var last error
	for _, err := range (measure.Scale{Memory: 1 << 20, Filters: []uint64{1e18}}).Rows() {
		last = err
	}
	if !errors.Is(last, core.ErrLimit) {
		t.Errorf("got %v", last)
	}
}
