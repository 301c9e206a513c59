// Package parallel spreads small jobs over the processors.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls job for each index below n, and returns the error of the lowest
// index, so that a failure reads the same on every run. After one, no job starts.
func Each(n int, job func(i int) error) error { return Among(runtime.GOMAXPROCS(0), n, job) }

// Among is Each with a number of workers, for jobs that wait more than they work. The caller is one
// of them. In a run this short, growing a new goroutine's stack for each job would cost as much as the job.
func Among(workers, n int, job func(i int) error) error {
	errs := make([]error, n)
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			if errs[i] = job(i); errs[i] != nil {
				next.Store(int64(n))
			}
		}
	}
	var others sync.WaitGroup
	for range min(n, workers) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
	return cmp.Or(errs...)
}

// Begin starts a job beside the caller, and returns the function that waits for its result.
func Begin[T any](job func() (T, error)) (wait func() (T, error)) {
	wait = sync.OnceValues(job)
	go func() { _, _ = wait() }() // the result is kept for the caller
	return wait
}

// All runs the jobs as Each does.
func All(jobs ...func() error) error {
	return Each(len(jobs), func(i int) error { return jobs[i]() })
}
