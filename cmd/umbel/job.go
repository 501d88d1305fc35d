package main

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/umbel/umbel/core/bulk"
	"github.com/umbel/umbel/core/keyfile"
)

// A job is the long part of a command.
type job struct {
	options bulk.Options
	source  *keyfile.Source // nil if no keys are read
	quiet   bool
}

// perform runs work under a progress bar. Ctrl-C cancels it, so that it cleans up;
// a second Ctrl-C ends the program at once.
func perform[T any](a *app, j job, work func(context.Context, bulk.Options) (T, error)) (T, error) {
	ctx, stop := signal.NotifyContext(a.ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)

	var drawing sync.WaitGroup
	finished := make(chan struct{})
	if !j.quiet && isTerminal(a.stderr) && (!a.stdinTaken || !isTerminal(a.stdin)) {
		p := &progress{terminal: a.stderr, source: j.source}
		j.options.Progress = func(now bulk.Progress) { p.latest.Store(&now) }
		drawing.Go(func() { p.drawUntil(finished) })
	}
	result, err := work(ctx, j.options)
	close(finished)
	drawing.Wait()

	if err != nil && ctx.Err() != nil {
		a.say("umbel: interrupted; no filter was changed")
		return result, exitInterrupted
	}
	return result, err
}

// progress draws a bar for each stage of a job, and leaves no trace.
type progress struct {
	terminal *os.File
	source   *keyfile.Source
	latest   atomic.Pointer[bulk.Progress]
}

func (p *progress) drawUntil(finished <-chan struct{}) {
	var bar *progressbar.ProgressBar
	erase := func() {
		if bar != nil {
			_ = bar.Clear()
		}
	}
	defer erase()
	var shown struct {
		stage       string
		done, total int64
	}
	for ticks := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-finished:
			return
		case <-ticks:
		}
		now := p.latest.Load()
		if now == nil {
			continue
		}
		done, total := int64(now.Done), int64(now.Total)
		if total == 0 && p.source != nil {
			done, total = p.source.Progress()
		}
		if total <= 0 {
			total = -1 // a spinner
		}
		// A new bar is first drawn a tick later, so short stages do not flicker.
		if now.Stage != shown.stage || total != shown.total || done < shown.done/2 {
			erase()
			bar = p.newBar(now.Stage, total)
			bar.StartWithoutRender()
		} else {
			_ = bar.Set64(done)
		}
		shown.stage, shown.done, shown.total = now.Stage, done, total
	}
}

func (p *progress) newBar(stage string, total int64) *progressbar.ProgressBar {
	return progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(p.terminal),
		progressbar.OptionSetDescription(stage),
		progressbar.OptionSetWidth(15),
		progressbar.OptionShowCount(),
		progressbar.OptionShowTotalBytes(total > 0),
		progressbar.OptionShowBytes(true),
		progressbar.OptionClearOnFinish(),
		progressbar.OptionSpinnerType(14),
		progressbar.OptionSetSpinnerChangeInterval(0), // turn when drawn, not from a goroutine of its own
	)
}
