package raftnode

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestARespiteEndsEarlyForAReaderWhoComesDuringItOrJustBefore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r respite
		lasts := func(want time.Duration, when string) {
			began := time.Now()
			r.take()
			if got := time.Since(began); got != want {
				t.Errorf("%s it lasted %v, want %v", when, got, want)
			}
		}
		lasts(respiteLength, "with no reader")
		time.AfterFunc(time.Millisecond, r.end)
		lasts(time.Millisecond, "with a reader during it")
		lasts(0, "just after a reader")
		time.Sleep(respiteLength)
		lasts(respiteLength, "long after a reader")
	})
}
