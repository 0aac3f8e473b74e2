package ui

import (
	"perch/internal/api"
	"perch/internal/feature/machine"
	"perch/ui/dialog"
	"perch/ui/kit"
	"perch/ui/palette"
)

func (c *commands) AddMachine() { c.machines.Add(c.ctx) }

// answerSSH shows no error, as only an answer that is too late can fail.
func (c *commands) answerSSH(answer machine.Answer) {
	go api.AnswerSSH.Call(c.ctx, c.machine, answer) //nolint:errcheck // see above
}

func (c *commands) machineTable(palette.Origin) kit.Commands {
	table := kit.Commands{{Label: "Add machine…", Run: c.AddMachine}}
	for _, m := range c.machine.Machines.Get() {
		table = append(table,
			kit.Command{Label: "Reconnect " + m.Name, Detail: m.Error, Disabled: m.State != machine.Unreachable, Run: func() {
				c.run(m.Name+" is still unreachable", calling(c, api.Reconnect, m.Name))
			}},
			kit.Command{Label: "Remove machine " + m.Name + "…", Detail: string(m.State), Run: func() { c.removeMachine(m.Name) }},
		)
	}
	return table
}

func (c *commands) removeMachine(name string) {
	c.ask(dialog.Question{
		Title: "Remove machine", Heading: "Remove the machine “" + name + "”?", Agree: "Remove",
		Detail: "Its sessions keep running there, and come back if you add it again.",
		Agreed: func() { c.run("The machine could not be removed", calling(c, api.RemoveMachine, name)) },
	})
}
