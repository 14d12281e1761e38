package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"github.com/lorekeep/lorekeep/tools/bench/game"

	"github.com/lorekeep/lorekeep/tools/internal/rig"
)

func (l *lab) compileRow(context.Context) (trial, error) {
	sizes := []int{l.definitions / 10, l.definitions}
	folder := func(size int) string { return l.path(fmt.Sprint("bestiary-", size)) }
	for _, size := range sizes {
		if err := game.Bestiary(size).Write(folder(size)); err != nil {
			return nil, err
		}
	}
	return func(ctx context.Context, r *report) error {
		const work = "compiling"
		runs := make([][]figures, len(sizes))
		for range l.rounds {
			for i, size := range sizes {
				run, err := l.compile(ctx, folder(size))
				if err != nil {
					return err
				}
				runs[i] = append(runs[i], run)
			}
		}
		medians := make([]figures, len(sizes))
		for i, size := range sizes {
			medians[i].p50 = median(runs[i], func(f figures) time.Duration { return f.p50 })
			medians[i].megabytes = median(runs[i], func(f figures) float64 { return f.megabytes })
			r.measured = append(r.measured, measurement{work, fmt.Sprint(size, " definitions"), medians[i]})
		}
		r.addTarget(work, "time, of ten times the input", medians[1].p50.Seconds()/medians[0].p50.Seconds(), atMost, 12)
		r.addTarget(work, "memory, of ten times the input", medians[1].megabytes/medians[0].megabytes, atMost, 12)
		return nil
	}, nil
}

// compile times `lorekeep compile`. It watches the peak of its memory, since
// the figure that a process leaves behind includes its parent's.
func (l *lab) compile(ctx context.Context, folder string) (figures, error) {
	var printed bytes.Buffer
	cmd := exec.CommandContext(ctx, l.binary, "compile", folder)
	cmd.Stdout, cmd.Stderr = &printed, &printed
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return figures{}, err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	var peak float64
	for {
		select {
		case <-time.After(5 * time.Millisecond):
			peak = max(peak, rig.Megabytes(cmd.Process.Pid, rig.ResidentPeak))
		case err := <-exited:
			if err != nil {
				return figures{}, errors.Join(err, errors.New(printed.String()))
			}
			return figures{p50: time.Since(start), megabytes: peak}, nil
		}
	}
}
