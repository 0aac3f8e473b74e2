package ports

import (
	"os"
	"slices"
	"testing"
)

func TestTheTablesAndTheKernelListTheSameSockets(t *testing.T) {
	var want []int
	for range 200 { // more than one read takes
		_, port := listen(t)
		want = append(want, port)
	}
	slices.Sort(want)
	for name, list := range map[string]func() (listeners, error){"the kernel": askKernel, "the tables": readTables} {
		found, err := list()
		if got := slices.Sorted(slices.Values(found.heldBy([]int{os.Getpid()}))); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gave %d ports of %d (%v)", name, len(got), len(want), err)
		}
	}
}
