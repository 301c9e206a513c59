package apply

import "loadout/internal/parallel"

// batch is writes that can come in any order. Those that wait for the disk,
// to sync a file or to free one, overlap. The others run meanwhile.
type batch struct{ waiting, quick []func() error }

func (b *batch) add(waits bool, write func() error) {
	if waits {
		b.waiting = append(b.waiting, write)
	} else {
		b.quick = append(b.quick, write)
	}
}

// run returns only once no write is under way.
func (b *batch) run() error {
	lanes := []func() error{
		func() error { return parallel.Among(8, len(b.waiting), func(i int) error { return b.waiting[i]() }) },
		func() error { return parallel.Among(1, len(b.quick), func(i int) error { return b.quick[i]() }) },
	}
	return parallel.Among(len(lanes), len(lanes), func(i int) error { return lanes[i]() })
}
