package parallel_test

import (
	"fmt"
	"sync/atomic"
	"testing"

	"loadout/internal/parallel"
)

func TestTheLowestFailureIsReturnedAndEndsTheWork(t *testing.T) {
	const workers, firstFailure = 8, 100
	for range 200 {
		var started atomic.Int64
		err := parallel.Among(workers, 10000, func(i int) error {
			if started.Add(1); i >= firstFailure {
				return fmt.Errorf("job %d", i)
			}
			return nil
		})
		if err == nil || err.Error() != "job 100" || started.Load() > firstFailure+workers {
			t.Fatalf("%v, after %d jobs", err, started.Load())
		}
	}
}
