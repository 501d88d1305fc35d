//go:build js && wasm

package main

import (
	"slices"
	"syscall/js"

	"github.com/umbel/umbel/core"
	"github.com/umbel/umbel/core/command"
	"github.com/umbel/umbel/core/measure"
	"github.com/umbel/umbel/core/units"
	"github.com/umbel/umbel/wasm/picture"
)

// The figures of the playground. web/src/worker/figures.ts has their types.

func drawSession(args []js.Value) (any, error) {
	s, err := find[command.Session](args[0])
	if err != nil {
		return nil, err
	}
	return draw(s.Names(), s.Get, args[1]), nil
}

func drawFilters(args []js.Value) (any, error) {
	names := sliceOf(args[0], js.Value.String)
	filters, err := findAll(args[1])
	if err != nil {
		return nil, err
	}
	return draw(names, func(name string) *core.Filter {
		if i := slices.Index(names, name); i >= 0 {
			return filters[i]
		}
		return nil
	}, args[2]), nil
}

const mostNames = 100

func draw(names []string, get func(string) *core.Filter, focus js.Value) object {
	p := picture.Draw(names, get, sliceOf(focus.Get("sources"), js.Value.String), focus.Get("key").String())
	scene := object{
		"names": arrayOf(names[:min(len(names), mostNames)], same), "hidden": p.Hidden,
		"sources": arrayOf(p.Sources, same), "mismatch": p.Mismatch, "rows": arrayOf(p.Rows, row),
	}
	if p.Overlap != nil {
		scene["overlap"] = comparison(*p.Overlap)
	}
	return scene
}

func row(r picture.Row) object {
	return object{
		"name": r.Name, "formula": r.Formula, "info": figures(r.Stats), "size": units.Size(r.Stats.Bytes()),
		"scale": r.Scale, "block": r.Block, "refusal": r.Refusal,
		"columns": arrayOf(r.Columns, func(c picture.Column) array { return arrayOf(c[:], same) }),
		"probes": arrayOf(r.Probes, func(p picture.Probe) object {
			return object{"position": p.Position, "column": p.Column, "set": p.Set}
		}),
	}
}

// plan gives the figures of `umbel plan`, and the bytes that merging moves for each of several numbers of workers.
func plan(args []js.Value) (any, error) {
	config, _, err := readConfig(args[0])
	var workers, parts uint64
	options := flags{args[0], err}
	options.read("workers", into(&workers, units.ParseCount))
	options.read("parts", into(&parts, units.ParseCount))
	if options.err != nil {
		return nil, options.err
	}
	p, err := config.Plan(int(min(workers, 1<<30)), int(min(parts, 1<<30)))
	if err != nil {
		return nil, err
	}
	var curve array
	for workers := 1; ; workers *= 10 {
		other, err := config.Plan(workers, p.Parts)
		if err != nil {
			return nil, err
		}
		curve = append(curve, object{"workers": workers, "bytes": other.MergeBytes})
		if workers >= max(p.Workers, 1000) {
			break
		}
	}
	return object{
		"workers": p.Workers, "parts": p.Parts, "layout": p.Spec.Layout.String(), "k": p.Spec.K, "textbookK": p.TextbookK,
		"filter": size(p.Spec.Bytes()), "textbook": size(p.TextbookBytes), "part": size(p.PartBytes),
		"merge": size(p.MergeBytes), "textbookMerge": size(p.TextbookMergeBytes), "shuffle": size(p.ShuffleBytes),
		"partition": p.Partition, "advice": p.Advice, "curve": curve,
	}, nil
}

func size(bytes uint64) object { return object{"bytes": bytes, "text": units.Size(bytes)} }

// benchmark calls its argument with each row, as soon as that is measured.
func benchmark(args []js.Value) (any, error) {
	for r, err := range measure.Quick.Rows() {
		if err != nil {
			return nil, err
		}
		args[0].Invoke(object{"table": r.Table, "unit": r.Unit, "name": r.Name, "cells": arrayOf(r.Cells, func(c measure.Cell) object {
			return object{"column": c.Column, "value": c.Value}
		})})
	}
	return nil, nil
}
