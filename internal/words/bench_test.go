package words

import (
	"testing"

	"github.com/maitred/maitred/internal/refusal/reason"
)

// Most answers in a stampede are this one.
func BenchmarkSoldOut(b *testing.B) {
	for b.Loop() {
		ForPrograms(reason.NoTableLeft(4))
	}
}
