package ui

import (
	"cmp"

	"perch/internal/api"
)

func (c *commands) ContinueAll() {
	c.run("Not every turn could be continued", func() error {
		continued, err := api.ContinueAll.Call(c.ctx, c.machine)
		return cmp.Or(err, continued.Err())
	})
}
