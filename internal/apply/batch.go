package apply

import (
	"cmp"

	"golang.org/x/sync/errgroup"
)

// batch is writes that can come in any order. Those that wait for the disk,
// to sync a file or to free one, start first and overlap. The others run meanwhile.
type batch struct{ waiting, quick []func() error }

func (b *batch) add(waits bool, write func() error) {
	if waits {
		b.waiting = append(b.waiting, write)
	} else {
		b.quick = append(b.quick, write)
	}
}

// run returns only once no write is under way.
func (b *batch) run() (err error) {
	var waiting errgroup.Group
	waiting.SetLimit(16)
	for _, write := range b.waiting {
		waiting.Go(write)
	}
	for _, write := range b.quick {
		if err = write(); err != nil {
			break
		}
	}
	return cmp.Or(waiting.Wait(), err)
}
